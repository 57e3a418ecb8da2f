#include "tests/support/skip.h"

#include <doctest/doctest.h>
#include <sys/mman.h>

#include <iostream>

namespace test {
namespace {

Skips policy = Skips::kAllowed;
const char* current_case = "";
bool* case_was_skipped = nullptr;  // shared with forked children
unsigned skipped_cases = 0;
unsigned chosen_cases = 0;

struct CaseCounter : doctest::IReporter {
  explicit CaseCounter(const doctest::ContextOptions& /*options*/) {}

  void test_case_start(const doctest::TestCaseData& data) override {
    current_case = data.m_name;
    *case_was_skipped = false;
    ++chosen_cases;
  }
  void test_case_end(const doctest::CurrentTestCaseStats&) override {
    skipped_cases += *case_was_skipped;
  }

  void report_query(const doctest::QueryData&) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats&) override {}
  void test_case_reenter(const doctest::TestCaseData&) override {}
  void test_case_exception(const doctest::TestCaseException&) override {}
  void test_case_skipped(const doctest::TestCaseData&) override {}
  void subcase_start(const doctest::SubcaseSignature&) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData&) override {}
  void log_message(const doctest::MessageData&) override {}
};

REGISTER_LISTENER("case-counter", 0, CaseCounter);

}  // namespace

void skip(const std::string& reason) {
  if (policy == Skips::kAllowed) return skip_optional(reason);
  FAIL_CHECK("with -Drequire_gpu=true this case must run, but " << reason);
}

// .ci/outcomes.py reads this line, and the last one of run_cases.
void skip_optional(const std::string& reason) {
  std::cout << "skipped: " << current_case << ": " << reason << std::endl;
  *case_was_skipped = true;
}

int run_cases(int argc, char** argv, Skips skips) {
  policy = skips;
  void* shared =
      mmap(nullptr, sizeof(bool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return 1;
  case_was_skipped = static_cast<bool*>(shared);
  doctest::Context context(argc, argv);
  const int status = context.run();
  if (status != 0 || context.shouldExit()) return status;
  // A filter that matches no case has not passed.
  if (chosen_cases == 0) return skips == Skips::kFail ? 1 : kSkipped;
  if (skipped_cases == 0) return 0;
  if (chosen_cases > skipped_cases) std::cout << "passed: the other cases" << std::endl;
  return kSkipped;
}

}  // namespace test
