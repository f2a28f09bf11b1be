// It holds no kernel: it is here so that simcu-nvcc compiles xtensor. model.cpp does that with the host compiler.
#include <complex>
#if __has_include(<xtensor/xview.hpp>)
#include <xtensor/xcomplex.hpp>
#include <xtensor/xview.hpp>
#else
#include <xtensor/misc/xcomplex.hpp>
#include <xtensor/views/xview.hpp>
#endif

#include <simcu/xtensor.hpp>

#include "tests/conformance/support.hpp"

using namespace conformance;
using simcu::DeviceArray;
using simcu::Memory;
using simcu::Shape;
using simcu::Slice;

namespace {

constexpr auto kColumnMajor = xt::layout_type::column_major;

struct Table {
  xt::xarray<int> host = {{0, 1, 2}, {3, 4, 5}};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(xtensor, Table)

BOOST_AUTO_TEST_CASE(containers_views_and_expressions_upload) {
  BOOST_CHECK_EQUAL(simcu::to_device(host).shape(), (Shape{2, 3}));
  CHECK_SAME(simcu::to_device(host).to_vector(), counting(6));
  CHECK_SAME(simcu::to_device(xt::view(host, 1, xt::range(2, xt::placeholders::_, -2))).to_vector(), {5, 3});
  CHECK_SAME(simcu::to_device(host > 3).to_vector(), {false, false, false, false, true, true});
  BOOST_CHECK_EQUAL(simcu::to_device(xt::xarray<int>(7)).item(), 7);
  BOOST_CHECK_EQUAL(simcu::to_device(xt::xarray<int>::from_shape({0, 2})).shape(), (Shape{0, 2}));

  const simcu::Stream stream;
  const auto columns = simcu::to_device(xt::transpose(host), stream);
  BOOST_CHECK(columns.is_f_contiguous() && columns.stream() == stream);
  CHECK_SAME(columns.to_vector(), {0, 3, 1, 4, 2, 5});
}

BOOST_AUTO_TEST_CASE(views_whose_strides_are_not_those_of_memory_upload) {
  const xt::xarray<int, kColumnMajor> columns = {{0, 1, 2}, {3, 4, 5}};
  CHECK_SAME(simcu::to_device(xt::flatten(columns)).to_vector(), counting(6));
  CHECK_SAME(simcu::to_device(xt::reshape_view(columns, {3, 2})).to_vector(), counting(6));
  xt::xarray<std::complex<float>> numbers = {std::complex<float>(1, 2), std::complex<float>(3, 4)};
  CHECK_SAME(simcu::to_device(xt::imag(numbers)).to_vector(), {2, 4});
}

BOOST_AUTO_TEST_CASE(arrays_download_in_either_layout) {
  const auto array = simcu::to_device(host);
  BOOST_CHECK(simcu::to_xarray(array) == host);
  const auto columns = simcu::to_xtensor<2, kColumnMajor>(array);
  CHECK_SAME(columns.shape(), std::vector<std::size_t>{2, 3});
  CHECK_SAME(columns.storage(), {0, 3, 1, 4, 2, 5});
  BOOST_CHECK_EQUAL(simcu::to_xarray(array(1, 1))(), 4);
  CHECK_THROWS(simcu::TypeError, simcu::to_xtensor<2>(array[0]), "to_xtensor", "(3)", "rank 2");
}

BOOST_AUTO_TEST_CASE(host_array_reads_and_writes_in_place) {
  const auto array = simcu::to_device(counting(3, 10));
  array.copy_to_host(simcu::host_array(xt::view(host, 1)));
  CHECK_SAME(host.storage(), {0, 1, 2, 10, 11, 12});
  array.copy_to_device(simcu::host_array(xt::view(host, 0)));
  CHECK_SAME(array.to_vector(), {0, 1, 2});
  BOOST_CHECK(simcu::host_array(std::as_const(host)).is_read_only());
  BOOST_CHECK(simcu::host_array(host > 3).is_read_only());
}

BOOST_AUTO_TEST_CASE(a_view_waits_and_shares_mapped_and_managed_memory) {
  for (const Memory memory : {Memory::Mapped, Memory::Managed}) {
    const DeviceArray<int> array({2, 3}, memory, simcu::Stream());
    array.copy_to_device(simcu::to_device(host), array.stream());
    auto corners = simcu::xtensor_view(array(Slice({}, {}, -1), Slice({}, {}, 2)));
    BOOST_CHECK_EQUAL(corners(0, 1), 5);
    corners = xt::xarray<int>{10, 20};
    corners(0, 0) = 30;
    CHECK_SAME(array.to_vector(), {10, 1, 20, 30, 4, 20});
    const xt::xarray<int> row = simcu::const_xtensor_view(array[1]);
    CHECK_SAME(row.storage(), {30, 4, 20});
  }
}

BOOST_AUTO_TEST_CASE(a_view_keeps_its_memory) {
  auto view = simcu::xtensor_view(DeviceArray<int>({2, 3}, Memory::Mapped));
  view = host;
  BOOST_CHECK_EQUAL(view(1, 2), 5);
}

BOOST_AUTO_TEST_CASE(what_the_host_cannot_use_in_place_is_not_viewed) {
  CHECK_THROWS(simcu::ValueError, simcu::xtensor_view(DeviceArray<int>({2})), "xtensor_view", "device memory");
  const DeviceArray<int> mapped({4}, Memory::Mapped);
  CHECK_THROWS(simcu::ValueError, simcu::xtensor_view(mapped.as_read_only()), "read-only");
  BOOST_CHECK_EQUAL(simcu::const_xtensor_view(mapped.as_read_only()).size(), 4);
  const DeviceArray<int> uneven(mapped.as_strided({mapped.dtype(), 2, Shape(6)}));
  CHECK_THROWS(simcu::ValueError, simcu::xtensor_view(uneven), "strides (6)");
  CHECK_THROWS(simcu::ValueError, simcu::xtensor_view(mapped.view<char>()(Slice(1, 5)).view<int>()), "misaligned");
}

BOOST_AUTO_TEST_SUITE_END()
