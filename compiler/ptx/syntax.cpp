#include "compiler/ptx/syntax.hpp"

#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace simcu::compiler::ptx {
namespace {

constexpr std::uint64_t kMostRegisters = 4096;

template <class To, class From>
To same_bits(From value) {
  To result;
  std::memcpy(&result, &value, sizeof result);
  return result;
}

class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  std::vector<Statement> statements() {
    std::vector<Statement> all;
    int depth = 0;
    while (skip_space(), !rest_.empty()) {
      if (accept(';')) continue;
      const std::string_view from = rest_;
      Statement& statement = all.emplace_back(next());
      statement.text = from.substr(0, from.size() - rest_.size());
      depth += statement.kind == Statement::Kind::Open ? 1 : statement.kind == Statement::Kind::Close ? -1 : 0;
      if (depth < 0) break;
    }
    if (depth != 0) throw Refusal("its braces do not match");
    return all;
  }

 private:
  void skip_space() {
    for (;;) {
      const std::string_view start = rest_.substr(0, 2);
      if (start == "//" || start == "/*") {
        const std::string_view closer = start == "//" ? "\n" : "*/";
        const std::size_t end = rest_.find(closer, 2);
        rest_.remove_prefix(end == std::string_view::npos ? rest_.size() : end + closer.size());
      } else if (!start.empty() && std::isspace(static_cast<unsigned char>(start[0]))) {
        rest_.remove_prefix(1);
      } else {
        return;
      }
    }
  }

  bool accept(char wanted) {
    skip_space();
    if (rest_.empty() || rest_[0] != wanted) return false;
    rest_.remove_prefix(1);
    return true;
  }

  [[noreturn]] void fail() const { throw Refusal("cannot read it at '" + std::string(rest_.substr(0, 24)) + "'"); }
  void expect(char wanted) {
    if (!accept(wanted)) fail();
  }

  std::string word() {
    skip_space();
    std::string text;
    while (!rest_.empty()) {
      std::size_t length = 1;
      if (rest_.substr(0, 2) == "${") {
        length = rest_.find('}') + 1;
        if (length == 0) fail();
        text += '$' + std::string(rest_.substr(2, rest_.find_first_of(":}") - 2));
      } else if (rest_.substr(0, 2) == "::") {
        text += rest_.substr(0, length = 2);
      } else if (std::isalnum(static_cast<unsigned char>(rest_[0])) ||
                 std::string_view("_$%.").find(rest_[0]) != std::string_view::npos) {
        text += rest_[0];
      } else {
        break;
      }
      rest_.remove_prefix(length);
    }
    if (text.empty()) fail();
    return text;
  }

  Operand number(std::string text, bool negative) {
    const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : '\0';
    Operand operand;
    operand.kind = Operand::Kind::Real;
    char* end = nullptr;
    double real = 0;
    errno = 0;
    if (prefix == 'f') {
      real = same_bits<float>(static_cast<std::uint32_t>(std::strtoull(text.c_str() + 2, &end, 16)));
    } else if (prefix == 'd') {
      real = same_bits<double>(std::strtoull(text.c_str() + 2, &end, 16));
    } else if (prefix != 'x' && text.find_first_of(".eE") != std::string::npos) {
      if ((text.back() | ' ') == 'e') text += accept('-') ? '-' + word() : (expect('+'), word());
      real = std::strtod(text.c_str(), &end);
    } else {
      operand.kind = Operand::Kind::Integer;
      if (text.back() == 'U') text.pop_back();
      operand.bits = prefix == 'b' ? std::strtoull(text.c_str() + 2, &end, 2) : std::strtoull(text.c_str(), &end, 0);
      if (errno == ERANGE) throw Refusal("'" + text + "' does not fit in 64 bits");
      if (negative) operand.bits = -operand.bits;
    }
    if (*end != '\0') throw Refusal("'" + text + "' is not a number");
    if (operand.kind == Operand::Kind::Real) operand.bits = same_bits<std::uint64_t>(negative ? -real : real);
    return operand;
  }

  Operand scalar() {
    const bool negative = accept('-');
    Operand operand;
    operand.negated = accept('!');
    operand.name = word();
    if (std::isdigit(static_cast<unsigned char>(operand.name[0]))) return number(operand.name, negative);
    if (negative) fail();
    return operand;
  }

  Operand register_name() {
    const std::string_view from = rest_;
    Operand name = scalar();
    if (name.kind == Operand::Kind::Name) return name;
    rest_ = from;
    fail();
  }

  Operand operand() {
    Operand made;
    if (accept('[')) {
      made = scalar();
      made.kind = Operand::Kind::Address;
      while (accept('+')) made.parts.push_back(scalar());
      expect(']');
    } else if (accept('{')) {
      made.kind = Operand::Kind::Vector;
      do made.parts.push_back(scalar());
      while (accept(','));
      expect('}');
    } else if (made = scalar(); accept('|')) {
      made = {Operand::Kind::Pair, "", 0, false, {made, scalar()}};
    }
    return made;
  }

  void declaration(Statement& statement, const std::string& first_word) {
    statement.kind = Statement::Kind::Declaration;
    statement.name = (first_word == ".reg" ? word() : first_word.substr(4)).substr(1);
    do {
      const Operand name = register_name();
      if (!accept('<')) {
        statement.operands.push_back(name);
        continue;
      }
      const std::uint64_t count = scalar().bits;
      if (count > kMostRegisters)
        throw Refusal("it declares more than " + std::to_string(kMostRegisters) + " registers");
      for (std::uint64_t i = 0; i < count; ++i) statement.operands.emplace_back(name).name += std::to_string(i);
      expect('>');
    } while (accept(','));
  }

  Statement next() {
    Statement statement;
    for (const auto& [brace, kind] : {std::pair{'{', Statement::Kind::Open}, {'}', Statement::Kind::Close}}) {
      statement.kind = kind;
      if (accept(brace)) return statement;
    }
    if (accept('@')) statement.guard = register_name();
    statement.name = word();
    statement.kind = Statement::Kind::Label;
    const bool is_label = accept(':');
    const bool declares = statement.name == ".reg" || statement.name.rfind(".reg.", 0) == 0;
    if ((is_label || declares) && !statement.guard.name.empty()) throw Refusal("only an instruction can have a guard");
    if (is_label) return statement;
    if (declares) {
      declaration(statement, std::string(statement.name));
      return statement;
    }
    statement.kind = Statement::Kind::Instruction;
    for (std::size_t dot = 0; (dot = statement.name.rfind('.')) != std::string::npos && dot > 0;
         statement.name.resize(dot))
      statement.modifiers.insert(statement.modifiers.begin(), statement.name.substr(dot + 1));
    if (skip_space(), rest_.empty() || rest_[0] == ';') return statement;
    do statement.operands.push_back(operand());
    while (accept(','));
    if (skip_space(), !rest_.empty() && rest_[0] != ';') fail();
    return statement;
  }

  std::string_view rest_;
};

}  // namespace

std::vector<Statement> parse(std::string_view text) { return Reader(text).statements(); }

}  // namespace simcu::compiler::ptx
