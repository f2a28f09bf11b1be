// What xtensor makes of each array operation. The types are plain, so that only model.cpp compiles xtensor.
#pragma once

#include <cstdint>
#include <simcu/index.hpp>
#include <vector>

namespace model {

using Integers = std::vector<std::int64_t>;

struct Table {
  Integers shape;
  Integers values;  ///< Row-major.
};

enum class Operation : char { Add, Subtract, Multiply, Minimum, Less };
enum class Fold : char { Sum, Max };

/// Positions and bounds are not negative, and each range has a start and is not empty.
Table index(const Table& table, const std::vector<simcu::Index>& key);
Table transpose(const Table& table, const Integers& axes);
Table squeeze(const Table& table);
Table broadcast(const Table& table, const Integers& shape);
Table combine(Operation operation, const Table& a, const Table& b);
/// `axes` ascend.
Table fold(Fold kind, const Table& table, const Integers& axes);

}  // namespace model
