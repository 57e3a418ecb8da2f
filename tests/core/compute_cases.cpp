// The compute calls, as a host with CUDA code of its own uses them. These run on the fake driver
// and on real GPUs.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <thread>

#include "tests/support/compute.h"

using namespace test;

namespace {

constexpr int kPageableMemoryAccess = 88;
constexpr size_t kLengths[] = {1,   2,    3,    4,    5,    7,    255,  256,
                               257, 1023, 4095, 4096, 4097, 4103, 50000};

// Device memory that holds an array at some offset, between guard bytes.
class DeviceArray {
 public:
  DeviceArray(const Floats& values, size_t offset)
      : start_(kGuardBytes + offset), image_(start_ + 4 * values.size() + kGuardBytes, '\x5a') {
    std::memcpy(&image_[start_], values.data(), 4 * values.size());
    REQUIRE(cu("cuMemAlloc_v2", &base_, image_.size()) == 0);
    REQUIRE(cu("cuMemcpyAsync", base_, image_.data(), image_.size(), nullptr) == 0);
    REQUIRE(cu("cuCtxSynchronize") == 0);
  }
  ~DeviceArray() { cu("cuMemFree_v2", base_); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  uint64_t address() const { return base_ + start_; }

  // Whether it holds these values, and its guards are untouched.
  bool holds(const Floats& values) const {
    std::string expected = image_;
    std::memcpy(&expected[start_], values.data(), 4 * values.size());
    std::string actual(image_.size(), 0);
    REQUIRE(cu("cuMemcpyAsync", actual.data(), base_, actual.size(), nullptr) == 0);
    REQUIRE(cu("cuStreamSynchronize", nullptr) == 0);
    return actual == expected;
  }

 private:
  static constexpr size_t kGuardBytes = 256;

  size_t start_;
  std::string image_;
  uint64_t base_ = 0;
};

struct Offsets {
  size_t a, b, sum;
};

void check_device_add(const Context& context, size_t length, Offsets offsets, void* stream) {
  INFO(length, " elements at offsets ", offsets.a, ", ", offsets.b, ", ", offsets.sum);
  const Vectors vectors(length);
  const DeviceArray a(vectors.a, offsets.a);
  const DeviceArray b(vectors.b, offsets.b);
  const DeviceArray sum(Floats(length, NAN), offsets.sum);
  CHECK(context.add_device(a.address(), b.address(), sum.address(), length, stream) == kOk);
  CHECK(cudaprobe_context_synchronize(context.get(), stream, nullptr) == CUDAPROBE_OK);
  CHECK(sum.holds(vectors.sum));
  CHECK(a.holds(vectors.a));
}

constexpr size_t kPageBytes = 2 << 20;

// Reserves addresses, and maps memory of its own to each of these pages on GPU 0.
uint64_t map_pages(std::initializer_list<size_t> pages) {
  constexpr uint64_t kNone = 0;
  alignas(8) const std::array<int, 8> pinned_on_gpu = {1, 0, 1, 0};  // CUmemAllocationProp
  const std::array<int, 3> read_and_write = {1, 0, 3};               // CUmemAccessDesc
  uint64_t start = 0;
  REQUIRE(cu("cuMemAddressReserve", &start, (std::max(pages) + 1) * kPageBytes, kNone, kNone,
             kNone) == 0);
  for (const size_t page : pages) {
    const uint64_t address = start + page * kPageBytes;
    uint64_t handle = 0;
    REQUIRE(cu("cuMemCreate", &handle, kPageBytes, pinned_on_gpu.data(), kNone) == 0);
    REQUIRE(cu("cuMemMap", address, kPageBytes, kNone, handle, kNone) == 0);
    REQUIRE(cu("cuMemSetAccess", address, kPageBytes, read_and_write.data(), size_t{1}) == 0);
  }
  return start;
}

}  // namespace

TEST_CASE_FIXTURE(AnyGpu, "host arrays of every length") {
  in_child([] {
    const Context context;
    for (const size_t length : kLengths) CHECK_MESSAGE(context.adds(Vectors(length)), length);
    CHECK(context.add(nullptr, nullptr, nullptr, 0) == kOk);
  });
}

TEST_CASE_FIXTURE(AnyGpu, "host arrays at any address, and in place") {
  in_child([] {
    const Context context;
    Vectors vectors(1001);
    const size_t size = 4 * vectors.a.size();
    for (size_t offset = 1; offset < 16; ++offset) {
      std::string bytes(offset + 3 * size + 1, 'g');
      const auto array = [&](size_t i) {
        return reinterpret_cast<float*>(&bytes[offset + i * size]);
      };
      std::memcpy(&bytes[offset], vectors.a.data(), size);
      std::memcpy(&bytes[offset + size], vectors.b.data(), size);
      CHECK(context.add(array(0), array(1), array(2), vectors.a.size()) == kOk);
      CHECK(bytes.compare(offset + 2 * size, size, reinterpret_cast<char*>(vectors.sum.data()),
                          size) == 0);
      CHECK(bytes.back() == 'g');
    }
    CHECK(context.add(vectors.a.data(), vectors.b.data(), vectors.b.data(), 1001) == kOk);
    CHECK(vectors.b == vectors.sum);
  });
}

TEST_CASE_FIXTURE(AnyGpu, "infinities, NaN and denormal numbers are added as IEEE 754 says") {
  in_child([] {
    const Floats a = {INFINITY, INFINITY, NAN, 1e-45F, -0.0F};
    const Floats b = {1, -INFINITY, 1, 1e-45F, -0.0F};
    Floats sum(5);
    CHECK(Context().add(a.data(), b.data(), sum.data(), 5) == kOk);
    CHECK(sum[0] == INFINITY);
    CHECK((std::isnan(sum[1]) && std::isnan(sum[2])));
    CHECK(sum[3] == 3e-45F);
    CHECK(std::signbit(sum[4]));
  });
}

TEST_CASE_FIXTURE(AnyGpu, "device pointers of every length and alignment") {
  in_child([] {
    enter_primary_context();
    const Context context;
    for (const size_t length : kLengths) {
      for (const Offsets offsets : {Offsets{0, 0, 0},
                                    {4, 4, 4},
                                    {8, 8, 8},
                                    {12, 12, 12},
                                    {0, 4, 8},
                                    {0, 0, 12},
                                    {1, 0, 0},
                                    {0, 2, 0},
                                    {0, 0, 3},
                                    {5, 6, 7}}) {
        check_device_add(context, length, offsets, nullptr);
      }
    }
  });
}

TEST_CASE_FIXTURE(AnyGpu, "device pointers on the caller's stream, and in place") {
  in_child([] {
    enter_primary_context();
    const Context context;
    void* stream = nullptr;
    const unsigned non_blocking = 1;
    REQUIRE(cu("cuStreamCreate", &stream, non_blocking) == 0);
    check_device_add(context, 1000003, {4, 4, 4}, stream);
    check_device_add(context, 1000003, {1, 2, 3}, stream);

    const Vectors vectors(4099);
    for (const size_t offset : {0, 4, 1}) {
      const DeviceArray a(vectors.a, offset);
      const DeviceArray b(vectors.b, offset);
      CHECK(context.add_device(a.address(), b.address(), a.address(), 4099, stream) == kOk);
      CHECK(cu("cuStreamSynchronize", stream) == 0);
      CHECK(a.holds(vectors.sum));
    }
    CHECK(cu("cuStreamDestroy_v2", stream) == 0);
  });
}

TEST_CASE_FIXTURE(AnyGpu, "host arrays larger than the GPU's free memory") {
  in_child([] {
    enter_primary_context();
    const Context context;
    REQUIRE(context.adds(Vectors(1)));
    fill_device_memory(24 << 20);
    const Vectors vectors((8 << 20) + 3);
    REQUIRE(4 * vectors.a.size() > free_device_bytes());
    CHECK(context.adds(vectors));
  });
}

TEST_CASE_FIXTURE(AnyGpu, "the thread's current context is left as it was") {
  in_child([] {
    {
      const Context context;
      CHECK(context.adds(Vectors(9)));
      CHECK(current_context() == nullptr);
    }
    void* own = enter_primary_context();
    const DeviceArray kept({1, 2}, 0);
    CHECK(Context().adds(Vectors(9)));
    CHECK(current_context() == own);
    CHECK(kept.holds({1, 2}));
  });
}

TEST_CASE_FIXTURE(AnyGpu, "a freed context gives the GPU back") {
  in_child([] {
    CHECK(Context().adds(Vectors(9)));
    unsigned flags = 0;
    int active = 1;
    REQUIRE(cu("cuDevicePrimaryCtxGetState", 0, &flags, &active) == 0);
    CHECK(active == 0);
  });
}

TEST_CASE_FIXTURE(AnyGpu, "threads share a context") {
  in_child([] {
    const Context context;
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (size_t i = 0; i < 8; ++i) {
      threads.emplace_back([&context, i] {
        for (int round = 0; round < 5; ++round) CHECK(context.adds(Vectors(20000 + i)));
      });
    }
  });
}

TEST_CASE_FIXTURE(AnyGpu, "bad arrays are refused, and the context goes on working") {
  in_child([] {
    enter_primary_context();
    const Context context;
    Floats host(16);
    float* data = host.data();
    const auto host_address = reinterpret_cast<uint64_t>(data);
    const DeviceArray array(host, 0);
    const uint64_t device = array.address();
    for (const Failure& failure : {
             context.add(nullptr, data, data, 4),
             context.add(data, data, nullptr, 4),
             context.add(data, data, data + 1, 4),
             context.add(data, data, data, UINT64_MAX),
             context.add_device(0, device, device, 4),
             context.add_device(device, device, device + 4, 4),
             context.add_device(device, device, device, uint64_t{1} << 62),
         }) {
      INFO(failure.message);
      CHECK(failure.status == CUDAPROBE_ERROR_INVALID_ARGUMENT);
    }
    int reaches_host_memory = 0;
    REQUIRE(cu("cuDeviceGetAttribute", &reaches_host_memory, kPageableMemoryAccess, 0) == 0);
    if (reaches_host_memory == 0) {
      CHECK_CONTAINS(context.add_device(device, host_address, device, 4).message,
                     "b does not point");
      CHECK_CONTAINS(context.add_device(device, device, device, 1 << 30).message, "past the end");
    }
    CHECK(context.adds(Vectors(9)));
  });
}

TEST_CASE_FIXTURE(AnyGpu, "a range that ends in another allocation is refused") {
  in_child([] {
    enter_primary_context();
    const Context context;
    std::array<uint64_t, 2> blocks{};
    for (uint64_t& block : blocks) REQUIRE(cu("cuMemAlloc_v2", &block, kPageBytes) == 0);
    const auto [low, high] = std::minmax(blocks[0], blocks[1]);
    CHECK_CONTAINS(context.add_device(low, low, low, (high - low) / 4 + 1).message,
                   "a runs past the end of its allocation");
    CHECK(context.add_device(low, low, low, kPageBytes / 4) == kOk);
    CHECK(cudaprobe_context_synchronize(context.get(), nullptr, nullptr) == CUDAPROBE_OK);
  });
}

TEST_CASE_FIXTURE(AnyGpu, "a range may span adjacent mappings, but not a hole between them") {
  in_child([this] {
    enter_primary_context();
    const Context context;
    const uint64_t array = map_pages({0, 1, 2, 4});
    Floats values(3 * kPageBytes / 4, 1.5F);
    REQUIRE(cu("cuMemcpyAsync", array, values.data(), 3 * kPageBytes, nullptr) == 0);
    CHECK(context.add_device(array, array, array, values.size()) == kOk);
    REQUIRE(cu("cuMemcpyAsync", values.data(), array, 3 * kPageBytes, nullptr) == 0);
    REQUIRE(cu("cuStreamSynchronize", nullptr) == 0);
    CHECK((values == Floats(values.size(), 3)));
    if (fake) {  // a GPU that reaches pageable memory would launch, and fault
      CHECK_CONTAINS(context.add_device(array, array, array, 5 * kPageBytes / 4).message,
                     "past the end");
    }
  });
}
