// Each device's primary context. NVIDIA's runtime uses the same one, so memory and streams can be shared with it.
#pragma once

#include <mutex>
#include <vector>

#include "cuda_backend/driver.hpp"

namespace simcu::cuda {

class Contexts {
 public:
  /// Makes a context current on this thread, and then puts back whichever another library had left there.
  class [[nodiscard]] Scope {
   public:
    Scope(const Driver& driver, Context context);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    const Driver& driver_;
  };

  /// Throws BackendUnavailable if there is no device.
  explicit Contexts(const Driver& driver);

  [[nodiscard]] int count() const { return static_cast<int>(devices_.size()); }
  /// The driver's name for the device.
  [[nodiscard]] int handle(int device) const { return devices_.at(static_cast<std::size_t>(device)).handle; }
  /// A context takes time and device memory, so each is made at its first use.
  Context of(int device);
  Scope enter(int device) { return {driver_, of(device)}; }
  /// The devices that have a context.
  [[nodiscard]] std::vector<int> in_use() const;
  void reset(int device);

 private:
  struct Device {
    int handle = 0;
    Context context = nullptr;
  };

  const Driver& driver_;
  mutable std::mutex mutex_;
  std::vector<Device> devices_;
};

}  // namespace simcu::cuda
