"""The four operations as functions, which also take images and an output."""

from typing import Any

from ._arrays import DeviceNDArray
from ._operands import device_operand
from ._operators import binary


def _apply(name: str, a: Any, b: Any, out: Any) -> DeviceNDArray:
    target = None
    if out is not None and (target := device_operand(out)) is None:
        raise TypeError(f"{name}: out must be on the device, not a {type(out).__name__}")
    result = binary(name, a, b, target.array if target else None)
    if result is None:
        raise TypeError(f"{name}: cannot compute on {type(a).__name__} and {type(b).__name__}")
    return out if isinstance(out, DeviceNDArray) else DeviceNDArray._of(result)


def add(a: Any, b: Any, out: Any = None) -> DeviceNDArray:
    """`a + b` on the device, into `out` or a new array."""
    return _apply("add", a, b, out)


def subtract(a: Any, b: Any, out: Any = None) -> DeviceNDArray:
    """`a - b` on the device, into `out` or a new array."""
    return _apply("subtract", a, b, out)


def multiply(a: Any, b: Any, out: Any = None) -> DeviceNDArray:
    """`a * b` on the device, into `out` or a new array."""
    return _apply("multiply", a, b, out)


def divide(a: Any, b: Any, out: Any = None) -> DeviceNDArray:
    """`a / b` on the device, into `out` or a new array."""
    return _apply("divide", a, b, out)
