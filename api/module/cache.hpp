// Compiled modules on disk. It takes no locks: files appear by renaming, and whatever is read is verified.
#pragma once

#include <cstdint>

#include "api/module/files.hpp"

namespace simcu::detail {

/// One module's place in the cache. Trouble with the disk is a miss, never an error.
class CacheEntry {
 public:
  /// `key` holds all that decides the result, but for the files that the compiler reads.
  /// A header that appears in one of `include_folders` may hide one of those.
  CacheEntry(const std::string& key, std::vector<fs::path> include_folders);

  /// Where the module's sources are kept, for findings and debuggers.
  [[nodiscard]] const fs::path& folder() const { return folder_; }

  /// The stored library, if it is whole and its inputs have not changed.
  [[nodiscard]] std::optional<std::string> load() const;
  /// Then evicts the least recently used entries that are over the bound.
  void store(const std::string& library, const std::vector<std::string>& inputs) const;
  void keep_source(const std::string& name, const std::string& text) const;

 private:
  [[nodiscard]] std::string state_of(const std::vector<std::string>& inputs) const;
  [[nodiscard]] bool make_folder() const;
  void evict() const;

  fs::path root_;
  std::uintmax_t bound_;
  std::string heading_;
  fs::path folder_;
  std::vector<fs::path> include_folders_;
};

}  // namespace simcu::detail
