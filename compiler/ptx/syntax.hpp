// The statements of an inline PTX string, as Clang leaves it: operands are $0, $1 and so on.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace simcu::compiler::ptx {

/// Says what is wrong or unsupported, without saying where.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Operand {
  enum class Kind : char {
    Name,
    Integer,
    Real,     ///< `bits` are a double's.
    Address,  ///< `[name + parts]`, or `[bits]`.
    Vector,   ///< `{a, b}`
    Pair,     ///< `a|b`
  };
  Kind kind = Kind::Name;
  std::string name;
  std::uint64_t bits = 0;
  bool negated = false;
  std::vector<Operand> parts;
};

struct Statement {
  enum class Kind : char { Instruction, Declaration, Label, Open, Close };
  Kind kind = Kind::Instruction;
  std::string name;                    ///< The opcode, the declared type or the label.
  std::vector<std::string> modifiers;  ///< Without their dots.
  std::vector<Operand> operands;       ///< Or the declared names.
  Operand guard;                       ///< With no name if there is none.
  std::string text;
};

std::vector<Statement> parse(std::string_view text);

}  // namespace simcu::compiler::ptx
