#include "tests/interop/model.hpp"

#include <simcu/xtensor.hpp>

namespace model {
namespace {

using Host = xt::xarray<std::int64_t>;

std::vector<std::size_t> sizes(const Integers& values) { return {values.begin(), values.end()}; }

Host host_of(const Table& table) {
  Host host = Host::from_shape(sizes(table.shape));
  std::copy(table.values.begin(), table.values.end(), host.data());
  return host;
}

template <class Expression>
Table table_of(const Expression& expression) {
  return {Integers(expression.shape().begin(), expression.shape().end()),
          Integers(expression.begin(), expression.end())};
}

}  // namespace

Table index(const Table& table, const std::vector<simcu::Index>& key) {
  using Kind = simcu::Index::Kind;
  xt::xstrided_slice_vector slices;
  for (const simcu::Index& entry : key) {
    const simcu::Slice& range = entry.range;
    if (entry.kind == Kind::Position) {
      slices.emplace_back(entry.position);
    } else if (entry.kind == Kind::NewAxis) {
      slices.emplace_back(xt::newaxis());
    } else if (entry.kind == Kind::Ellipsis) {
      slices.emplace_back(xt::ellipsis());
    } else if (range.stop) {
      slices.emplace_back(xt::range(*range.start, *range.stop, range.step));
    } else {
      slices.emplace_back(xt::range(*range.start, xt::placeholders::_, range.step));
    }
  }
  const Host host = host_of(table);
  return table_of(xt::strided_view(host, slices));
}

Table transpose(const Table& table, const Integers& axes) {
  const Host host = host_of(table);
  return table_of(xt::transpose(host, sizes(axes)));
}

Table squeeze(const Table& table) {
  const Host host = host_of(table);
  return table_of(xt::squeeze(host));
}

Table broadcast(const Table& table, const Integers& shape) {
  const Host host = host_of(table);
  return table_of(xt::broadcast(host, sizes(shape)));
}

Table combine(Operation operation, const Table& a, const Table& b) {
  const auto apply = [operation](std::int64_t x, std::int64_t y) {
    const std::int64_t results[] = {x + y, x - y, x * y, std::min(x, y), x < y};
    return results[static_cast<std::size_t>(operation)];
  };
  const Host left = host_of(a);
  const Host right = host_of(b);
  return table_of(xt::make_lambda_xfunction(decltype(apply)(apply), left, right));
}

Table fold(Fold kind, const Table& table, const Integers& axes) {
  const Host host = host_of(table);
  return kind == Fold::Sum ? table_of(xt::sum(host, sizes(axes))) : table_of(xt::amax(host, sizes(axes)));
}

}  // namespace model
