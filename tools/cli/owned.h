// Owners of what the library and libc hand out.
#pragma once

#include <cstdlib>
#include <memory>

#include "cudaprobe.h"

namespace cudaprobe::cli {

template <auto kFree>
struct FreeWith {
  template <class T>
  void operator()(T* object) const {
    kFree(object);
  }
};

using Report = std::unique_ptr<cudaprobe_report, FreeWith<cudaprobe_report_free>>;
using LibraryText = std::unique_ptr<char, FreeWith<cudaprobe_text_free>>;
using HeapText = std::unique_ptr<char, FreeWith<free>>;

}  // namespace cudaprobe::cli
