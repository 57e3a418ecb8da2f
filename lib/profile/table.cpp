#include "lib/profile/table.h"

#include <algorithm>

#include "lib/base/strings.h"

namespace cudaprobe {
namespace {

constexpr Unit kTimeUnits[] = {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
constexpr Unit kSizeUnits[] = {{"B", 1}, {"KB", 0x1p10}, {"MB", 0x1p20}, {"GB", 0x1p30}};
constexpr Unit kRateUnits[] = {{"B/s", 1}, {"KB/s", 0x1p10}, {"MB/s", 0x1p20}, {"GB/s", 0x1p30}};
constexpr int kFixedDecimals = 6;

std::span<const Unit> units_of(Measure measure) {
  if (measure == Measure::kNanoseconds) return kTimeUnits;
  return measure == Measure::kBytes ? kSizeUnits : kRateUnits;
}

Unit unit_for(std::span<const Unit> units, double value) {
  Unit best = units.front();
  for (const Unit& unit : units) {
    if (value >= unit.size) best = unit;
  }
  return best;
}

// Five digits, or six before the short "s", so that "3.2557ms" and "3.24575s" are equally wide.
Fixed in_unit(double value, const Unit& unit) {
  if (unit.size == 1) return {value, 0};
  const double scaled = value / unit.size;
  int decimals = unit.name == "s" ? 5 : 4;
  for (double rest = scaled; rest >= 9.99995 && decimals > 0; rest /= 10) --decimals;
  return {scaled, decimals};
}

// Whether a spreadsheet would take a cell for a formula.
bool is_formula(std::string_view text) {
  return drop(text, text.find_first_not_of(' ')).find_first_of("=+-@") == 0;
}

void append_csv_text(Output& out, std::string_view text) {
  out.append({is_formula(text) ? "\"'" : "\""});
  for (size_t quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
    out.append_printable({take(text, quote), "\"\""});
    text = drop(text, quote + 1);
  }
  out.append_printable({text, '"'});
}

}  // namespace

void write_remark(Output& out, const TableStyle& style, Pieces pieces) {
  if (!style.csv) return out.line(pieces);
  Text joined;
  joined.append(pieces);
  if (!joined.status()) out.mark_failed();
  std::string_view rest = joined.view();
  while (contains(rest, ",")) {
    const std::string_view cell = next_field(rest, ',');
    const std::string_view next = take(rest, rest.find(','));
    out.append_printable({cell, is_formula(next) || starts_with(trim(next), "\"") ? "\\x2c" : ","});
  }
  out.line({rest});
}

void Table::write(Output& out, const TableStyle& style, std::span<const Column> columns,
                  Callback<void(Table&)> fill) {
  Table table(out, style, columns);
  fill(table);
  table.measuring_ = false;
  table.choose_units();
  table.write_headings();
  fill(table);
}

void Table::choose_units() {
  const bool times_are_fixed = style_.csv || style_.time_unit != "auto";
  for (size_t i = 0; i < columns_.size(); ++i) {
    const Measure measure = columns_[i].measure;
    if (measure == Measure::kPercent && times_are_fixed) {
      units_[i] = {"%"};
    } else if (measure == Measure::kNanoseconds && times_are_fixed) {
      // Not seconds unless asked for: their six decimals would round nanoseconds away.
      units_[i] = unit_for(std::span(kTimeUnits).first(3), largest_[i]);
      for (const Unit& unit : kTimeUnits) {
        if (unit.name == style_.time_unit) units_[i] = unit;
      }
    } else if (measure >= Measure::kBytes && style_.csv) {
      const size_t choices = measure == Measure::kBytes ? 3 : 4;  // nor gigabytes, likewise
      units_[i] = unit_for(units_of(measure).first(choices), largest_[i]);
    }
  }
}

void Table::write_headings() {
  for (const Column& column : columns_) text({column.title});
  if (!style_.csv && style_.time_unit == "auto") return;
  for (size_t i = 0; i < columns_.size(); ++i) cell({units_[i].value_or(Unit{""}).name});
}

void Table::text(Pieces pieces) {
  if (measuring_ || !style_.csv) return cell(pieces);
  Text joined;
  joined.append(pieces);
  if (!joined.status()) out_.mark_failed();
  if (at_ > 0) out_.append({','});
  append_csv_text(out_, joined.view());
  advance();
}

void Table::number(double value) {
  const Measure measure = columns_[at_].measure;
  if (measuring_) {
    largest_[at_] = std::max(largest_[at_], value);
    advance();
  } else if (const std::optional<Unit> fixed = units_[at_]) {
    cell({Fixed{value / fixed->size, fixed->size == 1 && fixed->name != "%" ? 0 : kFixedDecimals}});
  } else if (measure == Measure::kCount) {
    cell({static_cast<int64_t>(value)});
  } else if (measure == Measure::kPercent) {
    cell({Fixed{value, 2}, '%'});
  } else {
    const Unit unit = unit_for(units_of(measure), value);
    cell({in_unit(value, unit), unit.name});
  }
}

void Table::blank(size_t cells) {
  for (size_t i = 0; i < cells; ++i) cell({style_.csv ? "" : "-"});
}

void Table::cell(Pieces pieces) {
  if (measuring_) return advance();
  size_t size = 0;
  for (const Piece& piece : pieces) size += piece.text().size();
  const size_t width = style_.csv ? 0 : columns_[at_].width;
  if (at_ > 0) out_.append({style_.csv ? "," : size + width == 0 ? "" : "  "});
  if (size < width) out_.append({take("                    ", width - size)});
  out_.append_printable(pieces);
  advance();
}

void Table::advance() {
  if (++at_ < columns_.size()) return;
  at_ = 0;
  if (measuring_) return;
  out_.append({'\n'});
  out_.spill();
}

}  // namespace cudaprobe
