import operator

import numpy as np
import pytest
import simcu
from support import NUMERIC, Foreign, address, raises, ramp, same

ARITHMETIC = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and_", "or_", "xor", "lshift", "rshift"]


@pytest.mark.parametrize("name", ARITHMETIC + ["eq", "ne", "lt", "le", "gt", "ge"])
def test_each_operator_with_each_kind_of_operand(name):
    apply = getattr(operator, name)
    a, b = ramp(2, 6, dtype="i4")[:, ::-2] + 1, np.array([1, 2, 3], "i2")
    d = simcu.to_device(ramp(2, 6, dtype="i4") + 1)[:, ::-2]
    on_device = simcu.to_device(b)
    for other, host in ((on_device, b), (Foreign(on_device), b), (b, b), (2, 2), (np.int64(2), np.int64(2))):
        for result, expected in ((apply(d, other), apply(a, host)), (apply(other, d), apply(host, a))):
            assert isinstance(result, simcu.DeviceNDArray)
            same(result, expected)


@pytest.mark.parametrize("name", ARITHMETIC)
def test_in_place_forms_write_through_views(name):
    apply = getattr(operator, "i" + name.rstrip("_"))
    host = ramp(6, dtype="f4" if name == "truediv" else "i4")
    d = simcu.to_device(host)
    view = d[::2]
    assert apply(view, 2) is view
    apply(host[::2], 2)
    same(d, host)


@pytest.mark.parametrize("apply", [operator.neg, operator.pos, operator.invert, abs])
def test_unary_operators(apply):
    host = np.array([-128, -1, 0, 5], "i1")
    same(apply(simcu.to_device(host)), apply(host))


def test_numpy_2_rules():
    small = simcu.to_device(np.array([-7, 7, 127], "i1"))
    same(small + 1, np.array([-6, 8, -128], "i1"))
    same(small // 2, np.array([-4, 3, 63], "i1"))
    same(small % -2, np.array([-1, -1, -1], "i1"))
    same(small // 0, np.zeros(3, "i1"))
    same(small < 1 << 70, np.ones(3, bool))
    assert (simcu.to_device(ramp(2)) * 2.0).dtype == np.float32
    assert (simcu.to_device(ramp(2)) * np.float64(2)).dtype == np.float64
    same(simcu.to_device(ramp(2)) * (1 << 70), ramp(2) * (1 << 70))
    for number in (300, 1 << 70):
        with raises(OverflowError, "out of bounds"):
            small + number


def test_refusals_change_nothing():
    d = simcu.to_device(ramp(2, 3, dtype="i4"))
    with raises(ValueError, "broadcast"):
        d + ramp(2)
    with raises(ValueError):
        d[0] += d
    with raises(TypeError):
        d += 0.5
    with raises(TypeError, "unsupported operand"):
        d + object()
    same(d, ramp(2, 3, dtype="i4"))


@pytest.mark.parametrize("name", ["add", "subtract", "multiply", "divide"])
def test_functions_take_any_operands(name):
    ours, numpys = getattr(simcu, name), getattr(np, name)
    host = ramp(2, 2, 1) + 1
    image, target = (simcu.Image(width=2, height=2, format="gray32f") for _ in range(2))
    simcu.as_cuda_array(image)[:] = host
    same(ours(image, 3), numpys(host, 3))
    same(ours(host, host), numpys(host, host))
    out = simcu.device_array_like(host)
    assert ours(3, image, out=out) is out
    same(out, numpys(3, host))
    assert address(ours(image, out, out=target)) == target.ptr
    same(target, numpys(host, numpys(3, host)))
    for bad in (lambda: ours(image, None), lambda: ours(image, 1, out=host)):
        with raises(TypeError, name):
            bad()


@pytest.mark.parametrize("name", ["sum", "prod", "min", "max", "mean", "any", "all"])
def test_reductions(name):
    for dtype in NUMERIC:
        host = (ramp(2, 4, 2, dtype="i4") % 3).astype(dtype)
        d = simcu.to_device(host).T
        for axis, keepdims in ((None, False), (None, True), (1, False), ((0, -1), True), ((0, 1, 2), False)):
            result, expected = getattr(d, name)(axis, keepdims), getattr(host.T, name)(axis, keepdims=keepdims)
            assert isinstance(result, simcu.DeviceNDArray if expected.ndim else type(expected))
            same(result, expected)


def test_reductions_of_nothing_and_bad_axes():
    d = simcu.device_array((0, 2), "i4")
    assert (d.sum(), d.prod(), d.any(), d.all()) == (0, 1, False, True)
    for call in (d.min, d.max, lambda: d.sum((0, 0))):
        with raises(ValueError):
            call()
    with raises(np.exceptions.AxisError):
        d.sum(2)


def test_one_element_converts_to_python():
    d = simcu.to_device([[2.5]])
    assert (d.item(), bool(d), int(d), float(d)) == (2.5, True, 2, 2.5) and type(d.item()) is float
    for size in (0, 2):
        for convert in (bool, int, float, simcu.DeviceNDArray.item):
            with raises(ValueError, "one element"):
                convert(simcu.to_device(ramp(size)))
    with raises(TypeError, "unhashable"):
        hash(d)
