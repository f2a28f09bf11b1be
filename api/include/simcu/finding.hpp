#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

namespace simcu {

enum class FindingKind : char {
  OutOfBounds,
  Misaligned,
  UseAfterFree,
  InvalidPointer,
  HostAccess,
  Uninitialized,
  SharedRace,
  GlobalRace,
  StreamRace,
  BarrierDivergence,
  WarpMask,
  InvalidLaunch,
  InvalidCopy,
  StackOverflow,
  Deadlock,
  Leak,
};

/// The name in reports and in `SIMCU_CHECKS`, such as "out-of-bounds".
const char* to_string(FindingKind kind);
std::ostream& operator<<(std::ostream& out, FindingKind kind);

struct SourceLocation {
  std::string file;
  int line = 0;
  std::string function;
};

/// A bug that the simulator found.
struct Finding {
  FindingKind kind = FindingKind::OutOfBounds;
  std::string summary;
  /// The user's line for each access or call involved, the faulty one first.
  std::vector<SourceLocation> locations;
  /// The whole text, as it would have been printed.
  std::string report;
  std::size_t count = 1;
};

/// While it lives, findings from all threads go here: they are not printed, and do not set the exit status.
/// Its end waits for pending work and clears a kernel fault, so the device is usable again. Scopes nest.
/// A GPU makes no findings, and a fault there cannot be cleared.
class CaptureFindings {
 public:
  CaptureFindings();
  ~CaptureFindings();
  CaptureFindings(const CaptureFindings&) = delete;
  CaptureFindings& operator=(const CaptureFindings&) = delete;

  /// Lets all pending work run, then gives what was found so far, oldest first. It does not count as a wait.
  [[nodiscard]] std::vector<Finding> findings() const;
  /// How many of those are of one kind.
  [[nodiscard]] std::size_t count(FindingKind kind) const;

 private:
  int id_ = 0;
};

}  // namespace simcu
