#include "api/module/scan.hpp"

#include <algorithm>
#include <vector>

namespace simcu::detail {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_part(char c) { return c == '_' || is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// Words and punctuation, without comments, literals and directives.
class Tokens {
 public:
  explicit Tokens(std::string_view source) : rest_(source) {}

  /// Empty at the end.
  std::string_view next() {
    while (!rest_.empty()) {
      const char first = rest_[0];
      if (at("/*")) {
        take(std::min(rest_.find("*/", 2), rest_.size()) + 2);
      } else if (at("//") || first == '#') {
        skip_to('\n');
      } else if (first == '"' || first == '\'') {
        skip_to(first);
      } else if (is_word_part(first)) {
        std::size_t end = 1;
        while (end < rest_.size() && (is_word_part(rest_[end]) || (is_digit(first) && rest_[end] == '\''))) ++end;
        return take(end);
      } else if (const std::string_view mark = take(at("::") ? 2 : 1); first > ' ') {
        return mark;
      }
    }
    return {};
  }

 private:
  [[nodiscard]] bool at(std::string_view text) const { return rest_.substr(0, text.size()) == text; }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip_to(char closer) {
    std::size_t end = 1;
    while (end < rest_.size() && rest_[end] != closer && rest_[end] != '\n') end += rest_[end] == '\\' ? 2 : 1;
    take(end + 1);
  }

  std::string_view rest_;
};

using Declaration = std::vector<std::string_view>;

bool has(const Declaration& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// The name before the first parenthesis that is not an attribute's.
std::string declared_name(const Declaration& words) {
  int depth = 0;
  const auto start = std::find(words.begin(), words.end(), "__global__");
  for (auto at = start + 1; at != words.end(); ++at) {
    if (*at == "(" && depth == 0 && is_identifier(at[-1]) && at[-1].substr(0, 2) != "__") {
      std::string name(*--at);
      for (; at - start > 2 && at[-1] == "::"; at -= 2) name.insert(0, std::string(at[-2]) + "::");
      return name;
    }
    depth += (*at == "(") - (*at == ")");
  }
  return {};
}

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::all_of(text.begin(), text.end(), is_word_part);
}

std::map<std::string, KernelForm> scan_kernels(std::string_view source) {
  constexpr std::size_t kLongestScope = 1024;
  std::map<std::string, KernelForm> kernels;
  std::string scope;
  std::vector<std::size_t> outer_scopes;
  Declaration words;
  Tokens tokens(source);
  for (std::string_view token = tokens.next(); !token.empty() && scope.size() < kLongestScope; token = tokens.next()) {
    if (token == "{") {
      outer_scopes.push_back(scope.size());
      if (const auto keyword = std::find(words.begin(), words.end(), "namespace"); keyword != words.end()) {
        for (auto part = keyword + 1; part != words.end(); ++part) scope += *part;
        if (keyword + 1 != words.end()) scope += "::";
      } else if (const std::string name = has(words, "__global__") ? declared_name(words) : ""; !name.empty()) {
        const auto [entry, is_new] =
            kernels.emplace(scope + name, has(words, "template") ? KernelForm::Template : KernelForm::Plain);
        if (!is_new) entry->second = KernelForm::Overloaded;
      }
    } else if (token == "}" && !outer_scopes.empty()) {
      scope.resize(outer_scopes.back());
      outer_scopes.pop_back();
    } else if (token != ";") {
      words.push_back(token);
      continue;
    }
    words.clear();
  }
  return kernels;
}

}  // namespace simcu::detail
