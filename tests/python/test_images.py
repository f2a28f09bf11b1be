import copy
import pickle

import numpy as np
import pytest
import simcu
from support import address, raises, same

# Names, with aliases after "="; channels; bits; dtype; the shape for a width of 4 and a height of 2.
FORMATS = [
    ("rgb8 bgr8", 3, 24, "u1", (2, 4, 3)),
    ("rgba8 bgra8", 4, 32, "u1", (2, 4, 4)),
    ("rgb32f=rgb32 bgr32f", 3, 96, "f4", (2, 4, 3)),
    ("rgba32f=rgba32 bgra32f", 4, 128, "f4", (2, 4, 4)),
    ("gray8=grey8 bayer-bggr bayer-gbrg bayer-grbg bayer-rggb", 1, 8, "u1", (2, 4, 1)),
    ("gray32f=grey32f", 1, 32, "f4", (2, 4, 1)),
    ("yuyv=yuy2 yvyu uyvy", 3, 16, "u1", (2, 4, 2)),
    ("i420 yv12 nv12", 3, 12, "u1", (3, 4, 1)),
]


@pytest.mark.parametrize(("names", "channels", "bits", "dtype", "shape"), FORMATS)
def test_formats(names, channels, bits, dtype, shape):
    for spellings in (entry.split("=") for entry in names.split()):
        for name in spellings:
            image = simcu.Image(width=4, height=2, format=name.upper())
            assert (image.format, image.channels, image.dtype, image.shape) == (spellings[0], channels, dtype, shape)
            assert image.nbytes == image.size == bits and len(image) == shape[0] * shape[1]
            same(np.asarray(image), np.zeros(shape, dtype))


def test_attributes_and_like():
    image = simcu.Image(width=5, height=3, timestamp=7)
    assert (image.width, image.height, image.format, image.mapped, image.timestamp) == (5, 3, "rgb8", True, 7)
    assert image.ptr == image.gpudata == address(image)
    assert all(part in str(image) for part in ("5", "3", "rgb8"))
    other = simcu.Image(like=simcu.Image(width=2, height=4, format="nv12"), mapped=False)
    assert (other.width, other.height, other.format, other.mapped) == (2, 4, "nv12", False)


@pytest.mark.parametrize(
    ("change", "phrase"),
    [
        ({"format": "cmyk"}, "invalid image format"),
        ({"width": 0}, "invalid width/height"),
        ({"height": -2}, "invalid width/height"),
        ({"width": 3, "format": "yuyv"}, "invalid width/height"),
        ({"height": 3, "format": "nv12"}, "invalid width/height"),
        ({"timestamp": -1}, "invalid timestamp"),
    ],
)
def test_bad_images(change, phrase):
    with raises(ValueError, phrase):
        simcu.Image(**{"width": 2, "height": 2} | change)


@pytest.mark.parametrize("mapped", [True, False])
def test_indexing(mapped):
    image = simcu.Image(width=3, height=2, mapped=mapped)
    image[1, 2] = (1, 2, 3)
    image[0] = [4, 5, 6]
    image[0, 0, -1] = np.uint8(9)
    assert image[-1, -1] == image[5] == image[-1] == (1, 2, 3) and image[0, 0] == (4, 5, 9)
    assert type(image[1, 2, 0]) is int
    gray = simcu.Image(width=3, height=2, format="gray32f", mapped=mapped)
    gray[1, 0] = 0.5
    assert type(gray[3]) is float and gray[3] == gray[1, 0] == gray[1, 0, 0] == 0.5


def test_bad_indexing():
    image = simcu.Image(width=3, height=2)
    for key in (6, -7, (2, 0), (0, 3), (0, 0, 3)):
        with raises(IndexError):
            image[key]
    for key in (slice(1), (0, slice(1)), (0, 0, 0, 0), (), "a"):
        with raises(TypeError):
            image[key]
    for key, value in (((0, 0), (1, 2)), (0, 1), (0, "abc"), (0, (1, 2, None)), ((0, 0, 0), (1, 2))):
        with raises(TypeError):
            image[key] = value
    assert not np.any(image)


def test_an_image_is_a_device_operand(kernel):
    image = simcu.Image(width=3, height=2, mapped=False)
    view = simcu.as_cuda_array(image)
    view.fill(0)
    view[1, 1:] += 5
    kernel("brighten")[1, 6](image)
    assert image[1, 2] == (5, 6, 5) and image.copy_to_host().sum() == 36
    with raises(ValueError, "cannot be implicitly transferred to the host"):
        np.asarray(image)
    assert not hasattr(image, "__array_interface__")
    image.implicit_host_transfer = True
    same(np.asarray(image), image.to_host())


@pytest.mark.parametrize("mapped", [True, False])
def test_a_copy_is_an_image_and_a_pickle_is_an_ndarray(mapped):
    image = simcu.Image(width=1, height=1, format="bgr8", mapped=mapped, timestamp=4)
    image[0] = (1, 2, 3)
    other = copy.deepcopy(image)
    assert (other.format, other.mapped, other.timestamp, other[0]) == ("bgr8", mapped, 4, (1, 2, 3))
    assert other.ptr != image.ptr
    same(pickle.loads(pickle.dumps(image)), np.array([[[1, 2, 3]]], "u1"))
