#pragma once

namespace simcu::sim {

class Grid;

/// While it lives, a launch shows its progress on a terminal if it takes seconds, and Ctrl-C names it.
class Activity {
 public:
  explicit Activity(const Grid& grid);
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity();

 private:
  const Grid& grid_;
};

}  // namespace simcu::sim
