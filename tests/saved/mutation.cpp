#include "tests/saved/mutation.h"

#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include "lib/base/strings.h"
#include "lib/saved/read.h"
#include "lib/saved/walk.h"
#include "lib/saved/write.h"

namespace fuzz {
namespace {

using namespace cudaprobe;
using namespace std::string_view_literals;

// Small indices, and the codes and versions that rules look for.
constexpr int64_t kNumbers[] = {-1,        0,
                                1,         2,
                                3,         4,
                                8,         15,
                                16,        34,
                                46,        100,
                                101,       102,
                                195,       209,
                                214,       221,
                                222,       223,
                                304,       802,
                                803,       804,
                                805,       806,
                                808,       999,
                                570,       580,
                                12,        13,
                                90,        255,
                                1'000'000, 11080,
                                13000,     int64_t{1} << 40};

constexpr std::string_view kTexts[] = {"",
                                       "0",
                                       "1",
                                       "0,0",
                                       "1;0,x",
                                       "GPU-a",
                                       "MIG-0",
                                       "Docker",
                                       "nouveau",
                                       "vfio-pci",
                                       "GeForce SXM",
                                       "590.1",
                                       "470.1",
                                       "PCI_BUS_ID",
                                       "/a/compat/libcuda.so.1",
                                       "libcudart.so.99.9",
                                       "/a::/b /c",
                                       "SLURM_JOB_ID",
                                       "CUDA_VISIBLE_DEVICE",
                                       "/home/ab/x_cu12.so",
                                       "\x1b[2J\r\n\"} 1\n\\",
                                       "'$(a)`b`",
                                       "\xff\xe2\x80\xae\xc2\x9b",
                                       "a\0b"sv};

class Mutator {
 public:
  Mutator(Arena& arena, const Saved& donor, uint64_t seed)
      : arena_(arena), donor_(donor), random_(seed) {}

  // A field's name is picked first, or long lists would get nearly every change.
  void change_one(Saved& saved) {
    std::vector<const char*> names;
    size_t count = 0;
    walk_both(saved, [&](auto&, const char* name, Tag) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    });
    const char* wanted = one_of(names);
    walk_both(saved, [&](auto&, const char* name, Tag) { count += name == wanted ? 1 : 0; });
    size_t left = below(count);
    walk_both(saved, [&](auto& value, const char* name, Tag) {
      if (name == wanted && left-- == 0 && (below(3) != 0 || !borrow(value, name))) change(value);
    });
  }

  size_t below(size_t bound) { return random_() % bound; }

 private:
  template <class Root, class Visit>
  static void walk_both(Root& saved, Visit visit) {
    walk(saved.request, visit);
    walk(saved.observation, visit);
  }

  template <class Items>
  auto one_of(const Items& items) -> std::remove_cvref_t<decltype(items[0])> {
    return items[below(std::size(items))];
  }

  // From a field of the donor that has this name and type.
  template <class T>
  bool borrow(T& value, const char* name) {
    const T* found = static_cast<const T*>(find_in_donor(name, &kTypeMark<T>));
    if (found != nullptr) value = *found;
    return found != nullptr;
  }

  template <class T>
  static inline char kTypeMark = 0;

  const void* find_in_donor(const char* wanted, const char* type_mark) {
    std::vector<const void*> found;
    walk_both(donor_, [&]<class T>(const T& value, const char* name, Tag) {
      if (&kTypeMark<T> == type_mark && strcmp(name, wanted) == 0) found.push_back(&value);
    });
    return found.empty() ? nullptr : one_of(found);
  }

  void change(bool& value) { value = !value; }

  void change(double& value) {
    using Limits = std::numeric_limits<double>;
    const double choices[] = {
        0, -1, 0.1, value / 100, Limits::max(), Limits::denorm_min(), Limits::quiet_NaN()};
    value = one_of(choices);
  }

  void change(std::string_view& text) {
    switch (below(6)) {
      case 0: text = one_of(variable_specs()).name; break;
      case 1: text = arena_.concat({text, one_of(kTexts)}); break;
      case 2: text = take(text, below(text.size() + 1)); break;
      default: text = one_of(kTexts);
    }
  }

  template <std::integral Integer>
  void change(Integer& value) {
    using Limits = std::numeric_limits<Integer>;
    const Integer extremes[] = {Limits::min(), Limits::max(), Limits::max() / 4};
    value = below(3) == 0 ? one_of(extremes) : static_cast<Integer>(one_of(kNumbers));
  }

  template <NamedEnum Enum>
  void change(Enum& value) {
    value = static_cast<Enum>(one_of(names_of(value)).value);
  }

  template <class T>
  void change(std::optional<T>& value) {
    value = value ? std::optional<T>() : T{};
  }

  template <class T>
  void change(List<T>& items) {
    const size_t place = below(items.size() + 1);
    const size_t copies = one_of(std::array<size_t, 4>{0, 0, 2, 3});
    List<T> changed;
    for (size_t index = 0; index < items.size(); ++index) {
      for (size_t left = index == place ? copies : 1; left > 0; --left)
        changed.push(arena_, items[index]);
    }
    if (place == items.size() && (copies > 0 || items.empty())) changed.push(arena_, T{});
    items = place == items.size() && copies == 0 && !items.empty() ? List<T>() : changed;
  }

  template <HasFields T>
  void change(T& value) {
    value.visit_fields([this](const char*, auto& field, Tag) {
      if (below(3) == 0) this->change(field);
    });
  }

  Arena& arena_;
  const Saved& donor_;
  std::mt19937_64 random_;
};

}  // namespace

std::string mutated_saved_file(std::string_view file, std::string_view donor, uint64_t seed) {
  Arena arena;
  Result<Saved> saved = read_saved(arena, file);
  const Result<Saved> other = read_saved(arena, donor);
  if (!saved || !other) return "";
  Mutator mutator(arena, *other, seed);
  for (size_t left = 1 + mutator.below(6); left > 0; --left) mutator.change_one(*saved);
  Text text;
  return write_saved(*saved, false, text) ? std::string(text.view()) : "";
}

}  // namespace fuzz
