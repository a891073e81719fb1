"""A SPIR-V optimizer and toolchain.

    optimized = spvkit.optimize(data, "-O")

Each job takes modules as bytes, assembly text or paths, and the keywords of `Settings`. It releases
the GIL, raises an `Error` if it fails, and gives its warnings to the `warnings` module."""

from . import reflection, report, spirv
from ._code import Block, EntryPoint, Function, Section
from ._convert import Source
from ._convert import optional_string as _optional_string
from ._dxil import DxilBinding, translate_dxil
from ._errors import (
    Diagnostic,
    Error,
    InvalidArgumentError,
    InvalidInputError,
    InvalidOutputError,
    LimitExceededError,
    ShaderWarning,
    StaleHandleError,
    UnsupportedError,
)
from ._instruction import Annotation, Divergence, Instruction, Location, Loop, Use
from ._job import Settings
from ._link import link, list_symbols, make_library
from ._module import Module
from ._native import lib as _lib
from ._operands import Operands
from ._optimize import Variants, optimize, validate
from ._pipeline import Pipeline, Prepared, check_pipeline, pipeline
from ._place import If, Library, Place
from ._plugin import Pass
from ._recipe import Recipe, Step, list_passes
from ._text import Binary, Graph, assemble, cfg, disassemble
from ._types import Member, Type
from ._verify import Comparison, Verifier, verify
from .reflection import Reflection, live_inputs, reflect

__version__: str = _optional_string(_lib.spk_version()) or ""

__all__ = [
    "Annotation",
    "Binary",
    "Block",
    "Comparison",
    "Diagnostic",
    "Divergence",
    "DxilBinding",
    "EntryPoint",
    "Error",
    "Function",
    "Graph",
    "If",
    "Instruction",
    "InvalidArgumentError",
    "InvalidInputError",
    "InvalidOutputError",
    "Library",
    "LimitExceededError",
    "Location",
    "Loop",
    "Member",
    "Module",
    "Operands",
    "Pass",
    "Pipeline",
    "Place",
    "Prepared",
    "Recipe",
    "Reflection",
    "Section",
    "Settings",
    "ShaderWarning",
    "Source",
    "StaleHandleError",
    "Step",
    "Type",
    "UnsupportedError",
    "Use",
    "Variants",
    "Verifier",
    "assemble",
    "cfg",
    "check_pipeline",
    "disassemble",
    "link",
    "list_passes",
    "list_symbols",
    "live_inputs",
    "make_library",
    "optimize",
    "pipeline",
    "reflect",
    "reflection",
    "report",
    "spirv",
    "translate_dxil",
    "validate",
    "verify",
]

# Tracebacks and pickles name these as users know them.
for _each in map(globals().get, __all__):
    if isinstance(_each, type) and issubclass(_each, (BaseException, Binary, Graph)):
        _each.__module__ = __name__
