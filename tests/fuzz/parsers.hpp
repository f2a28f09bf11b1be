#pragma once

#include <string>
#include <vector>

namespace fuzz {

struct Parser {
  std::string name;
  std::vector<std::string> samples;  ///< All valid.
  /// Returns whether the input is accepted. Throws for a result that makes no sense, or an error of the wrong type.
  /// It may write files in the working folder.
  bool (*accepts)(const std::string& input);
};

std::vector<Parser> parsers();

}  // namespace fuzz
