"""glslang and SPIRV-Tools in process. Starting glslang costs 40 times what a program does."""

import ctypes
import functools
from ctypes import POINTER, byref, c_bool, c_char_p, c_int, c_size_t, c_void_p

import harness

ENVIRONMENTS = {"spv1.6": 24, "vulkan1.3": 25}  # spv_target_env
STAGES = {"frag": 4, "comp": 5}


class RejectedError(Exception):
    """A tool refused its input."""


def fields(*groups):
    return [(name, type_) for names, type_ in groups for name in names.split()]


class GlslangInput(ctypes.Structure):
    _fields_ = fields(
        ("language stage client client_version target target_version", c_int),
        ("code", c_char_p),
        ("default_version default_profile force_default forward_compatible messages", c_int),
        ("resource include_system include_local free_include include_context", c_void_p),
    )


class GlslangOptions(ctypes.Structure):
    _fields_ = [
        *fields(
            ("lines strip disable_optimizer optimize_size disassemble validate", c_bool),
            ("debug_info debug_source", c_bool),
        ),
        ("others", c_bool * 24),
    ]


class Span(ctypes.Structure):
    _fields_ = fields(("data", c_void_p), ("count", c_size_t))


class Diagnostic(ctypes.Structure):
    _fields_ = fields(("line column index", c_size_t), ("error", c_char_p))


@functools.cache
def library(name):
    harness.require_pinned_tools()
    return ctypes.CDLL(str(next((harness.TOOLS / "tools/lib").glob(f"lib{name}.[sd][oy]*"))))


def call(name, function, result, *arguments):
    entry = getattr(library(name), function)
    entry.restype = result
    value = entry(*arguments)
    return c_void_p(value) if result is c_void_p else value


def glslang(function, *arguments, result=c_int):
    return call("glslang", f"glslang_{function}", result, *arguments)


@functools.cache
def glslang_limits():
    glslang("initialize_process")
    return call("glslang-default-resource-limits", "glslang_default_resource", c_void_p)


def compile_glsl(source, stage, minor_version, debug=False):
    """The SPIR-V 1.`minor_version` of a shader, with NonSemantic information if `debug`."""
    vulkan_minor = [0, 1, 1, 1, 2, 2, 3][minor_version]
    messages = 1 << 3 | 1 << 4 | debug << 10  # SPIR-V rules, Vulkan rules, debug information
    request = GlslangInput(
        stage=STAGES[stage],
        client=1,
        client_version=1 << 22 | vulkan_minor << 12,
        target=1,
        target_version=1 << 16 | minor_version << 8,
        code=source.encode(),
        default_version=450,
        default_profile=1,
        messages=messages,
        resource=glslang_limits(),
    )
    shader = glslang("shader_create", byref(request), result=c_void_p)
    program = glslang("program_create", result=c_void_p)
    try:
        for step in ("shader_preprocess", "shader_parse"):
            if not glslang(step, shader, byref(request)):
                raise RejectedError(
                    glslang("shader_get_info_log", shader, result=c_char_p).decode()
                )
        glslang("program_add_shader", program, shader)
        if not glslang("program_link", program, messages):
            raise RejectedError(glslang("program_get_info_log", program, result=c_char_p).decode())
        glslang("program_set_source_file", program, STAGES[stage], b"program.glsl")
        options = GlslangOptions(disable_optimizer=True, lines=debug, debug_info=debug)
        glslang("program_SPIRV_generate_with_options", program, STAGES[stage], byref(options))
        words = glslang("program_SPIRV_get_ptr", program, result=c_void_p)
        return ctypes.string_at(words, 4 * glslang("program_SPIRV_get_size", program))
    finally:
        glslang("program_delete", program)
        glslang("shader_delete", shader)


@functools.cache
def tools_context(environment):
    return call("SPIRV-Tools-shared", "spvContextCreate", c_void_p, ENVIRONMENTS[environment])


def tools(function, *arguments, environment="spv1.6"):
    context, diagnostic = tools_context(environment), POINTER(Diagnostic)()
    if call("SPIRV-Tools-shared", function, c_int, context, *arguments, byref(diagnostic)):
        message = diagnostic.contents.error.decode(errors="replace")
        call("SPIRV-Tools-shared", "spvDiagnosticDestroy", None, diagnostic)
        raise RejectedError(message)


def validate(module, environment="vulkan1.3"):
    """Raises RejectedError unless spirv-val accepts the module."""
    tools("spvValidateBinary", module, c_size_t(len(module) // 4), environment=environment)


def disassemble(module):
    """One instruction a line, with ids as numbers and no header."""
    text, no_header = POINTER(Span)(), 1 << 5
    tools("spvBinaryToText", module, c_size_t(len(module) // 4), no_header, byref(text))
    result = ctypes.string_at(text.contents.data, text.contents.count).decode()
    call("SPIRV-Tools-shared", "spvTextDestroy", None, text)
    return result


def assemble(text, minor_version):
    binary, encoded = POINTER(Span)(), text.encode()
    tools("spvTextToBinary", encoded, c_size_t(len(encoded)), byref(binary))
    module = ctypes.string_at(binary.contents.data, 4 * binary.contents.count)
    call("SPIRV-Tools-shared", "spvBinaryDestroy", None, binary)
    return module[:4] + bytes([0, minor_version, 1, 0]) + module[8:]
