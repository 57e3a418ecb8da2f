// What the parts of the fake CUPTI share. It writes the record prefixes of lib/nvidia/cupti.h,
// which tests/profile/cupti_headers_test.cpp holds against NVIDIA's headers.
#pragma once

#include <mutex>
#include <set>

#include "lib/nvidia/cupti.h"
#include "tests/fakes/faults.h"
#include "tests/fakes/fixture.h"

namespace fake {

using cudaprobe::CuptiKind;

constexpr int kInvalidParameter = 1;
constexpr int kInvalidOperation = 7;
constexpr int kNoMoreRecords = 12;
constexpr int kCuptiNotInitialized = 15;
constexpr int kInvalidKind = 21;
constexpr int kAlreadySubscribed = 39;

// clock and kinds: activity.cpp
uint64_t timestamp();
bool is_enabled(CuptiKind kind);
bool is_left_out(uint32_t driver_function);

// Adds a record whose work ends at `end`. If it is flushed before then, its times are zero.
void add_record(const void* record, size_t size, uint64_t end, size_t times_offset);

template <class Record>
void add_timed(const Record& record) {
  if (is_enabled(record.kind)) {
    add_record(&record, sizeof record, record.end, offsetof(Record, start));
  }
}

// tracing.cpp: attaches to the fake driver.
bool attach();

// Logs the call and applies faults, as the other fakes do.
template <class Body>
int cupti_call(const char* name, Body body) {
  if (const int error = injected_error(name)) return error;
  return attach() ? body() : kCuptiNotInitialized;
}

}  // namespace fake
