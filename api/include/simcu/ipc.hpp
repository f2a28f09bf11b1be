#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <simcu/host_bytes.hpp>
#include <vector>

namespace simcu {

/// Names a buffer's bytes to other processes on this machine, for as long as its exporter keeps the buffer.
/// `Buffer::export_for_ipc` makes one, and `Context::open_ipc_buffer` takes it.
class IpcMemHandle {
 public:
  [[nodiscard]] std::vector<std::uint8_t> serialize() const;
  /// Throws ValueError for anything but what `serialize` gave.
  static IpcMemHandle parse(HostBytes bytes);

  /// Of the buffer.
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  friend class Buffer;
  friend class Context;
  IpcMemHandle() = default;

  /// Calls `visit` with each member, in the order in which they are serialised.
  template <class Self, class Visit>
  static void for_each_member(Self& handle, Visit visit);

  std::array<char, 8> backend_{};
  std::uint64_t exporter_ = 0;
  std::uint64_t offset_ = 0;  ///< Into the allocation.
  std::uint64_t size_ = 0;
  std::uint8_t read_only_ = 0;
  std::array<char, 64> key_{};
};

}  // namespace simcu
