#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "sim/streams/work.hpp"

namespace simcu::sim {

/// What was issued during a capture, in order. Each stream that took part is a lane; the first is lane 0.
struct Graph {
  struct Step {
    enum class Kind : char { Work, Record, Wait };
    Kind kind;
    std::size_t lane;
    std::size_t marker;                       ///< What a Record sets, and a Wait waits for.
    std::function<void(StreamNumber)> issue;  ///< For Work.
  };
  int device = 0;
  std::vector<Step> steps;
  std::size_t lanes = 1;
  std::size_t markers = 0;
};

/// The captures in progress, and CUDA's rules for them. Breaking one throws, and spoils the capture.
class Captures {
 public:
  using Handle = detail::Handle;
  struct Stream {
    StreamNumber number;
    int device;
    bool blocking;
    bool legacy;
  };

  /// If not, no other call is needed.
  [[nodiscard]] bool ever_begun() const { return ever_begun_; }
  void begin(const Stream& stream, detail::CaptureMode mode);
  Graph end(StreamNumber stream);
  detail::CaptureStatus status(StreamNumber stream);

  /// These return false if no capture takes the call, so that it is to be carried out.
  bool add(const Stream& stream, std::function<void(StreamNumber)> issue);
  bool record(const Stream& stream, Handle event);
  bool wait(const Stream& stream, Handle event, bool was_recorded);

  /// `what` is such as "a wait for a stream".
  void refuse_in(const Stream& stream, const char* what);
  void refuse_for_event(Handle event, const char* what);
  /// For a call that waits for the device or allocates. Only the latter is allowed by a relaxed capture.
  void refuse_on(int device, const char* what, bool even_relaxed);

 private:
  /// How much of each lane's work something follows.
  using Progress = std::vector<std::size_t>;
  struct Capture {
    Graph graph;
    std::thread::id thread;
    detail::CaptureMode mode;
    std::vector<Stream> lanes;
    std::vector<Progress> of_lanes;
    std::vector<Progress> of_markers;
    bool spoiled = false;
  };
  struct Place {
    Capture* capture = nullptr;  ///< For an event, null once the capture has ended.
    std::size_t index = 0;
  };

  [[nodiscard]] Place find(StreamNumber stream);
  /// The same for a stream that is about to get work.
  Place enter(const Stream& stream);
  [[noreturn]] static void spoil(Capture& capture, ErrorCode code, const std::string& why);

  std::mutex mutex_;
  std::atomic<bool> ever_begun_ = false;
  std::list<Capture> captures_;
  std::map<Handle, Place> events_;  ///< Those whose latest record was captured.
};

}  // namespace simcu::sim
