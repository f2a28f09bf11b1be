"""Seeded property tests of indexing, broadcasting and promotion."""

import operator

import numpy as np
import simcu
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as nps
from support import NUMERIC, ramp, same

SHAPES = nps.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=4)
DTYPES = st.sampled_from(NUMERIC)
NUMBERS = st.booleans() | st.integers(-300, 300) | st.integers() | st.floats(-8, 8) | st.just(1.5 - 2j)
EXACT = ["add", "sub", "mul", "truediv", "floordiv", "mod", "and_", "or_", "xor", "lshift", "rshift"]
EXACT += ["eq", "ne", "lt", "le", "gt", "ge"]


def seeded(examples):
    return lambda test: seed(8)(settings(max_examples=examples, deadline=None, database=None)(test))


def keys(shape):
    return nps.basic_indices(shape, allow_newaxis=True)


@seeded(300)
@given(st.data(), SHAPES, st.sampled_from("CF"))
def test_chains_of_keys(data, shape, order):
    host = ramp(*shape, order=order)
    d = simcu.to_device(host)
    for _ in range(3):
        key = data.draw(keys(host.shape))
        host, d = host[key], d[key]
        same(d, host)
        if isinstance(host, np.generic):
            assert type(d) is type(host)
            return
        if host.size:
            assert d.strides == host.strides


@seeded(200)
@given(st.data(), SHAPES, DTYPES, st.sampled_from([np.asarray, simcu.to_device]))
def test_assignment_broadcasts(data, shape, dtype, place):
    host = ramp(*shape, dtype=dtype)
    d = simcu.to_device(host)
    key = data.draw(keys(shape))
    target = np.shape(host[key])
    lengths = [data.draw(st.sampled_from([n, 1])) for n in target[data.draw(st.integers(0, len(target))) :]]
    value = np.array(ramp(*lengths, dtype="i4") % 100 + 1, data.draw(st.sampled_from(NUMERIC[:-2])))
    host[key] = value
    d[key] = place(value)
    same(d, host)


def outcome(apply, a, b):
    try:
        with np.errstate(all="ignore"):
            return apply(a, b)
    except (TypeError, OverflowError) as error:
        return TypeError if isinstance(error, TypeError) else OverflowError


@st.composite
def arrays(draw, shape):
    dtype = draw(DTYPES)
    # The last bit of a complex product depends on whether NumPy fuses it, so these stay small and exact.
    elements = st.builds(complex, st.integers(-4, 4), st.integers(-4, 4)) if dtype.kind == "c" else None
    return draw(nps.arrays(dtype, shape, elements=elements))


@seeded(1000)
@given(st.data(), nps.mutually_broadcastable_shapes(num_shapes=2, max_dims=3, min_side=0, max_side=3))
def test_operators_broadcast_and_promote(data, shapes):
    apply = getattr(operator, data.draw(st.sampled_from(EXACT)))
    a = data.draw(arrays(shapes.input_shapes[0]))
    b = data.draw(arrays(shapes.input_shapes[1]) | NUMBERS)
    on_host = [a, b]
    on_device = [simcu.to_device(a), simcu.to_device(b) if isinstance(b, np.ndarray) else b]
    step = data.draw(st.sampled_from([1, -1]))
    expected, result = outcome(apply, *on_host[::step]), outcome(apply, *on_device[::step])
    if isinstance(expected, type):
        assert result is expected
    elif expected.dtype.kind == "c":
        finite = np.isfinite(expected)
        assert (result.dtype, result.shape) == (expected.dtype, expected.shape)
        np.testing.assert_allclose(result.copy_to_host()[finite], np.asarray(expected)[finite], rtol=1e-6, atol=1e-37)
    else:
        same(result, expected)
