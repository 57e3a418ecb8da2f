// Receives the records of profiled processes.
#pragma once

#include <string_view>

#include "lib/os/files.h"
#include "lib/profile/profile.h"

namespace cudaprobe {

class Collector {
 public:
  explicit Collector(ProfileOptions options) : options_(options) {}
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;
  ~Collector();

  // Returns the socket's name, for Settings.
  Result<std::string_view> listen();

  // Receives until `descriptor` can be read.
  Status collect_until(int descriptor);

  // Lets every process go on unrecorded.
  void hang_up();

  // Takes what has been sent so far, without waiting for processes that are still running, and
  // finishes each profile.
  Status finish();

  Profiles profiles() const { return {profiles_.begin(), profiles_.end()}; }
  // The commands of child processes that started CUDA and were not recorded.
  const List<std::string_view>& unfollowed() const { return unfollowed_; }

 private:
  struct Connection;

  Status accept_all();
  Status receive(Connection& connection);
  Status take(Connection& connection, const Record& record, std::string_view name);

  ProfileOptions options_;
  Arena arena_;
  Descriptor listener_;
  List<Connection*> connections_;  // null where one has closed
  List<Profile*> profiles_;
  List<std::string_view> unfollowed_;
};

}  // namespace cudaprobe
