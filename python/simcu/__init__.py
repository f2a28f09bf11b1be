"""Device arrays and CUDA kernels, on a checking CPU simulator or on a GPU. SIMCU_BACKEND chooses which."""

from . import _core
from ._arithmetic import add, divide, multiply, subtract
from ._arrays import DeviceNDArray, DeviceRecord, is_cuda_ndarray, require_cuda_ndarray
from ._buffer_io import BufferReader, BufferWriter
from ._buffers import Context, CudaBuffer, HostBuffer, IpcMemHandle, current_context, gpus, new_host_buffer
from ._creation import (
    device_array,
    device_array_like,
    managed_array,
    mapped,
    mapped_array,
    mapped_array_like,
    pinned,
    pinned_array,
    pinned_array_like,
)
from ._errors import BackendUnavailable, CompileError, Finding, FindingError, KernelFault, OutOfRange
from ._gufuncs import guvectorize, vectorize
from ._images import Image
from ._kernels import In, InOut, Kernel, Module, Out
from ._operands import is_cuda_array
from ._streams import Event, Stream, default_stream, event, stream, synchronize
from ._transfer import as_cuda_array, asdevicearray, auto_device, from_cuda_array_interface, from_dlpack, to_device

__version__: str = _core.version
__all__ = [
    "BackendUnavailable",
    "BufferReader",
    "BufferWriter",
    "CompileError",
    "Context",
    "CudaBuffer",
    "DeviceNDArray",
    "DeviceRecord",
    "Event",
    "Finding",
    "FindingError",
    "HostBuffer",
    "Image",
    "In",
    "InOut",
    "IpcMemHandle",
    "Kernel",
    "KernelFault",
    "Module",
    "Out",
    "OutOfRange",
    "Stream",
    "add",
    "as_cuda_array",
    "asdevicearray",
    "auto_device",
    "backend_name",
    "current_context",
    "default_stream",
    "device_array",
    "device_array_like",
    "divide",
    "event",
    "from_cuda_array_interface",
    "from_dlpack",
    "gpus",
    "guvectorize",
    "is_cuda_array",
    "is_cuda_ndarray",
    "managed_array",
    "mapped",
    "mapped_array",
    "mapped_array_like",
    "multiply",
    "new_host_buffer",
    "pinned",
    "pinned_array",
    "pinned_array_like",
    "require_cuda_ndarray",
    "stream",
    "subtract",
    "synchronize",
    "to_device",
    "vectorize",
]


def backend_name() -> str:
    """The backend in use, "sim" or "cuda". The first use of the device chooses it, from SIMCU_BACKEND."""
    return _core.backend_name()


# Tracebacks and pickles then name a class as users do.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
