// The JSON that the simulator writes. One file includes the JSON library, which is slow to compile.
#pragma once

#include <string>
#include <vector>

#include "sim/reports/report.hpp"

namespace simcu::sim {

/// `text` as a JSON string, with its quotes. Bytes that are not UTF-8 are replaced.
std::string json_string(const std::string& text);

struct CountedReport {
  Report report;
  std::size_t count = 1;
};

/// A SARIF 2.1.0 log.
std::string sarif_log(const std::vector<const CountedReport*>& reports);

}  // namespace simcu::sim
