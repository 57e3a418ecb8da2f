// A request and its observation as a tree of parts, whatever their types.
#pragma once

#include <optional>
#include <string_view>

#include "lib/saved/compare/scrubber.h"
#include "lib/saved/saved.h"

namespace cudaprobe::comparing {

struct Shape;

// What matches a part with its like in other reports, and names it for people.
struct Key {
  std::string_view name;
  std::optional<uint32_t> gpu;
  const char* gpu_prefix = "GPU ";  // in front of its number
  const char* source = nullptr;     // who lists the GPU
  const char* absent = "absent";  // to say of a report without it; null if that did not observe it
  bool stands_alone = false;      // its name is clear without the names around it
};

// A field or a list's item, in one report.
struct Part {
  Key key;
  Tag tag = Tag::kPlain;
  void* data = nullptr;
  const Shape* shape = nullptr;
  size_t index = 0;  // of an item in its list
};

// The report that a part is in, and where its texts go.
struct Reading {
  Arena& arena;
  Scrubber& scrubber;
  size_t report;
  const Saved& saved;
};

// What can be done with the parts of one type.
struct Shape {
  // True only if there is certainly no difference, which saves making texts.
  bool (*is_same)(const void* left, const void* right);
  // Nothing if it was not observed. Parts are looked into only where their texts are equal.
  std::optional<std::string_view> (*text)(const Reading&, const Part&);
  void (*add_children)(const Reading&, const Part&, List<Part>& children);
  void* (*clone)(Arena&, const void* value);  // null if memory ran out
  void (*assign)(void* to, const void* from);
  // For lists. It leaves their old items as they were, so that assign() can undo it.
  void (*move_item)(Arena&, void* from, size_t index, void* to);
};

Part root_of(Saved& saved);

}  // namespace cudaprobe::comparing
