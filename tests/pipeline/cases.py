"""A test case that compiles small GLSL stages, links them, and checks every result alike."""

import functools
import json
import re
import shutil
import struct
import tempfile
from pathlib import Path

import interfaces
import wide

import harness

EXTENSIONS = {
    "geom": ["NV_geometry_shader_passthrough"],
    "mesh": ["EXT_mesh_shader"],
    "frag": [
        "EXT_mesh_shader",
        "EXT_fragment_shader_barycentric",
        "EXT_terminate_invocation",
        "AMD_shader_explicit_vertex_parameter",
    ],
}
FLOAT16_CAPABILITY = (2 << 16 | 17, 9)
POSITION = "gl_Position = vec4(gl_VertexIndex % 3 & 1, gl_VertexIndex % 3 >> 1, 0.5, 1) * 2 - 1;"
TESSELLATION_LEVELS = "".join(f"gl_TessLevelOuter[{i}] = 2;" for i in range(3))
TESSELLATION_LEVELS += "gl_TessLevelInner[0] = 2;"


def vertex(declarations, body):
    """It has `p`, an attribute at location 0."""
    return f"L(0) in vec4 p; {declarations} void main() {{ {POSITION} {body} }}"


def fragment(declarations, color):
    return f"{declarations} L(0) out vec4 color; void main() {{ color = {color}; }}"


@functools.cache
def compile_stage(stage, source):
    if "OpEntryPoint" in source:
        return harness.assemble(source, env="vulkan1.3")
    extensions = ["EXT_shader_explicit_arithmetic_types_float16", *EXTENSIONS.get(stage, ())]
    lines = ["#version 460", *(f"#extension GL_{name} : enable" for name in extensions)]
    lines += ["#define L(n) layout(location = n)", source]
    module = harness.compile_glsl("\n".join(lines), stage=stage)
    # Halves are then a type that may only be stored, which glslang cannot say of an interface.
    return module.replace(struct.pack("<2I", *FLOAT16_CAPABILITY), b"", 1)


class Result:
    def __init__(self, paths, report):
        self.paths = {path.name.split(".")[0]: path for path in paths}
        self.stages = interfaces.read_stages(paths)
        self.report = report["stages"]
        self.attributes = interfaces.locations(self.stages[0].inputs)
        self.colors = interfaces.locations(self.stages[-1].outputs)
        self.locations = [len(interfaces.locations(stage.outputs)) for stage in self.stages[:-1]]
        self.components = [len(stage.outputs) for stage in self.stages[:-1]]

    def text(self, stage):
        return harness.disassemble(self.paths[stage])

    def count(self, stage, pattern):
        return len(re.findall(pattern, self.text(stage)))


class PipelineCase(harness.TestCase):
    """What `link` made is run beside its input, all in one process, when the class is done."""

    @classmethod
    def setUpClass(cls):
        cls.to_run = []
        cls.kept = Path(tempfile.mkdtemp(prefix="spvkit-"))
        cls.addClassCleanup(shutil.rmtree, cls.kept)

    @classmethod
    def tearDownClass(cls):
        verdicts = wide.verify(cls.to_run, cls.kept, rounds=2) if cls.to_run else {}
        faults = [
            f"{name}: {''.join(found)}" for name, found in verdicts.items() if found[0] != "equal"
        ]
        if faults:
            raise AssertionError("\n".join(faults))

    def compile(self, **sources):
        return [self.write(f"{s}.spv", compile_stage(s, source)) for s, source in sources.items()]

    def link(self, *options, like=None, runs=True, **sources):
        """`like` has the stages that the result must behave as, where they are not its input."""
        inputs = self.compile(**sources)
        out_dir = self.kept / "out" / f"{self._testMethodName}{len(self.to_run)}"
        result = self.spvkit("pipeline", *inputs, *options, "--out-dir", out_dir, "--report", "-")
        outputs = [out_dir / path.name for path in inputs]
        for path in outputs:
            harness.validate(path, env="vulkan1.3")
        same_vectors = "--keep-locations" not in options
        self.assertEqual(interfaces.mismatches(interfaces.read_stages(outputs), same_vectors), [])
        self.assertLessEqual(interfaces.has_components(outputs), interfaces.has_components(inputs))
        if runs:
            references = self.compile(**{**sources, **(like or {})})
            kept = [shutil.copy(path, out_dir / f"reference.{path.name}") for path in references]
            self.to_run.append(wide.Case(out_dir.name, kept, outputs=outputs))
        return Result(outputs, json.loads(result.text))
