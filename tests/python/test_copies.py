import numpy as np
import pytest
import simcu
from support import Foreign, address, raises, ramp, same


def frozen(host):
    host.flags.writeable = False
    return host


@pytest.mark.parametrize("host", [ramp(2, 3), ramp(2, 3, order="F"), ramp(4, 1, 3)[:, ::2], [[1, 2]], 2.5, np.int8(3)])
def test_to_device_keeps_shape_dtype_and_strides(host):
    d, expected = simcu.to_device(host), np.asarray(host)
    assert d.strides == expected.strides
    same(d, expected)


def test_to_device_does_not_copy_device_operands():
    d = simcu.to_device(ramp(3))
    assert simcu.to_device(d) is d
    assert address(simcu.to_device(Foreign(d))) == address(d)
    assert simcu.auto_device(d)[0] is d and simcu.auto_device(d)[1] is False
    assert simcu.auto_device(Foreign(d))[1] is False
    uploaded, allocated = simcu.auto_device(ramp(3))
    assert allocated is True
    same(uploaded, ramp(3))


def test_to_device_options(stream):
    d = simcu.to_device(ramp(2, 3, order="F"), stream, copy=False)
    assert (d.shape, d.strides, d.stream) == ((2, 3), (4, 8), stream)
    assert simcu.to_device(ramp(2, 3), to=d) is d
    assert simcu.to_device(-ramp(2, 3), copy=False, to=d) is d
    same(d, ramp(2, 3))
    assert simcu.to_device(ramp(2), implicit_host_transfer=True).implicit_host_transfer
    with raises(TypeError, "'to'"):
        simcu.to_device(ramp(2), to=ramp(2))


def test_copy_to_device_rearranges_a_host_source():
    for order in "CF":
        d = simcu.device_array((2, 3), "f4", order=order)
        for source in (ramp(2, 3), ramp(2, 3, order="F"), ramp(4, 6)[::-2, ::2], np.broadcast_to(ramp(3), (2, 3))):
            d.copy_to_device(source)
            same(d, source)


def test_copy_to_device_from_the_device():
    d, source = simcu.device_array((2, 3), "f4"), simcu.to_device(ramp(2, 3))
    d.copy_to_device(Foreign(source))
    same(d, ramp(2, 3))
    with raises(ValueError, "incompatible strides"):
        d.copy_to_device(simcu.to_device(ramp(2, 3, order="F")))


def test_copy_to_host_takes_any_strides_and_chooses_an_order():
    d = simcu.to_device(ramp(3, 4))
    assert d.T.copy_to_host().flags.f_contiguous
    assert d.T[::-1].copy_to_host().flags.c_contiguous
    same(d[::-1, ::-2], ramp(3, 4)[::-1, ::-2])
    target = np.empty((3, 2), "f4", order="F")
    assert d[:, ::2].copy_to_host(target) is target
    same(target, ramp(3, 4)[:, ::2])
    with raises(ValueError, "incompatible strides"):
        d.copy_to_host(np.empty((3, 4), "f4", order="F"))
    with raises(TypeError, "ndarray"):
        d.copy_to_host([0] * 12)


def test_copy_and_astype():
    d = simcu.to_device(ramp(3, 4))
    assert d[::2].copy().is_c_contiguous() and d.copy("F").is_f_contiguous()
    assert address(d.copy()) != address(d) != address(d.astype("f4"))
    same(d.copy("F"), ramp(3, 4))
    same(d[:, ::2].astype("i2"), ramp(3, 4, dtype="i2")[:, ::2])
    assert d.astype("f4", copy=False) is d
    same(d.astype("f8", casting="safe", copy=False), ramp(3, 4, dtype="f8"))
    for dtype, casting in (("i4", "same_kind"), ("f2", "safe"), ("f8", "equiv"), ("f8", "no")):
        with raises(TypeError):
            d.astype(dtype, casting)
    with raises(ValueError, "casting"):
        d.astype("f8", "gentle")


def test_checks_come_in_order_and_change_nothing():
    d = simcu.to_device(ramp(2, 3))
    cases = [
        (np.zeros((3, 3), "f8", order="F"), TypeError, "incompatible dtype"),
        (np.zeros((3, 2), "f4", order="F"), ValueError, "incompatible shape"),
        (np.zeros(3, "f4"), ValueError, "incompatible shape"),
        (np.zeros(6, "f4"), ValueError, "incompatible shape"),
    ]
    for other, error, phrase in cases:
        for copy, argument in (
            (d.copy_to_device, other),
            (d.copy_to_device, simcu.to_device(other)),
            (d.copy_to_host, other),
        ):
            with raises(error, phrase):
                copy(argument)
        assert not other.any()
    same(d, ramp(2, 3))


def test_axes_of_length_one_are_ignored():
    d = simcu.device_array((1, 3, 1), "f4")
    d.copy_to_device(ramp(3))
    same(d.copy_to_host(np.empty((3, 1), "f4")), ramp(3, 1))


def test_contiguity_is_required():
    d = simcu.to_device(ramp(6))
    for call in (
        lambda: simcu.to_device(ramp(6)[::2]),
        lambda: simcu.to_device(ramp(6)[::2], copy=False),
        lambda: d[::2].copy_to_device(ramp(3)),
        lambda: d[:3].copy_to_device(d[::2]),
        lambda: d.copy_to_host(ramp(12)[::2]),
    ):
        with raises(ValueError, "non-contiguous buffer"):
            call()


def test_a_broadcast_source_moves_only_its_core():
    host = np.broadcast_to(ramp(2, 1, 3), (2, 1000, 3))
    d = simcu.to_device(host)
    assert (d.strides, d.alloc_size, d.nbytes) == (host.strides, 24, host.nbytes)
    assert d.__cuda_array_interface__["strides"] == host.strides
    same(d, host)
    for write in (lambda: d.fill(0), lambda: d[0, 0].copy_to_device(ramp(3)), lambda: d.__iadd__(1)):
        with raises(ValueError, "read-only"):
            write()


def test_read_only_host_arrays():
    d = simcu.to_device(frozen(ramp(3)))
    d[0] = 5
    assert d[0] == 5
    with raises(ValueError, "read-only"):
        d.copy_to_host(frozen(ramp(3)))


def test_empty_arrays(context):
    before = context.bytes_allocated
    d = simcu.to_device(np.empty((0, 3), "i2"))
    assert context.bytes_allocated == before and d.alloc_size == 0
    for result in (d, d.copy(), d + d, d.T.T):
        same(result, np.empty((0, 3), "i2"))
    with raises(TypeError, "incompatible dtype"):
        d.copy_to_device(np.empty((0, 3), "f4"))
    with raises(ValueError, "incompatible shape"):
        d.copy_to_device(np.empty((0, 2), "i2"))
