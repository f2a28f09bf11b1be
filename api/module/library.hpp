#pragma once

#include <simcu/detail/kernel_table.hpp>
#include <string>

namespace simcu::detail {

/// The `extern "C"` function of a compiled module that returns its KernelEntry array.
inline constexpr const char* kTableFunction = "simcu_kernel_table";

/// A compiled module, loaded from memory: the cache may change meanwhile, and each load has its own device variables.
class Library {
 public:
  explicit Library(const std::string& bytes);
  ~Library();
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

  [[nodiscard]] const KernelEntry* kernels() const { return kernels_; }

 private:
  int descriptor_;
  std::string path_;
  void* handle_ = nullptr;
  const KernelEntry* kernels_ = nullptr;
};

}  // namespace simcu::detail
