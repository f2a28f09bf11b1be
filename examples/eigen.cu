// Moves a cloud of Eigen points in a kernel, and finds its centre with reduce.
#include <iostream>
#include <simcu/eigen.hpp>
#include <simcu/simcu.hpp>

using Eigen::Matrix3f;
using Eigen::Vector3f;

__global__ void move_points(simcu::View<Vector3f, 1> points, Matrix3f rotation, Vector3f shift) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < points.size()) points(i) = rotation * points(i) + shift;
}

int main() {
  const std::vector<Vector3f> cloud = {{1, 0, 0}, {3, 0, 0}, {2, 3, 0}};
  const simcu::DeviceArray<Vector3f> points = simcu::to_device(cloud);
  const Matrix3f quarter_turn{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}};
  simcu::launch(move_points, {1, 32}, points, quarter_turn, Vector3f(0, 0, 5));

  const Vector3f sum = simcu::reduce(points, Vector3f::Zero(),
                                     [] __device__(const Vector3f& a, const Vector3f& b) -> Vector3f { return a + b; });
  const Vector3f centre = sum / 3;
  std::cout << "centre: " << centre.x() << ' ' << centre.y() << ' ' << centre.z() << '\n';

  const Eigen::MatrixXf rows = simcu::to_eigen(points.view<float>().reshape({-1, 3}));
  std::cout << "largest y: " << rows.col(1).maxCoeff() << '\n';
}
