// Sorts the records that profiled processes send into a profile for each.
#pragma once

#include <string_view>

#include "lib/profile/profile.h"
#include "tools/launcher/listener.h"

namespace cudaprobe {

class Collector {
 public:
  explicit Collector(ProfileOptions options) : options_(options) {}
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;
  ~Collector();

  // For a Listener.
  Status receive(Incoming& incoming);

  // Once nothing more will come.
  Status finish();

  Profiles profiles() const { return {profiles_.begin(), profiles_.end()}; }
  // The commands of child processes that started CUDA and were not recorded.
  const List<std::string_view>& unfollowed() const { return unfollowed_; }

 private:
  Status add(Incoming& from, const Record& record, std::string_view name);

  ProfileOptions options_;
  Arena arena_;
  List<Profile*> profiles_;  // an Incoming's tag is an index into these
  List<std::string_view> unfollowed_;
};

}  // namespace cudaprobe
