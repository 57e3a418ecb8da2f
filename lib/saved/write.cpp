#include "lib/saved/write.h"

#include <utility>

#include "lib/base/json.h"
#include "lib/base/strings.h"
#include "lib/saved/anonymizer.h"

namespace cudaprobe {
namespace {

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const size_t size = first_utf8_character(text).size();
    if (size == 0) return false;
    text.remove_prefix(size);
  }
  return true;
}

class SavedWriter {
 public:
  SavedWriter(Arena& arena, Anonymizer* anonymizer, Text& out)
      : arena_(arena), anonymizer_(anonymizer), json_(out) {}

  void write_file(const Saved& saved) {
    json_.begin_object();
    json_.key("format").string(kSavedFormat);
    json_.key("version").number(kSavedVersion);
    write_field("request", saved.request, Tag::kPlain);
    write_field("observation", saved.observation, Tag::kPlain);
    json_.end_object();
  }

 private:
  template <class T>
  void write_field(const char* name, const T& value, Tag tag) {
    json_.key(name);
    write(value, tag);
  }

  template <class T>
  void write_field(const char* name, const std::optional<T>& value, Tag tag) {
    // Never left out, so that a reader can tell what was not observed from what has been lost.
    value ? write_field(name, *value, tag) : json_.key(name).null();
  }

  void write(bool value, Tag /*tag*/) { json_.boolean(value); }
  void write(double value, Tag /*tag*/) { json_.number(Exact{value}); }

  template <std::integral Integer>
  void write(Integer value, Tag /*tag*/) {
    json_.number(value);
  }

  template <NamedEnum Enum>
  void write(Enum value, Tag /*tag*/) {
    json_.string(name_of(value).empty() ? kNoName : name_of(value));
  }

  void write(std::string_view text, Tag tag) {
    if (anonymizer_ != nullptr && tag != Tag::kVerbatim) text = anonymizer_->rewrite(text);
    if (is_utf8(text)) return json_.string(text);
    Text digits;
    for (const char byte : text)
      digits.append({ZeroPadded{static_cast<unsigned char>(byte), 2, 16}});
    json_.begin_object();
    json_.key("hex").string(digits.copy_to(arena_));
    json_.end_object();
  }

  void write(const Origin& origin, Tag /*tag*/) {
    Anonymizer* anonymizer = std::exchange(anonymizer_, nullptr);
    write<Origin>(anonymizer != nullptr ? Anonymizer::stand_in_for(origin) : origin, Tag::kPlain);
    anonymizer_ = anonymizer;
  }

  // There are over a hundred, and people know them by name.
  void write(const List<Attribute>& attributes, Tag /*tag*/) {
    json_.begin_object();
    for (const Attribute& each : attributes)
      json_.key(attribute_key(arena_, each.number)).number(each.value);
    json_.end_object();
  }

  template <class T>
  void write(const List<T>& items, Tag tag) {
    json_.begin_array();
    for (const T& item : items) write(item, tag);
    json_.end_array();
  }

  template <HasFields T>
  void write(const T& value, Tag /*tag*/) {
    json_.begin_object();
    value.visit_fields([this](const char* name, const auto& field, Tag tag) {
      this->write_field(name, field, tag);
    });
    json_.end_object();
  }

  Arena& arena_;
  Anonymizer* anonymizer_;
  Json json_;
};

}  // namespace

Status write_saved(const Saved& saved, bool is_anonymous, Text& out) {
  // Saved again, it would no longer say that it is incomplete.
  if (!saved.observation.missing_fields.empty()) {
    return invalid_argument(
        {"the file that was replayed is incomplete: ", saved.observation.missing_fields[0]});
  }
  Arena arena;
  std::optional<Anonymizer> anonymizer;
  if (is_anonymous) anonymizer.emplace(arena, saved.observation);
  SavedWriter(arena, anonymizer ? &*anonymizer : nullptr, out).write_file(saved);
  if (out.view().size() > kMaxSavedBytes) {
    return invalid_argument(
        {"the saved file would be over the limit of ", kMaxSavedBytes >> 20, " MiB"});
  }
  return arena.status();
}

}  // namespace cudaprobe
