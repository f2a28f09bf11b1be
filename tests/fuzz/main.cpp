// usage: simcu_fuzz PARSER RUNS SEED
#include <sanitizer/common_interface_defs.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include "tests/fuzz/mutator.hpp"
#include "tests/fuzz/parsers.hpp"

namespace fuzz {
namespace {

std::string current_input;

void show_input() {
  std::fputs("the input was: ", stderr);
  for (const char c : current_input)
    std::fprintf(stderr, c >= ' ' && c <= '~' ? "%c" : "\\x%02x", static_cast<unsigned char>(c));
  std::fputc('\n', stderr);
}

void exercise(const Parser& parser, std::size_t runs, std::uint64_t seed) {
  for (const std::string& sample : parser.samples) {
    current_input = sample;
    if (!parser.accepts(sample)) throw std::logic_error("a sample was refused");
  }
  Mutator mutator(parser.samples, seed);
  std::size_t accepted = 0;
  for (std::size_t run = 0; run < runs; ++run) {
    current_input = mutator.next();
    if (!parser.accepts(current_input)) continue;
    ++accepted;
    mutator.keep(current_input);
  }
  std::printf("%s: accepted %zu of %zu\n", parser.name.c_str(), accepted, runs);
  if (accepted < runs / 50 || accepted > runs - runs / 50) throw std::logic_error("the inputs are too one-sided");
}

int exercise_in_scratch_folder(const Parser& parser, const char* runs, const char* seed) {
  std::string folder = std::filesystem::temp_directory_path() / "simcu-fuzz-XXXXXX";
  if (!mkdtemp(folder.data()) || chdir(folder.c_str()) != 0) {
    std::perror(folder.c_str());
    return 2;
  }
  __sanitizer_set_death_callback(show_input);
  int status = 0;
  try {
    exercise(parser, std::stoull(runs), std::stoull(seed));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", parser.name.c_str(), error.what());
    show_input();
    status = 1;
  }
  std::filesystem::remove_all(folder);
  return status;
}

}  // namespace
}  // namespace fuzz

int main(int count, char** arguments) {
  for (const fuzz::Parser& parser : fuzz::parsers()) {
    if (count == 4 && parser.name == arguments[1])
      return fuzz::exercise_in_scratch_folder(parser, arguments[2], arguments[3]);
  }
  std::fputs("usage: simcu_fuzz options|signature|suppressions|ptx|settings RUNS SEED\n", stderr);
  return 2;
}
