import numpy as np
import pytest
import simcu
from support import Foreign, raises, ramp, same

stats = simcu.guvectorize(
    "T v, T k -> T scaled, float64 total",
    "(n), () -> (n), ()",
    "total = 0; for (int i = 0; i < n; ++i) { scaled(i) = v(i) * k; total += v(i); }",
    types=["int32", "float32"],
    name="stats",
)
matvec = simcu.guvectorize(
    "float32 a, float32 x -> float32 y",
    "(m,n),(n)->(m)",
    "for (int i = 0; i < m; ++i) { y(i) = 0; for (int j = 0; j < n; ++j) y(i) += a(i, j) * x(j); }",
)
halves = simcu.vectorize(
    "int64 x -> int64 low, int64 high",
    "low = half(x); high = x - low;",
    preamble="__device__ long long half(long long x) { return x / 2; }",
)


def check_stats(results, v, k, dtype):
    assert type(results) is tuple
    same(results[0], (v * np.expand_dims(k, -1)).astype(dtype))
    same(results[1], v.sum(-1, "f8"))


def test_attributes():
    assert (stats.nin, stats.nout, stats.__name__, halves.nin, halves.__name__) == (2, 2, "stats", 1, "gufunc")


@pytest.mark.parametrize(
    ("params", "layout", "types"),
    [
        ("float32 a", "()->()", None),
        ("-> float32 b", "->()", None),
        ("float32 -> float32 b", "()->()", None),
        ("float32 a -> float32 b", "(n->()", None),
        ("float32 a -> float32 b", "(n),()", None),
        ("real a -> float32 b", "()->()", None),
        ("float32 a -> float32 b", "(),()->()", None),
        ("float32 a -> float32 a", "()->()", None),
        ("float32 n -> float32 b", "(n)->()", None),
        ("float32 a -> float32 b", "(n)->(m)", None),
        ("T a -> T b", "()->()", None),
        ("T a -> T b", "()->()", ["real"]),
        ("T a -> T b", "()->()", ["complex64"]),
        ("float32 a -> float32 b", "()->()", ["float32"]),
    ],
)
def test_bad_definitions(params, layout, types):
    with raises(ValueError):
        simcu.guvectorize(params, layout, "", types=types)


def test_a_bad_body():
    with raises(simcu.CompileError, "return a"):
        simcu.vectorize("float32 a -> float32 b", "return a;")(ramp(1))


def test_results_are_on_the_device_if_an_input_is(stream):
    v = ramp(3, 8)
    results = stats(v[:, ::-2], 2)
    assert all(type(each) is np.ndarray for each in results)
    check_stats(results, v[:, ::-2], 2, "f4")
    d = simcu.to_device(v)
    for operand in (d[:, ::-2], Foreign(d[:, ::-2])):
        results = stats(operand, ramp(3), stream=stream)
        assert all(isinstance(each, simcu.DeviceNDArray) and each.stream == stream for each in results)
        check_stats(results, v[:, ::-2], ramp(3), "f4")
    same(d, v)


def test_one_output_is_returned_bare():
    same(matvec(ramp(2, 3, 4), ramp(4)), ramp(2, 3, 4) @ ramp(4))
    out = simcu.device_array(3, "f4")
    assert matvec(ramp(3, 4), ramp(4), out=out) is out and matvec(ramp(3, 4), ramp(4), out=(out,)) is out
    same(out, ramp(3, 4) @ ramp(4))


def test_vectorize_takes_lists_and_numbers():
    assert [each.tolist() for each in halves([4, 5])] == [[2, 2], [2, 3]]
    assert halves(7) == (3, 4)


def test_argument_counts():
    v, outputs = ramp(3), (ramp(3), np.zeros(()))
    for arguments, got in (((v,), "Got 1 positional argument."), ((v, 1, v), "Got 3 positional arguments.")):
        for phrase in ("accepts 2 positional arguments", "or 4 positional arguments", got):
            with raises(TypeError, phrase):
                stats(*arguments)
    with raises(TypeError, "Got 1 positional argument."):
        stats(v, out=outputs)
    with raises(ValueError, "both positional and keyword"):
        stats(v, 1, *outputs, out=outputs)
    with raises(TypeError, "max_blocksize"):
        stats(v, 1, max_blocksize=32)


def test_shapes():
    results = stats(ramp(2, 1, 4), ramp(3))
    same(results[0], ramp(2, 1, 4) * ramp(3, 1))
    assert results[1].shape == (2, 3)
    assert [each.shape for each in stats(np.empty((0, 4), "f4"), 1)] == [(0, 4), (0,)]
    with raises(ValueError, "insufficient inner dimension"):
        matvec(ramp(4), ramp(4))
    with raises(ValueError, "mismatch"):
        matvec(ramp(3, 4), ramp(3))
    with raises(ValueError, "outer dimension mismatch"):
        stats(ramp(2, 4), ramp(3))


@pytest.mark.parametrize(
    ("dtype", "k", "chosen"),
    [("i4", 2, "i4"), ("f4", 2, "f4"), ("i2", np.int8(2), "i4"), ("i2", 2.0, "f4"), ("i2", 1 << 40, "f4")],
)
def test_the_variant_is_exact_or_else_safe(dtype, k, chosen):
    v = ramp(2, 3, dtype=dtype)
    check_stats(stats(v, k), v.astype("f8"), k, chosen)


@pytest.mark.parametrize(("dtype", "k"), [("f8", 2), ("i8", 2), ("i4", 2.5), ("f4", np.float64(2))])
def test_inputs_are_never_narrowed(dtype, k):
    with raises(TypeError, "no matching signature"):
        stats(ramp(3, dtype=dtype), k)


def test_supplied_outputs_are_filled_and_returned():
    v = ramp(2, 3)
    for positional in (False, True):
        outputs = simcu.device_array((3, 2), "f4").T, np.zeros(4)[::2]
        results = stats(v, 2, *outputs) if positional else stats(v, 2, out=outputs)
        assert results[0] is outputs[0] and results[1] is outputs[1]
        check_stats(results, v, 2, "f4")


def test_bad_outputs():
    x, good = ramp(3, dtype="i8"), np.zeros(3, "i8")
    for out in (good, (good,), (), [good, good.copy()], (good, None)):
        with raises(ValueError, "tuple of"):
            halves(x, out=out)
    for other, error, phrase in (
        (np.zeros((1, 3), "i8"), ValueError, "output shape mismatch"),
        (np.zeros(3, "i4"), TypeError, "incompatible dtype"),
        (good[::-1], ValueError, "overlap"),
    ):
        with raises(error, phrase):
            halves(x, out=(good, other))
        with raises(error, phrase):
            halves(x, good, other)
    with raises(TypeError, "must be arrays"):
        halves(x, good, [0, 0, 0])
    assert not good.any()


def test_results_inherit_implicit_host_transfer():
    d = simcu.to_device(ramp(3), implicit_host_transfer=True)
    assert all(each.implicit_host_transfer and not each.is_host_accessible for each in stats(d, 1))
