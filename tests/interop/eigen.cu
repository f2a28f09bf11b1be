#include <Eigen/Geometry>
#include <simcu/eigen.hpp>

#include "tests/conformance/support.hpp"

using namespace conformance;
using simcu::DeviceArray;
using simcu::Memory;
using simcu::Shape;
using simcu::Slice;

static_assert(simcu::IsBitwiseCopyable<Eigen::Array33d>::value);
static_assert(simcu::IsBitwiseCopyable<Eigen::Affine3f>::value);
static_assert(!simcu::IsBitwiseCopyable<Eigen::VectorXf>::value);
static_assert(!simcu::IsBitwiseCopyable<Eigen::AlignedBoxXd>::value);

namespace {

struct Table {
  Eigen::MatrixXi host{{0, 1, 2}, {3, 4, 5}};
};

__global__ void turn_and_normalise(simcu::View<Eigen::Vector3f, 1> points, Eigen::Quaternionf turn) {
  points(threadIdx.x) = (turn * points(threadIdx.x)).normalized();
}

__global__ void square(Eigen::Matrix2d* matrices) {
  Eigen::Matrix2d& matrix = matrices[threadIdx.x];
  matrix = matrix * matrix;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(eigen, Table)

BOOST_AUTO_TEST_CASE(matrices_blocks_and_expressions_upload) {
  const simcu::Stream stream;
  const auto array = simcu::to_device(host, stream);
  BOOST_CHECK_EQUAL(array.shape(), (Shape{2, 3}));
  BOOST_CHECK(array.is_f_contiguous() && array.stream() == stream);
  CHECK_SAME(array.to_vector(), counting(6));
  CHECK_SAME(simcu::to_device(host.transpose().bottomRows(2)).to_vector(), {1, 4, 2, 5});
  BOOST_CHECK_EQUAL(simcu::to_device(host.row(1)).shape(), Shape(3));
  CHECK_SAME(simcu::to_device(host.row(1)).to_vector(), {3, 4, 5});
  CHECK_SAME(simcu::to_device(host.diagonal()).to_vector(), {0, 4});
  CHECK_SAME(simcu::to_device(host.array() + 1).to_vector(), counting(6, 1));
  CHECK_SAME(simcu::to_device(host.col(1).asDiagonal()).to_vector(), {1, 0, 0, 4});
  BOOST_CHECK_EQUAL(simcu::to_device(Eigen::MatrixXi(0, 2)).shape(), (Shape{0, 2}));
}

BOOST_AUTO_TEST_CASE(arrays_download_into_any_matrix_type_that_fits) {
  const auto array = simcu::to_device(counting(6)).reshape({2, 3});
  BOOST_CHECK(simcu::to_eigen(array) == host);
  BOOST_CHECK((simcu::to_eigen<Eigen::Matrix<int, 2, 3, Eigen::RowMajor>>(array) == host));
  BOOST_CHECK_EQUAL(simcu::to_eigen(array[1]).rows(), 3);
  BOOST_CHECK_EQUAL(simcu::to_eigen<Eigen::RowVectorXi>(array[1])(2), 5);
  CHECK_THROWS(simcu::ValueError, simcu::to_eigen<Eigen::Matrix2i>(array), "to_eigen", "(2, 3)", "2 column");
  CHECK_THROWS(simcu::ValueError, simcu::to_eigen(array(0, 0)), "to_eigen", "1 or 2 axes");
  using Small = Eigen::Matrix<int, Eigen::Dynamic, 1, 0, 2, 1>;
  CHECK_THROWS(simcu::ValueError, simcu::to_eigen<Small>(array[0]), "at most 2 row");
}

BOOST_AUTO_TEST_CASE(host_array_writes_in_place) {
  simcu::to_device(counting(2, 10)).copy_to_host(simcu::host_array(host.col(1)));
  BOOST_CHECK(host == (Eigen::MatrixXi{{0, 10, 2}, {3, 11, 5}}));
  BOOST_CHECK(simcu::host_array(std::as_const(host)).is_read_only());
}

BOOST_AUTO_TEST_CASE(a_view_waits_and_shares_mapped_memory) {
  const DeviceArray<int> array({2, 3}, Memory::Mapped, simcu::Stream());
  array.copy_to_device(simcu::to_device(counting(6)).reshape({2, 3}), array.stream());
  auto corners = simcu::eigen_view(array(Slice({}, {}, -1), Slice({}, {}, 2)));
  corners.row(0) *= 10;
  CHECK_SAME(array.to_vector(), {0, 1, 2, 30, 4, 50});
  BOOST_CHECK_EQUAL(simcu::const_eigen_view(array[1].broadcast_to({2, 3})).sum(), 168);
  CHECK_THROWS(simcu::ValueError, simcu::eigen_view(array.as_read_only()), "eigen_view", "read-only");
  CHECK_THROWS(simcu::ValueError, simcu::eigen_view(DeviceArray<int>({2})), "eigen_view", "device memory");
}

BOOST_AUTO_TEST_CASE(fixed_size_types_are_elements_and_arguments) {
  const auto points = simcu::to_device(std::vector<Eigen::Vector3f>{{3, 4, 0}, {0, 0, 2}});
  simcu::launch(turn_and_normalise, {1, 2}, points, Eigen::Quaternionf(0, 0, 0, 1));
  CHECK_SAME(points.view<float>().to_vector(), {-0.6f, -0.8f, 0, 0, 0, 1});

  const auto matrices = simcu::full(2, Eigen::Matrix2d{{1, 2}, {3, 4}});
  simcu::launch(square, {1, 2}, matrices);
  BOOST_CHECK(matrices.at(1) == (Eigen::Matrix2d{{7, 10}, {15, 22}}));
}

BOOST_AUTO_TEST_CASE(map_and_reduce_take_fixed_size_types) {
  using Eigen::Vector4f;
  const auto points =
      simcu::map([] __device__(int i) -> Vector4f { return Eigen::Vector4i(i, 1, 0, -i).cast<float>(); },
                 simcu::to_device(counting(100)));
  const Vector4f sum =
      simcu::reduce(points, Vector4f::Zero(), [] __device__(const Vector4f& a, const Vector4f& b) { return a + b; });
  BOOST_CHECK(sum == Vector4f(4950, 100, 0, -4950));
}

BOOST_AUTO_TEST_SUITE_END()
