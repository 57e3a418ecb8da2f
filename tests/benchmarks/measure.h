// What the benchmarks share. One that misses a target prints all its figures, and then fails.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "cudaprobe.h"

namespace benchmark {

using Command = std::vector<std::string>;

[[noreturn]] inline void fail(const std::string& why) {
  fprintf(stderr, "%s\n", why.c_str());
  exit(1);
}

// Exits with Meson's status for a skip unless a GPU computes.
inline void skip_without_gpu() {
  cudaprobe_report* report = nullptr;
  cudaprobe_error error;
  if (cudaprobe_probe_vector_add(nullptr, nullptr, &report, &error) != CUDAPROBE_OK) {
    fail(error.message);
  }
  const cudaprobe_summary* summary = cudaprobe_report_summary(report);
  if (summary->verdict != CUDAPROBE_VERDICT_USABLE) {
    printf("skipped: %s\n", summary->headline);
    exit(77);
  }
  printf("%s, driver %s\n", cudaprobe_report_device_at(report, 0)->name, summary->driver_version);
  cudaprobe_report_free(report);
}

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

// From before the process starts until after it has been reaped. It must succeed.
inline double run_ms(Command command) {
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  const auto start = std::chrono::steady_clock::now();
  pid_t pid = 0;
  int status = -1;
  if (posix_spawnp(&pid, arguments[0], &quiet, nullptr, arguments.data(), environ) == 0) {
    waitpid(pid, &status, 0);
  }
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  posix_spawn_file_actions_destroy(&quiet);
  if (status != 0) fail(command[0] + " failed");
  return time.count();
}

// The commands take turns, after one round to warm up, so that drift affects all alike.
inline std::vector<double> median_run_ms(const std::vector<Command>& commands, int rounds) {
  std::vector<std::vector<double>> times(commands.size());
  for (int round = 0; round <= rounds; ++round) {
    for (size_t i = 0; i < commands.size(); ++i) {
      const double time = run_ms(commands[i]);
      if (round > 0) times[i].push_back(time);
    }
  }
  std::vector<double> medians(times.size());
  std::transform(times.begin(), times.end(), medians.begin(), median);
  return medians;
}

struct Figure {
  const char* name;
  double value;
};

// The word to print. After a miss the program fails however it ends, even by skipping the rest.
inline const char* judge(bool is_met) {
  if (is_met) return "met";
  atexit([] {
    fflush(stdout);
    _exit(1);
  });
  return "MISSED";
}

enum class Goal { kAtMost, kAtLeast };

inline void print_ratio(Figure ours, Figure baseline, const char* unit, Goal goal, double target) {
  const double ratio = ours.value / baseline.value;
  const bool is_met = goal == Goal::kAtMost ? ratio <= target : ratio >= target;
  printf("%-28s %9.1f %-5s %-28s %9.1f %-5s ratio %.4f, target %s %.3f: %s\n", ours.name,
         ours.value, unit, baseline.name, baseline.value, unit, ratio,
         goal == Goal::kAtMost ? "<=" : ">=", target, judge(is_met));
}

}  // namespace benchmark
