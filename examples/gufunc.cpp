// A generalised ufunc with three outputs of different types. Its body runs once for each row.
#include <simcu/simcu.hpp>

const char* const kBody = R"(
  total = 0;
  peak = 0;
  for (int i = 0; i < n; ++i) {
    scaled(i) = v(i) * k;
    total += v(i);
    if (v(i) > v(peak)) peak = i;
  })";

int main() {
  simcu::GufuncOptions options;
  options.types = {simcu::DType::of<int>(), simcu::DType::of<float>()};
  const simcu::Gufunc stats =
      simcu::guvectorize("T v, T k -> T scaled, float64 total, int32 peak", "(n),()->(n),(),()", kBody, options);

  const auto matrix = simcu::to_device(std::vector<float>{1, 2, 3, 6, 5, 4}).reshape({2, 3});
  const std::vector<simcu::Argument> results = stats(matrix, 2);

  const std::vector<double> totals = results[1].to_vector<double>();
  const std::vector<int> peaks = results[2].to_vector<int>();
  for (std::size_t row = 0; row < totals.size(); ++row) {
    std::cout << "row " << row << ": total " << totals[row] << ", peak at " << peaks[row] << '\n';
  }
  std::cout << "scaled:";
  for (const float value : results[0].to_vector<float>()) std::cout << ' ' << value;
  std::cout << '\n';
}
