"""Khronos' validator as a library, for tests that check thousands of modules."""

import concurrent.futures
import ctypes
import functools

import harness

# Each environment that is asked about, with the newest SPIR-V 1.x that it takes.
ENVIRONMENTS = {
    "vulkan1.0": 0,
    "vulkan1.1": 3,
    "vulkan1.1spv1.4": 4,
    "vulkan1.2": 5,
    "vulkan1.3": 6,
    "vulkan1.4": 6,
    "opengl4.0": 0,
    "opengl4.5": 0,
    "opencl1.2": 0,
    "opencl2.0": 0,
    "opencl2.2": 2,
    **{f"spv1.{minor}": minor for minor in range(7)},
}


class _Diagnostic(ctypes.Structure):
    _fields_ = (("position", ctypes.c_size_t * 3), ("error", ctypes.c_char_p))


class _Binary(ctypes.Structure):
    _fields_ = (("words", ctypes.c_char_p), ("count", ctypes.c_size_t))


def minor_version(module):
    return module[5] if module[0] == 3 else module[6]


@functools.cache
def _library():
    library = ctypes.CDLL(str(next(harness.TOOLS.glob("tools/lib/libSPIRV-Tools-shared.*"))))
    library.spvContextCreate.restype = ctypes.c_void_p
    library.spvValidatorOptionsCreate.restype = ctypes.c_void_p
    return library


@functools.cache
def _context(environment):
    code = ctypes.c_int()
    assert _library().spvParseTargetEnv(environment.encode(), ctypes.byref(code)), environment
    return ctypes.c_void_p(_library().spvContextCreate(code))


@functools.cache
def _options(scalar_layout):
    options = ctypes.c_void_p(_library().spvValidatorOptionsCreate())
    _library().spvValidatorOptionsSetScalarBlockLayout(options, scalar_layout)
    return options


def _complaints(module, environments, scalar_layout):
    found = {}
    for environment in environments:
        diagnostic = ctypes.POINTER(_Diagnostic)()
        binary = ctypes.byref(_Binary(module, len(module) // 4))
        if _library().spvValidateWithOptions(
            _context(environment), _options(scalar_layout), binary, ctypes.byref(diagnostic)
        ):
            found[environment] = diagnostic.contents.error.decode(errors="replace")
        _library().spvDiagnosticDestroy(diagnostic)
    return found


class Validator:
    """Validates in a second process, since a few modules make the library abort."""

    def __init__(self, scalar_layout=False, asked=ENVIRONMENTS):
        harness.require_pinned_tools()
        self.scalar_layout = scalar_layout
        self.asked = {name: ENVIRONMENTS[name] for name in asked}
        self.worker = concurrent.futures.ProcessPoolExecutor(1)

    def close(self):
        self.worker.shutdown()

    def complaints(self, module, environments):
        """From each of the environments that refuses the module to the reason."""
        job = self.worker.submit(_complaints, module, environments, self.scalar_layout)
        try:
            return job.result()
        except concurrent.futures.BrokenExecutor:
            self.worker = concurrent.futures.ProcessPoolExecutor(1)
            return dict.fromkeys(environments, "the validator crashed")

    def accepting(self, module):
        """The environments that accept the module; of the universal ones, its own version's."""
        minor = minor_version(module)
        candidates = [
            name
            for name, newest in self.asked.items()
            if newest == minor or (newest > minor and not name.startswith("spv"))
        ]
        refusing = self.complaints(module, candidates)
        return [name for name in candidates if name not in refusing]
