// A table as nvprof laid it out, in columns or as CSV.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "lib/base/callback.h"
#include "lib/profile/output.h"

namespace cudaprobe {

struct TableStyle {
  bool csv = false;
  // "s", "ms", "us" or "ns"; "col" is a unit for each column, and "auto" one for each value.
  std::string_view time_unit = "auto";
};

enum class Measure { kText, kCount, kPercent, kNanoseconds, kBytes, kBytesPerSecond };

struct Column {
  std::string_view title;
  size_t width;  // with 0, the text is not padded
  Measure measure = Measure::kText;
};

struct Unit {
  std::string_view name;
  double size = 1;
};

// A line outside the tables. In CSV, no cell within it can be a formula or open a quotation.
void write_remark(Output& out, const TableStyle& style, Pieces pieces);

class Table {
 public:
  // `fill` gives each row's cells in order. It runs twice: first only to choose the units.
  static void write(Output& out, const TableStyle& style, std::span<const Column> columns,
                    Callback<void(Table&)> fill);

  void text(Pieces pieces);
  void number(double value);
  void blank(size_t cells = 1);

 private:
  static constexpr size_t kMaxColumns = 20;

  Table(Output& out, const TableStyle& style, std::span<const Column> columns)
      : out_(out), style_(style), columns_(columns) {}

  void choose_units();
  void write_headings();
  void cell(Pieces pieces);
  void advance();

  Output& out_;
  const TableStyle& style_;
  std::span<const Column> columns_;
  size_t at_ = 0;
  bool measuring_ = true;
  std::array<double, kMaxColumns> largest_{};
  std::array<std::optional<Unit>, kMaxColumns> units_{};  // none where each value has its own
};

}  // namespace cudaprobe
