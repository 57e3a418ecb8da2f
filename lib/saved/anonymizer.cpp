#include "lib/saved/anonymizer.h"

#include <algorithm>
#include <utility>

#include "lib/base/callback.h"
#include "lib/base/paths.h"
#include "lib/base/strings.h"

namespace cudaprobe {
namespace {

constexpr std::string_view kHost = "host";
constexpr std::string_view kUser = "user";
constexpr std::string_view kHome = "/home/user";

// A name among these, or a part of one, gives nobody away, and rules or readers rely on the word.
constexpr std::string_view kCommonWords =
    "/home/user /root /usr/local/nvidia/lib64/stubs/compat /dev/nvidiactl /etc/modprobe.d "
    "/proc/driver /sys /tmp /var /opt /run /bin "
    "localhost cudaprobe libcuda.so libcudart libnvrtc libnvjitlink libcupti libcublas "
    "x86_64-linux-gnu aarch64 python3 "
    "site-packages dist-packages conda gpu-mig visible_devices pci_bus_id fastest_first lazy eager "
    "default none all true false";

// The folders that hold people's homes.
constexpr std::string_view kHomeParents[] = {"/home/", "/Users/", "/users/"};

constexpr size_t kMostNames = 256;
// A shorter name is taken for one only as a word of its own.
constexpr size_t kDistinctNameSize = 5;
constexpr size_t kDistinctUuidDigits = 8;
constexpr size_t kUuidDigits = 32;

bool is_alphanumeric(char letter) {
  return (letter >= '0' && letter <= '9') || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

bool continues_word(std::string_view text, size_t at) {
  return at < text.size() && is_alphanumeric(text[at]);  // also false before the start, at npos
}

bool is_common(std::string_view name) {
  if (name.size() < kDistinctNameSize && leading_digits(name) == name) return true;
  for (size_t at = 0; at < kCommonWords.size(); ++at) {
    const bool is_word =
        !continues_word(kCommonWords, at - 1) && !continues_word(kCommonWords, at + name.size());
    if ((is_word || name.size() >= kDistinctNameSize) &&
        equal_ignoring_case(take(drop(kCommonWords, at), name.size()), name))
      return true;
  }
  return false;
}

// NOLINTBEGIN(misc-no-recursion): over the types, none of which holds itself
template <class T>
void for_each_text(const T& value, Callback<void(std::string_view)> visit) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    visit(value);
  } else if constexpr (HasFields<T>) {
    value.visit_fields(
        [visit](const char*, const auto& field, Tag) { for_each_text(field, visit); });
  } else if constexpr (requires { value.has_value(); }) {
    if (value) for_each_text(*value, visit);
  } else if constexpr (requires { value.begin(); }) {
    for (const auto& item : value) for_each_text(item, visit);
  }
}
// NOLINTEND(misc-no-recursion)

bool is_uuid_kind(std::string_view text) {
  return equal_ignoring_case(text, "GPU-") || equal_ignoring_case(text, "MIG-");
}

}  // namespace

Anonymizer::Anonymizer(Arena& arena, const Observation& observation)
    : arena_(arena), origin_(observation.origin) {
  digits_.push(arena, {});
  const Origin& real = observation.origin;
  const std::string_view home = without_trailing_slashes(real.home);
  if (starts_with(home, "/") && !is_common(base_name(home))) home_ = home;
  add_name(real.user_name, kUser);
  add_name(real.host_name, kHost);
  add_name(take(real.host_name, real.host_name.find('.')), kHost);
  add_name(text_after(real.host_name, ".").value_or(""), "example");
  for_each_text(observation, [this](std::string_view text) {
    add_owners_in(text);
    add_uuid(text);
  });
  std::sort(names_.begin(), names_.end(), [](const Name& left, const Name& right) {
    return std::pair(left.real.size(), left.real) > std::pair(right.real.size(), right.real);
  });
  origin_.host_name = kHost;
  origin_.user_name = kUser;
  origin_.home = kHome;
}

void Anonymizer::add_name(std::string_view real, std::string_view stand_in) {
  if (real.empty() || is_common(real) || std::ranges::count(names_, real, &Name::real) != 0) return;
  names_.push(arena_, {real, stand_in});
}

// Under sudo, or with a colleague's software, paths lead into other people's homes.
void Anonymizer::add_owners_in(std::string_view text) {
  for (const std::string_view parent : kHomeParents) {
    for (auto rest = text_after(text, parent); rest && names_.size() < kMostNames;
         rest = text_after(*rest, parent)) {
      const std::string_view owner = take(*rest, rest->find_first_of("/:; '\""));
      const bool is_own = arena_.concat({parent, owner}) == home_;
      const size_t known = names_.size();
      add_name(owner, is_own ? kUser : arena_.concat({kUser, other_users_ + 2}));
      if (names_.size() > known && !is_own) ++other_users_;
    }
  }
}

void Anonymizer::add_uuid(std::string_view uuid) {
  if (!is_uuid_kind(take(uuid, 4)) || !has_only(drop(uuid, 4), kUuidLetters)) return;
  Text unused;
  rewrite_digits(drop(uuid, 4), unused);
}

std::string_view Anonymizer::rewrite(std::string_view text) {
  Text out;
  for (size_t at = 0; at < text.size();) {
    size_t size = rewrite_home(text, at, out);
    if (size == 0) size = rewrite_name(text, at, out);
    if (size == 0) size = rewrite_uuid(text, at, out);
    if (size == 0) out.append({text[at]});
    at += std::max<size_t>(size, 1);
  }
  return out.copy_to(arena_);
}

size_t Anonymizer::rewrite_home(std::string_view text, size_t at, Text& out) const {
  if (home_.empty() || !starts_with(drop(text, at), home_) ||
      continues_word(text, at + home_.size()))
    return 0;
  out.append({kHome});
  return home_.size();
}

size_t Anonymizer::rewrite_name(std::string_view text, size_t at, Text& out) const {
  for (const auto& [real, stand_in] : names_) {
    if (!equal_ignoring_case(take(drop(text, at), real.size()), real)) continue;
    const bool is_word = !continues_word(text, at - 1) && !continues_word(text, at + real.size());
    if (!is_word && real.size() < kDistinctNameSize) continue;
    out.append({stand_in});
    return real.size();
  }
  return 0;
}

size_t Anonymizer::rewrite_uuid(std::string_view text, size_t at, Text& out) {
  if (continues_word(text, at - 1) || !continues_word(text, at)) return 0;
  const std::string_view rest = take(drop(text, at), 2 * kUuidDigits);
  const std::string_view run = take(rest, rest.find_first_not_of(kUuidLetters));
  const size_t digits = run.size() - static_cast<size_t>(std::ranges::count(run, '-'));
  const bool follows_kind = at >= 4 && is_uuid_kind(take(drop(text, at - 4), 4));
  const bool is_distinct = digits >= kDistinctUuidDigits;
  const bool is_uuid = follows_kind ? is_distinct || !continues_word(text, at + run.size())
                                    : (digits >= kUuidDigits && contains(run, "-")) ||
                                          (is_distinct && starts_known_uuid(run));
  if (!is_uuid) return 0;
  rewrite_digits(run, out);
  return run.size();
}

const Anonymizer::Digit* Anonymizer::find_digit(size_t after, char real) const {
  for (const size_t index : digits_[after].next) {
    if (digits_[index].real == (real | 0x20)) return &digits_[index];
  }
  return nullptr;
}

bool Anonymizer::starts_known_uuid(std::string_view digits) const {
  size_t at = 0;
  size_t matched = 0;
  for (const char real : digits) {
    if (real == '-') continue;
    const Digit* digit = arena_.status() ? find_digit(at, real) : nullptr;
    if (digit == nullptr) break;
    at = digits_.index_of(*digit);
    ++matched;
  }
  return matched >= kDistinctUuidDigits;
}

void Anonymizer::rewrite_digits(std::string_view digits, Text& out) {
  size_t at = 0;
  for (const char real : digits) {
    if (real != '-' && arena_.status() && find_digit(at, real) == nullptr) {
      // Without "GPU-", the driver reads a UUID that starts with a number as an ordinal. So the
      // first digit keeps its kind.
      const auto is_same_kind = [&](size_t index) {
        return at != 0 || (digits_[index].real <= '9') == (real <= '9');
      };
      const std::string_view choices = at == 0 && real <= '9' ? "9876543210" : "abcdef0123456789";
      const auto taken = static_cast<size_t>(std::ranges::count_if(digits_[at].next, is_same_kind));
      digits_[at].next.push(arena_, digits_.size());
      digits_.push(arena_, {static_cast<char>(real | 0x20), choices[taken]});
    }
    if (!arena_.status()) return;
    if (real != '-') at = digits_.index_of(*find_digit(at, real));
    out.append({real == '-' ? real : digits_[at].stand_in});
  }
}

}  // namespace cudaprobe
