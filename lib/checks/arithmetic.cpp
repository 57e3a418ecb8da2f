#include "lib/checks/arithmetic.h"

#include <algorithm>
#include <array>

#include "lib/base/strings.h"
#include "lib/gpu/devices.h"

namespace cudaprobe {
namespace {

constexpr size_t kTile = 16;
using Expected = std::array<float, kTile * kTile>;

// A kernel in which every block says which SM it ran on, and writes the same results.
struct Loop {
  const char* name;
  unsigned threads_per_block;
  unsigned blocks_per_sm;  // at least what an SM can hold, so that none is left idle
  size_t results_per_block;
  uint32_t repeats;
  double flop_per_block_and_repeat;
};

constexpr Loop kFp32Loop = {"fp32_loop", 256, 16, 256, 1U << 17, 256 * 8 * 2};
constexpr Loop kTensorLoop = {"tensor_loop",    128,      16,
                              4 * kTile* kTile, 1U << 15, 4 * 2 * kTile* kTile* kTile};

struct Outputs {
  std::span<uint32_t> sm_of_block;
  std::span<float> results;
};

void compare(const CheckRun& run, const Loop& loop, const Outputs& outputs,
             const Expected& expected) {
  List<uint32_t> wrong_sms;
  std::string_view example;
  for (size_t block = 0; block < outputs.sm_of_block.size(); ++block) {
    const float* results = outputs.results.data() + block * loop.results_per_block;
    const float* wanted = expected.data();
    const uint32_t sm = outputs.sm_of_block[block];
    if (sm == kPoison) return run.record_wrong({"block ", block, " never ran"});
    for (size_t i = 0; i < loop.results_per_block; ++i) {
      if (results[i] == wanted[i % (kTile * kTile)]) continue;
      if (std::ranges::count(wrong_sms, sm) == 0) wrong_sms.push(run.arena, sm);
      if (example.empty()) {
        example =
            run.arena.concat({General{results[i]}, ", not ", General{wanted[i % expected.size()]}});
      }
      break;
    }
  }
  run.measure("wrong_multiprocessors", static_cast<double>(wrong_sms.size()));
  if (example.empty()) return;
  std::ranges::sort(wrong_sms);
  List<std::string_view> names;
  for (const uint32_t sm : wrong_sms) names.push(run.arena, run.arena.concat({sm}));
  run.record_wrong({"SM ", join(run.arena, names, ", "), " computed ", example});
}

Status run_loop(const CheckRun& run, const void* image, Loop loop, CuPointer inputs,
                const Expected& expected) {
  const Context& context = run.context;
  const Driver& driver = context.driver();
  TRY_LET(sms, read_attribute(driver, context.device(), "multiprocessor_count"));
  const unsigned blocks = static_cast<unsigned>(sms) * loop.blocks_per_sm;
  Arena scratch;
  const Outputs host = {scratch.make_array<uint32_t>(blocks),
                        scratch.make_array<float>(blocks * loop.results_per_block)};
  TRY(scratch.status());
  TRY_LET(module, Module::load(context, image));
  TRY_LET(kernel, module.kernel(loop.name));
  TRY_LET(sm_buffer, DeviceBuffer::allocate(context, host.sm_of_block.size_bytes()));
  TRY_LET(result_buffer, DeviceBuffer::allocate(context, host.results.size_bytes()));
  CuPointer sm_of_block = sm_buffer.address();
  CuPointer results = result_buffer.address();

  const auto poison = [&]() -> Status {
    TRY(driver.cuMemsetD32Async(sm_of_block, kPoison, blocks, nullptr));
    return driver.cuMemsetD32Async(results, kPoison, host.results.size(), nullptr);
  };
  const auto launch = [&] {
    std::array<void*, 4> arguments = {&sm_of_block, &results, &loop.repeats, &inputs};
    return driver.cuLaunchKernel(kernel, blocks, 1, 1, loop.threads_per_block, 1, 1, 0, nullptr,
                                 arguments.data(), nullptr);
  };
  const auto verify = [&]() -> Status {
    TRY(copy_and_wait(context, address_of(host.sm_of_block.data()), sm_of_block,
                      host.sm_of_block.size_bytes()));
    TRY(copy_and_wait(context, address_of(host.results.data()), results,
                      host.results.size_bytes()));
    compare(run, loop, host, expected);
    return {};
  };
  TRY(run.measure_rate("flop_per_second", loop.flop_per_block_and_repeat * loop.repeats * blocks,
                       poison, launch, verify));
  std::ranges::sort(host.sm_of_block);
  const auto distinct = std::unique(host.sm_of_block.begin(), host.sm_of_block.end());
  run.measure("multiprocessors", static_cast<double>(distinct - host.sm_of_block.begin()));
  return {};
}

}  // namespace

Status check_fp32(const CheckRun& run, const void* image) {
  Expected expected;
  expected.fill(4 * kFp32Loop.repeats + 0 + 1 + 2 + 3);
  return run_loop(run, image, kFp32Loop, 0, expected);
}

Status check_tensor_cores(const CheckRun& run, const void* image) {
  if (run.context.target().capability < Capability{7, 0}) {
    return make_error(CUDAPROBE_ERROR_UNSUPPORTED, {"this GPU has no tensor cores"});
  }
  // With these, no sum passes 2^21, which tensor cores add without loss.
  struct Value {
    float number;
    uint16_t half;
  };
  constexpr std::array<Value, 4> kValues = {{{1, 0x3c00}, {-1, 0xbc00}, {2, 0x4000}, {-2, 0xc000}}};
  const auto value_at = [&](size_t index) {
    const uint64_t scrambled = kScrambledPattern.word_at(index * index + 1);
    return kValues[scrambled >> 62];
  };
  Expected expected{};
  std::array<uint16_t, 2 * kTile * kTile> halves{};
  for (size_t i = 0; i < halves.size(); ++i) halves[i] = value_at(i).half;
  for (size_t i = 0; i < expected.size(); ++i) {
    for (size_t depth = 0; depth < kTile; ++depth) {
      expected[i] += value_at(i / kTile * kTile + depth).number *
                     value_at((kTile + depth) * kTile + i % kTile).number * kTensorLoop.repeats;
    }
  }
  TRY_LET(inputs, DeviceBuffer::allocate(run.context, sizeof halves));
  TRY(copy_and_wait(run.context, inputs.address(), address_of(halves.data()), sizeof halves));
  return run_loop(run, image, kTensorLoop, inputs.address(), expected);
}

}  // namespace cudaprobe
