// Random chains of views, assignments and computations, against xtensor on the host.
#include <algorithm>
#include <random>
#include <sstream>

#include "tests/conformance/support.hpp"
#include "tests/interop/model.hpp"

using namespace conformance;
using model::Integers;
using model::Table;
using simcu::Index;
using simcu::Shape;
using simcu::Slice;

namespace {

using Device = simcu::DeviceArray<std::int64_t>;

/// A view, and the place in the whole array at which xtensor puts each of its elements.
struct Tracked {
  Device array;
  Table places;
};

std::int64_t product(const Integers& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

/// Whether some strides lead to `places`.
bool has_strides(const Table& places) {
  std::int64_t block = 1;
  for (auto length = places.shape.rbegin(); length != places.shape.rend(); block *= *length++) {
    for (std::size_t i = 0; i < places.values.size(); ++i) {
      if (i / block % *length == 0) continue;
      if (places.values[i] - places.values[i - block] != places.values[block] - places.values[0]) return false;
    }
  }
  return true;
}

class Trial {
 public:
  explicit Trial(unsigned seed) : random_(seed) {
    history_ << "seed " << seed << ':';
    Integers shape(between(1, 4));
    for (std::int64_t& length : shape) length = between(shape.size() < 3 ? 2 : 1, shape.size() < 3 ? 40 : 6);
    values_ = random_values(product(shape));
    const simcu::Stream stream =
        chance(2) ? simcu::Stream(simcu::StreamKind::NonBlocking) : simcu::Stream::default_stream();
    whole_ = {simcu::to_device(values_, stream).reshape(shape), {shape, counting<std::int64_t>(values_.size())}};
  }

  void check_view() {
    const Tracked view = random_view();
    expect(view.array, read(view), "to_vector");
    expect(view.array.copy(simcu::Order::F), read(view), "copy");
    expect(view.array.astype<float>(), read(view), "astype");
  }

  void check_assignment() {
    const Tracked target = random_view(false);
    const Integers& shape = target.places.shape;
    Table source{{}, random_values(1)};
    if (chance(6)) {
      target.array.fill(source.values[0]);
    } else if (chance(5)) {
      source = {shape, random_values(product(shape))};
      target.array.assign(simcu::host_array(source.values, shape));
    } else {
      const Tracked other = view_that_fits(shape);
      source = read(other);
      target.array.assign(other.array);
    }
    write(target, source, "assign");
  }

  void check_map_and_reduce() {
    const Tracked a = random_view();
    const Tracked b = view_that_fits(a.places.shape);
    const auto subtract = [] __device__(std::int64_t x, std::int64_t y) -> std::int64_t { return x - y; };
    const auto add = [] __device__(std::int64_t x, std::int64_t y) { return x + y; };
    expect(simcu::map(subtract, b.array, a.array), model::combine(model::Operation::Subtract, read(b), read(a)), "map");
    const Integers axes = random_axes(a);
    expect(simcu::reduce(a.array, 0, add, axes), model::fold(model::Fold::Sum, read(a), axes), "reduce");
  }

  void check_operations() {
    using model::Operation;
    const Tracked a = random_view(false);
    const Tracked b = view_that_fits(a.places.shape);
    const Table number{{}, random_values(1)};
    expect(b.array * a.array, model::combine(Operation::Multiply, read(b), read(a)), "*");
    expect(a.array < b.array, model::combine(Operation::Less, read(a), read(b)), "<");
    expect(number.values[0] - a.array, model::combine(Operation::Subtract, number, read(a)), "-");
    expect(simcu::minimum(a.array.astype<float>(), b.array), model::combine(Operation::Minimum, read(a), read(b)),
           "minimum");
    a.array += b.array;
    write(a, model::combine(Operation::Add, read(a), read(b)), "+=");
  }

  void check_reductions() {
    const Tracked a = random_view();
    const Integers axes = random_axes(a);
    const Table table = read(a);
    expect(simcu::sum(a.array, axes), model::fold(model::Fold::Sum, table, axes), "sum");
    expect(simcu::max(a.array, axes), model::fold(model::Fold::Max, table, axes), "max");
    BOOST_REQUIRE_MESSAGE(simcu::sum(a.array) == std::reduce(table.values.begin(), table.values.end()), history_.str());
  }

 private:
  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(random_() % (most - least + 1));
  }
  bool chance(int one_in) { return between(1, one_in) == 1; }

  Integers random_values(std::int64_t count) {
    Integers values(count);
    for (std::int64_t& value : values) value = between(-999, 999);
    return values;
  }

  Integers random_axes(const Tracked& view) {
    Integers axes;
    for (int axis = 0; axis < view.array.ndim(); ++axis) {
      if (chance(2)) axes.push_back(axis);
    }
    history_ << " axes" << Shape(axes);
    return axes;
  }

  /// A key as xtensor gets it, and the same key as a user might spell it.
  struct Key {
    std::vector<Index> plain, spelt;
    void add(const Index& entry) { add(entry, entry); }
    void add(const Index& entry, const Index& spelling) {
      plain.push_back(entry);
      spelt.push_back(spelling);
    }
  };

  std::int64_t spell(std::int64_t position, std::int64_t length) { return chance(2) ? position : position - length; }

  /// Adds a slice of `count` positions.
  void add_slice(Key& key, std::int64_t length, std::int64_t count) {
    const std::int64_t size = between(1, count == 1 ? length + 1 : (length - 1) / (count - 1));
    const std::int64_t step = chance(2) ? size : -size;
    const std::int64_t span = (count - 1) * size;
    const std::int64_t start = between(0, length - 1 - span) + (step < 0 ? span : 0);
    const std::int64_t stop = start + (count - 1) * step + (step < 0 ? -1 : 1) * between(1, size);
    const bool stops_inside = stop >= 0 && stop < length;
    Slice spelling(spell(start, length), {}, step);
    if (start == (step < 0 ? length - 1 : 0) && chance(2)) spelling.start.reset();
    if (stops_inside || chance(2)) spelling.stop = stops_inside ? spell(stop, length) : step * (length + 9);
    key.add(stops_inside ? Slice(start, stop, step) : Slice(start, {}, step), spelling);
    history_ << ' ' << start << ':' << stop << ':' << step;
  }

  static Tracked indexed(const Tracked& view, const Key& key) {
    return {view.array.index(key.spelt), model::index(view.places, key.plain)};
  }

  Tracked random_index(const Tracked& view) {
    const Integers& shape = view.places.shape;
    const std::size_t left_out = chance(3) ? between(0, view.array.ndim()) : SIZE_MAX;
    Key key;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if (chance(8)) key.add(simcu::kNewAxis);
      if (axis == left_out) {
        key.add(simcu::kEllipsis);
      } else if (chance(5)) {
        const std::int64_t position = between(0, shape[axis] - 1);
        key.add(position, spell(position, shape[axis]));
        history_ << ' ' << position;
      } else {
        add_slice(key, shape[axis], between((shape[axis] + 2) / 3, shape[axis]));
      }
    }
    return indexed(view, key);
  }

  Tracked random_transpose(const Tracked& view) {
    Integers axes = counting<std::int64_t>(view.places.shape.size());
    for (std::int64_t i = 1; i < view.array.ndim(); ++i) std::swap(axes[i], axes[between(0, i)]);
    history_ << " transpose" << Shape(axes);
    return {view.array.transpose(axes), model::transpose(view.places, axes)};
  }

  Tracked random_reshape(const Tracked& view) {
    Table places{Integers(between(1, 4), 1), view.places.values};
    for (std::int64_t rest = product(view.places.shape), factor = 2; rest > 1; ++factor) {
      for (; rest % factor == 0; rest /= factor) places.shape[random_() % places.shape.size()] *= factor;
    }
    Integers spelt = places.shape;
    if (chance(2)) spelt[random_() % spelt.size()] = -1;
    history_ << " reshape" << Shape(spelt);
    if (has_strides(places)) return {view.array.reshape(spelt), places};
    CHECK_THROWS(simcu::NotSupported, static_cast<void>(view.array.reshape(spelt)), "requires copying");
    return view;
  }

  Tracked random_broadcast(const Tracked& view) {
    Integers shape = view.places.shape;
    if (shape.size() < 4) shape.insert(shape.begin(), 1);
    for (std::int64_t& length : shape) length = length == 1 ? between(1, 3) : length;
    history_ << " broadcast";
    return {view.array.broadcast_to(shape), model::broadcast(view.places, shape)};
  }

  Tracked random_view(bool may_repeat = true) {
    Tracked view = whole_;
    history_ << "\n  " << view.array.shape();
    for (std::int64_t steps = between(0, 4); steps > 0; --steps) {
      const std::int64_t choice = between(0, may_repeat ? 8 : 7);
      view = choice < 3   ? random_index(view)
             : choice < 5 ? random_transpose(view)
             : choice < 7 ? random_reshape(view)
             : choice < 8 ? Tracked{view.array.squeeze(), model::squeeze(view.places)}
                          : random_broadcast(view);
      history_ << " -> " << view.array.shape();
      BOOST_REQUIRE_MESSAGE(view.array.shape() == view.places.shape, "wrong shape; " << history_.str());
    }
    return view;
  }

  /// Another view of the same memory, which broadcasts to `shape`.
  Tracked view_that_fits(const Integers& shape) {
    const Tracked view = random_view();
    Key key;
    for (std::size_t axis = 0; axis < view.places.shape.size(); ++axis) {
      const std::int64_t length = view.places.shape[axis];
      const std::size_t from_end = view.places.shape.size() - axis;
      if (from_end > shape.size()) {
        key.add(between(0, length - 1));
      } else {
        const std::int64_t wanted = shape[shape.size() - from_end];
        add_slice(key, length, wanted <= length ? wanted : 1);
      }
    }
    return indexed(view, key);
  }

  [[nodiscard]] Table read(const Tracked& view) const {
    Table table = view.places;
    for (std::int64_t& element : table.values) element = values_[element];
    return table;
  }

  /// Follows a write on the device, and checks every element, written or not.
  void write(const Tracked& target, const Table& source, const char* operation) {
    const Integers spread = model::broadcast(source, target.places.shape).values;
    for (std::size_t i = 0; i < spread.size(); ++i) values_[target.places.values[i]] = spread[i];
    expect(whole_.array, read(whole_), operation);
  }

  template <class T>
  void expect(const simcu::DeviceArray<T>& actual, const Table& expected, const char* operation) const {
    const Verdict verdict = actual.shape() == expected.shape ? same(actual.to_vector(), expected.values)
                                                             : failure("the shape is ", actual.shape());
    BOOST_REQUIRE_MESSAGE(verdict, operation << ": " << verdict.message() << "; " << history_.str());
  }

  std::mt19937 random_;
  std::ostringstream history_;
  Integers values_;
  Tracked whole_;
};

void run_trials(void (Trial::*check)()) {
  for (unsigned seed = 0; seed < 400; ++seed) {
    Trial trial(seed);
    for (int round = 0; round < 3; ++round) (trial.*check)();
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(random_chains)

BOOST_AUTO_TEST_CASE(views) { run_trials(&Trial::check_view); }
BOOST_AUTO_TEST_CASE(assignments) { run_trials(&Trial::check_assignment); }
BOOST_AUTO_TEST_CASE(operations) { run_trials(&Trial::check_operations); }
BOOST_AUTO_TEST_CASE(reductions) { run_trials(&Trial::check_reductions); }
BOOST_AUTO_TEST_CASE(map_and_reduce) { run_trials(&Trial::check_map_and_reduce); }

BOOST_AUTO_TEST_SUITE_END()
