#pragma once

#include <chrono>
#include <mutex>
#include <set>

#include "sim/reports/output_file.hpp"
#include "sim/streams/work.hpp"

namespace simcu::sim {

/// The SIMCU_TRACE timeline, in Chrome's trace event format: a track for each stream.
class Trace {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit Trace(const std::string& path);

  explicit operator bool() const { return enabled_; }
  void add(const Work& work, const std::string& detail, Time start, Time end);
  /// An arrow from an event's record to a wait for it.
  void add_arrow(const Work& record, Time recorded, const Work& wait, Time waited);
  /// A range on the calling thread's track.
  void add_host_range(const std::string& name, Time start, Time end);

 private:
  /// The members that place an event on the work's track.
  [[nodiscard]] std::string position(const Work& work, Time time) const;
  void write(const std::string& members);

  OutputFile file_;
  const bool enabled_;
  const Time start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::set<StreamNumber> named_;
  bool host_named_ = false;
};

}  // namespace simcu::sim
