"""Runs SPIR-V kernels on the first OpenCL device.

Usage: opencl.py LIBRARY MODULE...

Each module has `kernel void test(global int *out, global const int *in)`, which gets eight integers
of each for each work-item. Prints what each module left in `out`, as a JSON list of lists.
"""

import ctypes
import json
import random
import sys
from pathlib import Path

WORK_ITEMS = 16
VALUES = 8 * WORK_ITEMS
DEVICE_TYPE_ALL = 0xFFFFFFFF
MEM_COPY_HOST_PTR = 1 << 5
Handle = ctypes.c_void_p
Size = ctypes.c_size_t
Integers = ctypes.c_int32 * VALUES


class Device:
    def __init__(self, library):
        self.library = ctypes.CDLL(library)
        platform, self.device = Handle(), Handle()
        self.call("clGetPlatformIDs", 1, ctypes.byref(platform), None)
        kind = ctypes.c_uint64(DEVICE_TYPE_ALL)
        self.call("clGetDeviceIDs", platform, kind, 1, ctypes.byref(self.device), None)
        self.context = self.make("clCreateContext", None, 1, ctypes.byref(self.device), None, None)
        self.queue = self.make(
            "clCreateCommandQueueWithProperties", self.context, self.device, None
        )

    def call(self, name, *arguments):
        if status := getattr(self.library, name)(*arguments):
            sys.exit(f"{name} failed with {status}")

    def make(self, name, *arguments):
        function, status = getattr(self.library, name), ctypes.c_int32()
        function.restype = Handle
        handle = Handle(function(*arguments, ctypes.byref(status)))
        if status.value:
            sys.exit(f"{name} failed with {status.value}")
        return handle

    def run(self, module, inputs):
        program = self.make("clCreateProgramWithIL", self.context, module, Size(len(module)))
        self.call("clBuildProgram", program, 0, None, b"", None, None)
        kernel = self.make("clCreateKernel", program, b"test")
        results, size = Integers(), Size(ctypes.sizeof(Integers))
        flags = ctypes.c_uint64(MEM_COPY_HOST_PTR)
        buffers = [
            self.make("clCreateBuffer", self.context, flags, size, contents)
            for contents in (results, Integers(*inputs))
        ]
        for index, buffer in enumerate(buffers):
            self.call(
                "clSetKernelArg", kernel, index, Size(ctypes.sizeof(buffer)), ctypes.byref(buffer)
            )
        extent = (None, ctypes.byref(Size(WORK_ITEMS)), ctypes.byref(Size(1)))
        self.call("clEnqueueNDRangeKernel", self.queue, kernel, 1, *extent, 0, None, None)
        self.call(
            "clEnqueueReadBuffer", self.queue, buffers[0], 1, Size(0), size, results, 0, None, None
        )
        return list(results)


def main():
    device = Device(sys.argv[1])
    inputs = random.Random(1).choices(range(1, 1000), k=VALUES)
    print(json.dumps([device.run(Path(path).read_bytes(), inputs) for path in sys.argv[2:]]))


if __name__ == "__main__":
    main()
