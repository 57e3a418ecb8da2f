// The command line after the command's name. Options are spelled in full, since an abbreviation
// that works today would break when a later release adds an option.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "cudaprobe.h"
#include "tools/cli/command.h"
#include "tools/cli/owned.h"

namespace cudaprobe::cli {

class Arguments {
 public:
  static constexpr size_t kMaxOptions = 256;

  struct Given {
    std::string_view name;  // never the alias
    const char* value;      // "" for a flag; for a list, all its values so far
  };

  // Says why, if it returns nothing. Moves the operands to the front of `words`.
  static std::optional<Arguments> parse(const char* program, const Command& command,
                                        std::span<char*> words);

  const char* program() const { return program_; }
  std::span<const Given> given() const { return {given_.data(), given_count_}; }
  std::span<char*> operands() const { return operands_; }
  // The operands that followed "--", which are the last of all.
  std::span<char*> after_separator() const { return after_separator_; }

  // The last value that was given, or null.
  const char* value(std::string_view name) const;
  bool has(std::string_view name) const { return value(name) != nullptr; }

  bool is(std::string_view name, std::string_view expected) const {
    return has(name) && value(name) == expected;
  }

  // Each gives 0 if the option is absent, and says why if it returns nothing.
  std::optional<uint64_t> positive_integer(const char* name) const;
  std::optional<uint64_t> milliseconds(const char* name) const;

  // The last that --format or one of its short forms names, or "text".
  std::string_view format() const;

  // Those that --route names; "all" is every one that the command offers.
  cudaprobe_route routes() const;

 private:
  bool read_option(std::span<char*> words, size_t& index);
  bool add(const Option& option, const char* text);

  const Command* command_ = nullptr;
  const char* program_ = "";
  std::array<Given, kMaxOptions> given_{};
  std::array<HeapText, kMaxOptions> joined_lists_{};
  size_t given_count_ = 0;
  std::span<char*> operands_;
  std::span<char*> after_separator_;
};

}  // namespace cudaprobe::cli
