#include "sim/reports/library_idioms.hpp"

namespace simcu::sim {

namespace {

/// Whether `header` made the access itself or through other library code, and not through a functor of the user's.
bool is_made_by(const Mention& access, const char* header, const char* function = "") {
  for (const SourceLocation& frame : access.stack) {
    if (frame.file.find(header) != std::string::npos && frame.function.rfind(function, 0) == 0) return true;
    if (!is_library_header(frame.file)) return false;
  }
  return false;
}

}  // namespace

bool reads_past_merged_keys(const Mention& read) {
  return is_made_by(read, "cub/block/block_merge_sort.cuh", "SerialMerge") ||
         is_made_by(read, "thrust/system/cuda/detail/set_operations.h");
}

bool copies_by_words(const Mention& read) { return is_made_by(read, "cub/thread/thread_load.cuh"); }

bool selects_in_place(const Mention& access) {
  return is_made_by(access, "cub/agent/agent_select_if.cuh") ||
         is_made_by(access, "cub/agent/agent_unique_by_key.cuh") ||
         is_made_by(access, "thrust/system/cuda/detail/unique.h");
}

}  // namespace simcu::sim
