#pragma once

#include <optional>
#include <simcu/array.hpp>
#include <vector>

namespace simcu::detail {

/// The stream rule for one computation on several arrays. Make one, queue the work on `stream()`, and let it go.
/// The work runs after what the operands' own streams hold, and before what they are given later.
class Ordering {
 public:
  /// Uses `stream`, else the first bound operand's, else the default one. Null operands are skipped.
  /// Throws ValueError for device memory that a kernel on that stream could not reach.
  Ordering(const std::vector<const Array*>& operands, const std::optional<Stream>& stream, const char* operation);
  /// For a copy, whose operands may be on any devices.
  Ordering(const std::vector<const Array*>& operands, const std::optional<Stream>& stream);
  ~Ordering();
  Ordering(const Ordering&) = delete;
  Ordering& operator=(const Ordering&) = delete;

  [[nodiscard]] const Stream& stream() const { return stream_; }
  /// A new array for a result: in device memory, bound to `stream()`, with `implicit_host_transfer` if an operand has.
  [[nodiscard]] Array allocate(const Layout& layout) const;

 private:
  Stream stream_;
  std::vector<Stream> others_;
  bool implicit_host_transfer_ = false;
};

/// `stream`, else the first bound operand's, else the default stream of `device`. Null operands are skipped.
Stream choose_stream(const std::vector<const Array*>& operands, const std::optional<Stream>& stream, int device);

/// Throws ValueError for device memory that a kernel on `stream` could not reach.
void require_reachable(const std::vector<const Array*>& operands, const Stream& stream, const char* operation);

/// Makes later work in `stream` wait for what `earlier` holds now.
void run_after(const Stream& stream, const Stream& earlier);

}  // namespace simcu::detail
