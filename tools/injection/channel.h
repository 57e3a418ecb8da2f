// This process's connection to the launcher.
#pragma once

#include <string_view>

#include "lib/base/result.h"
#include "lib/profile/record.h"

namespace cudaprobe {

// Sends `first`, and then what was recorded before there was a connection.
Status open_channel(std::string_view socket, const Record& first, std::string_view name);

// Activities wait for the next record that is not one. If the launcher has gone, all is dropped.
void send_record(const Record& record, std::string_view name = "");

void send_if_failed(const Status& status);

// For a forked child, which must not speak as its parent.
void forget_channel();

}  // namespace cudaprobe
