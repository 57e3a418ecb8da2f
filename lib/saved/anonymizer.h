// Takes out of texts what names a machine, a person or a card. The same name always gets the same
// stand-in, so that the rules come to the same findings.
#pragma once

#include <string_view>

#include "lib/base/text.h"
#include "lib/model/observation.h"

namespace cudaprobe {

class Anonymizer {
 public:
  Anonymizer(Arena& arena, const Observation& observation);

  // With stand-ins, which rewrite() leaves as they are.
  Origin origin() const { return origin_; }

  std::string_view rewrite(std::string_view text);

 private:
  struct Name {
    std::string_view real;
    std::string_view stand_in;
  };

  // A tree of the UUIDs' digits. Stand-ins share a prefix just where the real ones do, as a
  // shortened UUID in CUDA_VISIBLE_DEVICES needs.
  struct Digit {
    char real = 0;
    char stand_in = 0;
    List<size_t> next;
  };

  void add_name(std::string_view real, std::string_view stand_in);
  void add_owners_in(std::string_view text);
  void add_uuid(std::string_view uuid);

  // Each appends the stand-in for what starts at `at`, and returns the size of that, or 0.
  size_t rewrite_home(std::string_view text, size_t at, Text& out) const;
  size_t rewrite_name(std::string_view text, size_t at, Text& out) const;
  size_t rewrite_uuid(std::string_view text, size_t at, Text& out);

  const Digit* find_digit(size_t after, char real) const;
  bool starts_known_uuid(std::string_view digits) const;
  void rewrite_digits(std::string_view digits, Text& out);

  Arena& arena_;
  Origin origin_;
  std::string_view home_;
  List<Name> names_;    // the longest first
  List<Digit> digits_;  // the first is the root
  size_t other_users_ = 0;
};

}  // namespace cudaprobe
