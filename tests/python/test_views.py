import gc

import numpy as np
import pytest
import simcu
from support import PARTICLE, Foreign, address, raises, ramp, same

VIEWS = [
    lambda a: a[1:],
    lambda a: a[::-1, None, ..., 1],
    lambda a: a.T,
    lambda a: a.transpose((1, 0)),
    lambda a: a.reshape(2, -1),
    lambda a: a.reshape((6, 2)),
    lambda a: a.T.reshape(2, 6, order="F"),
    lambda a: a.ravel(),
    lambda a: a.T.ravel("F"),
    lambda a: a[None].squeeze(),
    lambda a: a[None, :1].squeeze(axis=1),
    lambda a: a.view("i4"),
    lambda a: a.view("u1"),
    lambda a: a.view("f8"),
]


@pytest.mark.parametrize("view", VIEWS)
def test_views_match_numpy_and_share_memory(view):
    host = ramp(3, 4)
    d = simcu.to_device(host)
    same(view(d), view(host))
    view(d)[...] = 7
    view(host)[...] = 7
    same(d, host)


@pytest.mark.parametrize("view", VIEWS)
def test_views_inherit_stream_access_and_transfer(view, stream):
    base = simcu.device_array((3, 4), "f4")
    d = simcu.as_cuda_array(Foreign(base, data=(address(base), True))).bind(stream)
    d.implicit_host_transfer = True
    assert view(d).stream == stream and view(d).implicit_host_transfer
    with raises(ValueError, "read-only"):
        view(d).fill(0)


def test_a_view_keeps_its_memory():
    view = simcu.to_device(ramp(8))[5:]
    gc.collect()
    same(view, ramp(8)[5:])


def test_elements_and_iteration(stream):
    d = simcu.to_device(ramp(2, 3))
    assert type(d[1, -1]) is np.float32 and d[np.int64(1), -1] == d.getitem((1, 2), stream) == 5
    assert isinstance(d[1, 2, ...], simcu.DeviceNDArray)
    assert simcu.to_device(4)[()] == 4
    assert d.getitem(0, stream).stream == stream
    assert [list(row) for row in d] == [[0, 1, 2], [3, 4, 5]]


def test_bad_keys():
    d = simcu.to_device(ramp(2, 3))
    for key in (2, -3, (0, 3), (0, 0, 0), (..., ...), 1 << 80):
        with raises(IndexError):
            d[key]
        with raises(IndexError):
            d[key] = 0
    for key in ([0], np.array([0]), np.array([True, False]), d > 1, True, (0, [1]), 1.0):
        with raises(TypeError):
            d[key]
    with raises(ValueError, "step"):
        d[::0]


def test_assignment_broadcasts_and_casts(stream):
    host = np.zeros((2, 3), "i2")
    d = simcu.to_device(host)
    wide = ramp(4, 6, dtype="f8") + 0.5
    for value in (3, 2.7, np.float32(4), True, [1, 2, 3], [[4], [5]], wide[::2, ::-2], wide[0, :3]):
        host[:, ::-1] = value
        d[:, ::-1] = value
        same(d, host)
    host[:] = wide[::2, ::-2]
    d.setitem(..., Foreign(simcu.to_device(wide)[::2, ::-2]), stream)
    same(d, host)
    d.fill(9)
    same(d, np.full((2, 3), 9, "i2"))


def test_overlapping_assignment():
    d = simcu.to_device(ramp(600))
    d[1:] = d[:-1]
    d[:] = d[::-1]
    same(d, np.r_[ramp(1), ramp(599)][::-1])


def test_bad_assignment_changes_nothing():
    d = simcu.to_device(ramp(2, 3, dtype="i1"))
    for convert in (np.asarray, simcu.to_device):
        with raises(ValueError, "Can't assign"):
            d[0] = convert(np.zeros((2, 3)))
        with raises(ValueError, "Can't copy sequence"):
            d[0] = convert([1, 2])
    with raises(OverflowError):
        d[0] = 300
    same(d, ramp(2, 3, dtype="i1"))


def test_transpose_of_any_rank():
    d = simcu.to_device(ramp(2, 3, 4))
    same(d.transpose((2, 0, 1)), ramp(2, 3, 4).transpose(2, 0, 1))
    for axes in ((0, 1), (0, 0, 1), (0, 1, 3)):
        with raises(ValueError, "invalid axes list"):
            d.transpose(axes)


def test_refused_reshapes():
    d = simcu.to_device(ramp(3, 4))
    for call in (d.T.ravel, lambda: d.ravel("F"), lambda: d[:, :2].reshape(6)):
        with raises(NotImplementedError, "operation requires copying"):
            call()
    for call in (lambda: d.reshape(5), lambda: d.reshape(-1, -1), lambda: d.reshape(5, -1), lambda: d.squeeze(0)):
        with raises(ValueError):
            call()
    with raises(ValueError, "must be C-contiguous"):
        d.T.view("u1")
    with raises(ValueError, "must be a divisor"):
        d.reshape(4, 3).view("f8")


def test_split(stream):
    d = simcu.to_device(ramp(5))
    parts = d.split(2, stream)
    first = next(parts)
    assert address(first) == address(d) and first.stream == stream
    assert [part.copy_to_host().tolist() for part in parts] == [[2, 3], [4]]
    with raises(ValueError, "only support 1d array"):
        d.reshape(5, 1).split(2)
    with raises(ValueError, "only support unit stride"):
        d[::2].split(2)
    with raises(ValueError, "section"):
        d.split(0)


def test_bind(stream):
    d = simcu.device_array(2)
    bound = d.bind(stream)
    assert (d.stream, bound.stream, bound.bind().stream, address(bound)) == (0, stream, 0, address(d))


def test_records():
    dtype = np.dtype([("id", "u1"), ("inner", PARTICLE), ("name", "S3")])
    host = np.zeros(3, dtype)
    host[1] = (7, (1, 2.5, [3, 4, 5]), b"abc")
    record = simcu.to_device(host[1])
    assert isinstance(record, simcu.DeviceRecord) and (record.shape, record.dtype) == ((), dtype)
    assert type(record["id"]) is np.uint8 and (record["id"], record["name"]) == (7, b"abc")
    assert isinstance(record["inner"], simcu.DeviceRecord) and record["inner"]["mass"] == 2.5
    same(record["inner"]["counts"], np.array([3, 4, 5], "i2"))
    copied = record.copy_to_host()
    assert type(copied) is np.ndarray and copied.shape == () and copied == host[1]
    record.copy_to_device(host[0])
    assert record["id"] == 0
    for call in (lambda: record["nope"], lambda: record.__setitem__("nope", 1)):
        with raises(KeyError, "nope"):
            call()
    with raises(AttributeError):
        record.id  # noqa: B018


def test_fields_write_through():
    host = np.zeros(3, PARTICLE)
    d = simcu.to_device(host)
    assert d["mass"].strides == host["mass"].strides and d["counts"].shape == (3, 3)
    for each in (d, host):
        each["mass"] = [1, 2, 3]
        each[1]["tag"] = 9
        each[2]["counts"][1:] = 4
        each[0] = (1, 0.5, [6, 7, 8])
    same(d, host)
    same(d["mass"] * 2, host["mass"] * 2)
    with raises(KeyError):
        d["nope"]
