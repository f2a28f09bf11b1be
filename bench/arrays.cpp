// Prints the best milliseconds for `a + b` and `sum(a)` on 16M floats, by simcu and by xtensor.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <simcu/simcu.hpp>
#include <xtensor/xnoalias.hpp>
#include <xtensor/xtensor.hpp>

namespace {

template <class Work>
void measure(const char* name, Work work) {
  double best = 1e30;
  for (int repeat = 0; repeat < 9; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::printf("%s %.3f\n", name, best);
}

}  // namespace

int main() {
  constexpr std::size_t kCount = 16 << 20;
  const xt::xtensor<float, 1> x = xt::ones<float>({kCount});
  const xt::xtensor<float, 1> y = 2 * x;
  xt::xtensor<float, 1> z = x;
  const auto a = simcu::full<float>(kCount, 1);
  const auto b = simcu::full<float>(kCount, 2);
  volatile float total = 0;
  measure("simcu_add", [&] {
    const auto c = a + b;
    simcu::synchronize();
  });
  // Into memory that is already there, which is xtensor's best case.
  measure("xtensor_add", [&] { xt::noalias(z) = x + y; });
  measure("simcu_sum", [&] { total = simcu::sum(a); });
  measure("xtensor_sum", [&] { total = xt::sum(z, xt::evaluation_strategy::immediate)(); });
}
