// Uploads an xtensor expression, downloads a view of it, and works on mapped memory in place.
#include <iostream>
#include <simcu/simcu.hpp>
#include <simcu/xtensor.hpp>

int main() {
  const xt::xarray<float> host = {{1, 2, 3}, {4, 5, 6}};
  const simcu::DeviceArray<float> a = simcu::to_device(host * 10.f);

  const xt::xtensor<float, 2> columns = simcu::to_xtensor<2>(a.transpose());
  std::cout << "last column: " << columns(2, 0) << ' ' << columns(2, 1) << '\n';

  const simcu::DeviceArray<float> mapped({2, 3}, simcu::Memory::Mapped);
  mapped.assign(a);
  auto view = simcu::xtensor_view(mapped);  // Waits for the device; nothing is copied.
  view(1, 2) += 1;
  std::cout << "in place: " << mapped.at(1, 2) << '\n';
}
