#include "capi/context.h"

#include "capi/boundary.h"
#include "lib/base/owned.h"
#include "lib/gpu/devices.h"
#include "lib/gpu/memory.h"
#include "lib/host/libraries/libraries.h"
#include "lib/model/gpu/selector.h"

namespace cudaprobe {
namespace {

Result<int32_t> find_ordinal(Arena& arena, const Driver& driver, const Selector& selector) {
  TRY_LET(count, start_cuda(driver));
  List<Device> selected;
  Status failure;  // of a GPU that might have been the one
  for (int32_t ordinal = 0; ordinal < count; ++ordinal) {
    if (!selector.may_match(ordinal)) continue;
    Device device;
    if (const Status status = identify_device(arena, driver, ordinal, device); !status) {
      failure = status;
    }
    if (selector.matches(device)) selected.push(arena, device);
  }
  TRY(arena.status());
  const std::string_view wanted = selector.terms[0].text;
  if (selected.size() == 1) return *selected[0].ordinal;
  if (!selected.empty()) return invalid_argument({selected.size(), " GPUs match ", wanted});
  TRY(failure);
  return make_error(CUDAPROBE_ERROR_NOT_FOUND,
                    {"no visible GPU matches ", wanted, "; CUDA sees ", count});
}

Result<cudaprobe_context*> open_context(const char* device) {
  Arena arena;
  TRY_LET(selector, parse_selector(arena, device == nullptr ? "0" : device));
  if (selector.terms.size() != 1)
    return invalid_argument({"a context is for one GPU, not several"});
  TRY_LET(driver, open_driver(arena));

  TRY_LET(handle, make_owned<cudaprobe_context>(driver));
  TRY_LET(ordinal, find_ordinal(arena, handle->driver, selector));
  TRY_LET(context, Context::open(handle->driver, ordinal));
  handle->context = std::move(context);
  const auto entered = enter(handle.get());
  TRY(entered);
  handle->adder.emplace(VectorAdder::load_any(*handle->context));
  return handle.release();
}

Status check_vectors(const Vectors& vectors) {
  for (const CuPointer address : {vectors.a, vectors.b, vectors.sum}) {
    if (address == 0) return invalid_argument({"an array is NULL"});
    if (vectors.elements > (UINT64_MAX - address) / sizeof(float)) {
      return invalid_argument({vectors.elements, " elements do not fit in memory"});
    }
  }
  for (const CuPointer input : {vectors.a, vectors.b}) {
    if (input != vectors.sum && input < vectors.sum + vectors.bytes() &&
        vectors.sum < input + vectors.bytes()) {
      return invalid_argument({"sum overlaps an input without being the same array"});
    }
  }
  return {};
}

enum class Memory { kHost, kDevice };

Status add_vectors(const cudaprobe_context* handle, const Vectors& vectors, Memory memory,
                   CuStream stream) {
  const auto entered = enter(handle);
  TRY(entered);
  if (vectors.elements == 0) return {};
  TRY(check_vectors(vectors));
  const Result<VectorAdder>& adder = *handle->adder;
  TRY(adder);
  if (memory == Memory::kHost) return adder->add_in_pieces(vectors, stream);

  TRY(check_device_range(*handle->context, "a", vectors.a, vectors.bytes()));
  TRY(check_device_range(*handle->context, "b", vectors.b, vectors.bytes()));
  TRY(check_device_range(*handle->context, "sum", vectors.sum, vectors.bytes()));
  const bool is_aligned = (vectors.a | vectors.b | vectors.sum) % sizeof(float) == 0;
  return is_aligned ? adder->enqueue(vectors, stream) : adder->add_in_pieces(vectors, stream);
}

}  // namespace

Result<Driver> open_driver(Arena& arena) {
  const std::optional<LibraryFile> libcuda = find_own_library(arena, kDriverSoname);
  TRY(arena.status());
  if (!libcuda) return library_not_found(kDriverSoname);
  TRY_LET(library, open_library(arena, libcuda->path));
  return Driver{library};
}

Result<Context::Entered> enter(const cudaprobe_context* handle) {
  TRY(require(handle, "context"));
  return handle->context->enter();
}

}  // namespace cudaprobe

using namespace cudaprobe;

cudaprobe_status cudaprobe_context_open(const char* device, cudaprobe_context** context,
                                        cudaprobe_error* error) {
  return hand_over(context, error, [device] { return open_context(device); });
}

cudaprobe_status cudaprobe_context_vector_add(cudaprobe_context* context, const float* a,
                                              const float* b, float* sum, uint64_t elements,
                                              cudaprobe_error* error) {
  const Vectors vectors = {address_of(a), address_of(b), address_of(sum), elements};
  return to_c(add_vectors(context, vectors, Memory::kHost, nullptr), error);
}

cudaprobe_status cudaprobe_context_vector_add_device(cudaprobe_context* context, uint64_t a,
                                                     uint64_t b, uint64_t sum, uint64_t elements,
                                                     void* stream, cudaprobe_error* error) {
  return to_c(
      add_vectors(context, {a, b, sum, elements}, Memory::kDevice, static_cast<CuStream>(stream)),
      error);
}

cudaprobe_status cudaprobe_context_synchronize(cudaprobe_context* context, void* stream,
                                               cudaprobe_error* error) {
  const auto entered = enter(context);
  if (!entered) return to_c(entered.error(), error);
  return to_c(context->driver.cuStreamSynchronize(static_cast<CuStream>(stream)), error);
}

void cudaprobe_context_free(cudaprobe_context* context) {
  if (context == nullptr || --context->owners > 0) return;
  if (const auto entered = enter(context)) context->adder.reset();
  destroy(context);
}
