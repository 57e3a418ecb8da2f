#include "lib/report/device_query.h"
#include "tests/core/common.h"

using namespace test;

namespace {

// The value in the row that has this label.
std::string row(const std::string& output, const std::string& label) {
  for (const std::string& line : lines(output)) {
    if (line.starts_with("  " + label))
      return line.substr(line.find_first_not_of(' ', label.size() + 2));
  }
  return "no such row";
}

}  // namespace

TEST_CASE("the output is that of NVIDIA's deviceQuery on the same card") {
  for (const std::string card : {"h100", "h200"}) {
    const Output output = Machine(card).cli({"query"}, {with_fake_runtime()});
    const std::string sample =
        read_file(source_path("tests/machines/" + card + "/deviceQuery.txt"));
    CHECK(output.status == 0);
    CHECK(output.out == replaced(sample, "./deviceQuery", cli_path()));
    CHECK(output.err.empty());
  }
}

TEST_CASE("two old cards read as their owners published them") {
  struct Row {
    const char *label, *gtx1060, *gt750m;
  };
  const Row rows[] = {
      {"CUDA Driver Version / Runtime Version", "8.0 / 13.0", "5.5 / 13.0"},
      {"CUDA Capability Major/Minor version number:", "6.1", "3.0"},
      {"Total amount of global memory:", "6069 MBytes (6363873280 bytes)",
       "2048 MBytes (2147024896 bytes)"},
      {"GPU Max Clock rate:", "1709 MHz (1.71 GHz)", "926 MHz (0.93 GHz)"},
      {"Memory Clock rate:", "4004 Mhz", "2508 Mhz"},
      {"Memory Bus Width:", "192-bit", "128-bit"},
      {"L2 Cache Size:", "1572864 bytes", "262144 bytes"},
      {"Maximum Texture Dimension Size (x,y,z)",
       "1D=(131072), 2D=(131072, 65536), 3D=(16384, 16384, 16384)",
       "1D=(65536), 2D=(65536, 65536), 3D=(4096, 4096, 4096)"},
      {"Concurrent copy and kernel execution:", "Yes with 2 copy engine(s)",
       "Yes with 1 copy engine(s)"},
      {"Run time limit on kernels:", "Yes", "Yes"},
      {"Device has ECC support:", "Disabled", "Disabled"},
      {"Supports Cooperative Kernel Launch:", "unknown", "unknown"},
      {"Device PCI Domain ID / Bus ID / location ID:", "0 / 1 / 0", "0 / 1 / 0"},
  };
  const Env env = {with_old_driver(), with_fake_runtime()};
  const std::string gtx1060 = Machine("gtx1060").cli({"query"}, env).out;
  const std::string gt750m = Machine("gt750m").cli({"query"}, env).out;
  for (const Row& each : rows) {
    CHECK(row(gtx1060, each.label) == each.gtx1060);
    CHECK(row(gt750m, each.label) == each.gt750m);
  }
  CHECK(row(gtx1060, "(010) Multiprocessors, (128) CUDA Cores/MP:") == "1280 CUDA Cores");
  CHECK(row(gt750m, "(002) Multiprocessors, (192) CUDA Cores/MP:") == "384 CUDA Cores");
  CHECK(gt750m.ends_with("Result = PASS\n"));
}

TEST_CASE("a query gives every attribute, creates no context and proves nothing") {
  const Machine machine("h100");
  const Report report = probe_query(on(machine));
  REQUIRE(ids_in(report) == Strings{kH100Uuid});
  CHECK(report.devices()[0].ordinal == 0);
  CHECK(report.devices()[0].attribute_count == 147 + 2);
  CHECK(report.attribute(0, "max_threads_per_block") == 1024);
  CHECK(report.attribute(0, "numa_id") == -1);
  CHECK(report.attribute(0, "cores") == 16896);
  CHECK(report.summary().cuda_driver_version == 13000);
  CHECK(report.verdict() == CUDAPROBE_VERDICT_UNKNOWN);
  CHECK(gpus_opened(machine).empty());
}

TEST_CASE("a new architecture is unknown, and its new attributes go by number") {
  const Machine machine("future");
  const Report report = probe_query(on(machine));
  CHECK(report.devices().at(0).capability_major == 21);
  CHECK(report.attribute(0, "148") == 7);
  CHECK(cudaprobe_report_attribute_find(report.get(), 0, "cores") == nullptr);
  CHECK_CONTAINS(report.render(), "unknown CUDA Cores");
  CHECK_CONTAINS(report.render(), "Result = PASS");
  CHECK(Json::parse(report.render(CUDAPROBE_FORMAT_JSON))["devices"][0]["architecture"].text() ==
        "unknown");
}

TEST_CASE("an unknown memory size or ordinal is not shown as 0") {
  cudaprobe::Arena arena;
  cudaprobe::Device device;
  device.attributes.push(arena, {1, 1024});
  cudaprobe::Conclusion report;
  report.devices.push(arena, device);
  cudaprobe::Text out;
  write_device_query(arena, report, out);
  const std::string text(out.view());
  CHECK(row(text, "Total amount of global memory:") == "unknown MBytes (unknown bytes)");
  CHECK_CONTAINS(text, "Device unknown: ");
}

TEST_CASE("peer access between every ordered pair") {
  const Machine machine("eight-gpus");
  const Report report = probe_query(on(machine));
  REQUIRE(cudaprobe_report_peer_count(report.get()) == 56);
  for (size_t i = 0; i < 56; ++i) {
    const cudaprobe_peer peer = *cudaprobe_report_peer_at(report.get(), i);
    CHECK(peer.accessible == (peer.from_device_index / 4 == peer.to_device_index / 4));
  }
  CHECK_CONTAINS(
      report.render(),
      "> Peer access from NVIDIA H100 80GB HBM3 (GPU3) -> NVIDIA H100 80GB HBM3 (GPU4) : No\n");
  const Report pair = probe_query(on(machine, {.devices = "5,6"}));
  REQUIRE(cudaprobe_report_peer_count(pair.get()) == 2);
  CHECK(cudaprobe_report_peer_at(pair.get(), 1)->from_device_index == 1);
  CHECK(cudaprobe_report_peer_at(pair.get(), 1)->accessible == 1);
}

TEST_CASE("under MIG the device is the instance") {
  const Machine machine("mig");
  const ScopedEnv second({"CUDA_VISIBLE_DEVICES=MIG-01"});
  const Report report = probe_query(on(machine));
  CHECK(ids_in(report) == Strings{"MIG-01" + kH100Uuid.substr(6)});
  CHECK(report.devices().at(0).total_memory_bytes == 21072183296);
}

TEST_CASE("selectors pick among the visible GPUs, by CUDA's ordinals") {
  const Machine machine("eight-gpus");
  const ScopedEnv visible({"CUDA_VISIBLE_DEVICES=6,2,4"});
  const auto select = [&](const char* devices) {
    return probe_query(on(machine, {.devices = devices}));
  };
  CHECK(ids_in(select(nullptr)) == Strings{uuid_of(6), uuid_of(2), uuid_of(4)});
  CHECK(ids_in(select("1")) == Strings{uuid_of(2)});
  CHECK(ids_in(select(" 2 ,GPU-A6,2")) == Strings{uuid_of(6), uuid_of(4)});
  CHECK(select("00000000:9A:00.0").devices().at(0).ordinal == 2);
  for (const char* hidden : {"3", "GPU-a0", "0000:18:00.0", "0,7"}) {
    CAPTURE(hidden);
    CHECK(select(hidden).cause() == "device.not-found");
    CHECK(select(hidden).verdict() == CUDAPROBE_VERDICT_UNUSABLE);
  }
  for (const char* bad : {"", "0,", "-1", "all", "GPU-", "GPU-a", "cuda:0", "99999999999"}) {
    CAPTURE(bad);
    CHECK(select(bad).failure().status == CUDAPROBE_ERROR_INVALID_ARGUMENT);
  }
  CHECK_CONTAINS(select(std::string(100000, '0').c_str()).failure().message, "limit");
}

TEST_CASE("ordinals follow CUDA's order, not the bus's") {
  const Machine machine("eight-gpus", {"gpus = 2", "gpu0.attribute.16 = 10"});
  CHECK(ids_in(probe_query(on(machine))) == Strings{uuid_of(1), uuid_of(0)});
  const ScopedEnv order({"CUDA_DEVICE_ORDER=PCI_BUS_ID"});
  CHECK(ids_in(probe_query(on(machine))) == Strings{uuid_of(0), uuid_of(1)});
}

TEST_CASE("a name from the driver stays text") {
  const std::string name = "Evil \"GPU\" \\ \x1b[2J %s";
  const Machine machine("h100", {"name = " + name});
  for (const Report& report :
       {probe_list(on(machine)), probe_query(on(machine)), probe_vector_add(on(machine))}) {
    CHECK_LACKS(report.render(), "\x1b");
    CHECK(Json::parse(report.render(CUDAPROBE_FORMAT_JSON))["devices"][0]["name"].text() == name);
  }
}
