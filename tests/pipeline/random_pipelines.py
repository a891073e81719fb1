"""Seeded random pipelines, as assembly, with nothing undefined in them.

Each stage reads some scalars of its inputs and writes all of its outputs, in each of the ways that
compilers do. An output scalar is a constant, a uniform value, or computed from what was read; the
choices are few, so that duplicates are common, and now and then one vertex or path differs."""

import contextlib
import random
from dataclasses import dataclass

from assembly import Assembly, elements, is_leaf, part, scalar_paths, vector
from random_interfaces import InterfaceMaker, as_declared_by_consumer, is_wide_aggregate, scalars_of

MODELS = {
    "vert": "Vertex",
    "tesc": "TessellationControl",
    "tese": "TessellationEvaluation",
    "geom": "Geometry",
    "task": "TaskEXT",
    "mesh": "MeshEXT",
    "frag": "Fragment",
}
SHAPES = [
    ("vert", "frag"),
    ("vert", "geom", "frag"),
    ("vert", "tesc", "tese", "frag"),
    ("vert", "frag"),
    ("vert", "tesc", "tese", "geom", "frag"),
    ("mesh", "frag"),
    ("vert", "frag"),
    ("task", "mesh", "frag"),
]
MODES = {
    "tesc": ["OutputVertices 3"],
    "tese": ["Triangles", "SpacingEqual", "VertexOrderCcw"],
    "geom": ["Triangles", "Invocations 1", "OutputTriangleStrip", "OutputVertices 3"],
    "task": ["LocalSize 1 1 1"],
    "mesh": ["LocalSize 3 1 1", "OutputVertices 3", "OutputPrimitivesEXT 1", "OutputTrianglesEXT"],
    "frag": ["OriginUpperLeft"],
}
VEC4 = vector("f32", 4)
UNIFORMS = ("struct", 0, (VEC4, ("matrix", VEC4, 4), "f32", "u32"))
CONVERSIONS = {"f16": "OpFConvert", "f64": "OpFConvert", "i64": "OpSConvert", "i32": "OpBitcast"}


@dataclass
class Port:
    variable: str
    storage: str
    kind: object
    rate: str = ""
    vertices: int = 0
    is_smooth: bool = False


class StageWriter:
    """Values are computed as f32 or u32, and converted on the way in and out."""

    def __init__(self, rng, assembly, stage):
        self.rng, self.a, self.stage = rng, assembly, stage
        self.listed, self.blocks = [], {}
        self.values = {"f32": [], "u32": []}
        self.function = assembly.new_id()
        self.uses_uniforms = rng.random() < 0.8
        self.row_major = False

    def u32(self, value):
        return self.a.constant("u32", value)

    def f32(self, value):
        return self.a.constant("f32", value)

    def add_port(self, storage, kind, *decorations, vertices=0, initializer=""):
        outer = ("array", kind, vertices) if vertices else kind
        variable = self.a.variable(storage, outer, initializer)
        self.a.decorate(variable, *decorations)
        if storage in ("Input", "Output") or self.a.version >= 4:
            self.listed.append(variable)
        return Port(variable, storage, kind, vertices=vertices)

    def built_in(self, name, kind):
        port = self.add_port("Input", kind, f"BuiltIn {name}")
        return self.a.value("OpLoad", kind, port.variable)

    def vertex_count(self, storage, rate):
        if rate:
            return int(self.stage == "mesh")
        if storage == "Output":
            return 3 * (self.stage in ("tesc", "mesh"))
        return {"tesc": 32, "tese": 32, "geom": 3}.get(self.stage, 0)

    def declare(self, storage, varying, interpolated):
        a, kind = self.a, varying.kind
        if varying.members:
            kind = ("struct", self.rng.getrandbits(32), kind[2])
            a.decorate(a.type(kind), "Block")
            for index, member in enumerate(varying.members):
                a.decorate(a.type(kind), *member.decorations(interpolated), member=index)
        if any("Sample" in v.interpolation for v in (varying, *varying.members)):
            a.require("SampleRateShading")
        if "f16" in scalars_of(kind):
            a.require("StorageInputOutput16")
            a.declare("extensions", 'OpExtension "SPV_KHR_16bit_storage"')
        if varying.rate == "PerPrimitiveEXT":
            self.require_mesh_shading()
        vertices = self.vertex_count(storage, varying.rate)
        initializer = ""
        if storage == "Output" and self.stage in ("vert", "tese") and self.rng.random() < 0.1:
            initializer = a.intern(f"OpConstantNull {a.type(kind)}")
        decorations = varying.decorations(interpolated)
        port = self.add_port(
            storage, kind, *decorations, vertices=vertices, initializer=initializer
        )
        port.rate = varying.rate
        port.is_smooth = not varying.members and "Flat" not in varying.interpolation
        return port

    def declare_position(self, storage, as_block):
        vertices = self.vertex_count(storage, "")
        if not as_block:
            return self.add_port(storage, VEC4, "BuiltIn Position", vertices=vertices), ()
        kind = ("struct", self.rng.getrandbits(32), (VEC4, "f32"))
        self.a.decorate(self.a.type(kind), "Block")
        self.a.decorate(self.a.type(kind), "BuiltIn Position", member=0)
        self.a.decorate(self.a.type(kind), "BuiltIn PointSize", member=1)
        return self.add_port(storage, kind, vertices=vertices), (0,)

    def require_mesh_shading(self):
        self.a.require("MeshShadingEXT")
        self.a.declare("extensions", 'OpExtension "SPV_EXT_mesh_shader"')

    def address(self, port, vertex, path, last=None):
        """`last` is a computed index that follows the path."""
        indices = [vertex] * bool(port.vertices) + [self.u32(index) for index in path]
        kind = part(port.kind, (*path, 0) if last else path)
        indices += [last] if last else []
        if not indices:
            return port.variable
        pointer = self.a.pointer(port.storage, kind)
        return self.a.value("OpAccessChain", pointer, port.variable, *indices)

    def uniform(self, storage, path):
        a = self.a
        if storage not in self.blocks:
            kind = ("struct", self.rng.getrandbits(32), UNIFORMS[2])
            a.decorate(a.type(kind), "Block")
            for member, offset in enumerate((0, 16, 80, 84)):
                a.decorate(a.type(kind), f"Offset {offset}", member=member)
            order = "RowMajor" if self.row_major else "ColMajor"
            a.decorate(a.type(kind), order, "MatrixStride 16", member=1)
            binding = ["DescriptorSet 0", "Binding 0"] * (storage == "Uniform")
            self.blocks[storage] = self.add_port(storage, kind, *binding)
        return self.load(self.blocks[storage], None, path)

    def any_index(self, count):
        return self.a.value("OpUMod", "u32", self.uniform("PushConstant", (3,)), self.u32(count))

    @contextlib.contextmanager
    def when(self, condition):
        body, merge = self.a.new_id(), self.a.new_id()
        self.a.do("OpSelectionMerge", merge, "None\nOpBranchConditional", condition, body, merge)
        self.a.do(body, "= OpLabel")
        yield
        self.a.do("OpBranch", merge, "\n", merge, "= OpLabel")

    def load(self, port, vertex, path):
        """One scalar, from a load of it or of anything that holds it."""
        rng, a = self.rng, self.a
        cut = rng.randint(0, len(path))
        holder = part(port.kind, path[:cut])
        if port.vertices == 3 and port.storage == "Input" and rng.random() < 0.05:
            value = a.value("OpLoad", ("array", port.kind, 3), port.variable)
            return a.value(
                "OpCompositeExtract", part(port.kind, path), value, rng.randrange(3), *path
            )
        if cut < len(path) and holder[0] != "struct" and port.storage in ("Input", "Output"):
            indexed = rng.random() < (0.02 if is_leaf(holder) else 0.12)
        else:
            indexed = False
        index = self.any_index(holder[2]) if indexed else None
        pointer = self.address(port, vertex, path[:cut], index)
        cut += indexed
        kind = part(port.kind, path[:cut])
        can_interpolate = port.is_smooth and self.stage == "frag" and port.storage == "Input"
        if can_interpolate and kind in ("f32", VEC4) and not indexed and rng.random() < 0.1:
            a.require("InterpolationFunction")
            value = a.value("OpExtInst", kind, "%glsl InterpolateAtCentroid", pointer)
        else:
            value = a.value("OpLoad", kind, pointer)
        if cut == len(path):
            return value
        return a.value("OpCompositeExtract", part(port.kind, path), value, *path[cut:])

    def read(self, port, vertex, path):
        scalar, value = part(port.kind, path), self.load(port, vertex, path)
        base = "f32" if scalar[0] == "f" else "u32"
        if scalar != base:
            value = self.a.value(CONVERSIONS[scalar], base, value)
        self.values[base].append(value)

    def read_some(self, ports, pick_vertex):
        for port in ports:
            share = self.rng.choice([0, 0.2, 0.5, 1, 1])
            for path in scalar_paths(port.kind):
                if self.rng.random() < share:
                    self.read(port, pick_vertex(), path)

    def uniform_value(self, base):
        rng, a = self.rng, self.a
        storage = rng.choice(["Uniform", "PushConstant"])
        if base == "u32":
            return a.value("OpBitwiseAnd", base, self.uniform(storage, (3,)), self.u32(7))
        value = self.uniform(storage, rng.choice(scalar_paths(UNIFORMS)[:-1]))
        for _ in range(rng.choice([0, 0, 1, 4])):
            value = a.value(rng.choice(["OpFMul", "OpFAdd"]), base, value, self.f32(0.75))
        return value

    def make_palette(self):
        """What outputs choose from: for each base type, the fixed values and then the others."""
        rng, a = self.rng, self.a
        palette = {"f32": [self.f32(0.5), self.f32(-2)], "u32": [self.u32(0), self.u32(5)]}
        for base, operations in (
            ("f32", ["OpFAdd", "OpFMul"]),
            ("u32", ["OpIAdd", "OpBitwiseXor"]),
        ):
            palette[base] += [self.uniform_value(base) for _ in range(2 * self.uses_uniforms)]
            values = self.values[base] or palette[base]
            for _ in range(rng.choice([3, 10, 30])):
                value = rng.choice(values)
                if rng.random() < 0.6:
                    value = a.value(rng.choice(operations), base, value, rng.choice(values))
                palette[base].append(value)
        return palette

    def compose(self, kind, palette, choices):
        if not isinstance(kind, str):
            parts = [self.compose(inner, palette, choices) for inner in elements(kind)]
            return self.a.value("OpCompositeConstruct", kind, *parts)
        base = "f32" if kind[0] == "f" else "u32"
        value = palette[base][choices.randrange(1 << 16) % len(palette[base])]
        return value if kind == base else self.a.value(CONVERSIONS[kind], kind, value)

    def write(self, port, vertex, palette, choices, path=()):
        kind = part(port.kind, path)
        if elements(kind) and self.rng.random() < (0.25 if is_leaf(kind) else 0.7):
            for index in range(len(elements(kind))):
                self.write(port, vertex, palette, choices, (*path, index))
            return
        value = self.compose(kind, palette, choices)
        self.a.do("OpStore", self.address(port, vertex, path), value)

    def write_again(self, port, vertex, palette):
        """Overwrites a part: always, on one path, or at a computed index."""
        rng, a = self.rng, self.a
        path = rng.choice(scalar_paths(port.kind))
        path = path[: rng.randint(0, len(path))]
        kind, roll = part(port.kind, path), rng.random()
        if roll < 0.3 and kind[0] in ("array", "matrix"):
            pointer = self.address(port, vertex, path, self.any_index(kind[2]))
            a.do("OpStore", pointer, self.compose(kind[1], palette, rng))
        elif roll < 0.7:
            bit = a.value("OpBitwiseAnd", "u32", rng.choice(self.values["u32"]), self.u32(1))
            with self.when(a.value("OpIEqual", "bool", bit, self.u32(0))):
                self.write(port, vertex, palette, rng, path)
        else:
            self.write(port, vertex, palette, rng, path)

    def write_all(self, ports, vertex, palette, seed):
        for number, port in enumerate(ports):
            self.write(port, vertex, palette, random.Random(seed + number))
            if self.rng.random() < 0.2:
                self.write_again(port, vertex, palette)
            if self.stage not in ("tesc", "mesh") and self.rng.random() < 0.15:
                path = self.rng.choice(scalar_paths(port.kind))
                self.read(port, vertex, path)
                base = "f32" if part(port.kind, path)[0] == "f" else "u32"
                palette = {**palette, base: [*palette[base][:-3], *self.values[base][-1:] * 3]}

    def corner(self, index):
        """A vertex of a triangle that covers much of the picture, with perspective."""
        a = self.a
        index = a.value("OpUMod", "u32", index, self.u32(3))
        lanes = []
        for choices in ((-0.9, 1.7, -0.4), (-0.8, -1.1, 1.4), (0.5, 0.5, 0.5), (1, 2, 1.5)):
            table = a.value("OpCompositeConstruct", vector("f32", 3), *map(self.f32, choices))
            lanes.append(a.value("OpVectorExtractDynamic", "f32", table, index))
        return a.value("OpCompositeConstruct", VEC4, *lanes)

    def note_index(self, index):
        self.values["u32"].append(index)
        self.values["f32"].append(self.a.value("OpConvertUToF", "f32", index))


class PipelineWriter:
    """There is a method for the body of each stage."""

    stage_writer = StageWriter

    def __init__(self, seed, halves):
        self.rng = rng = random.Random(seed)
        self.stages = SHAPES[seed % len(SHAPES)]
        self.scalars = ["f32"] * 6 + ["i32", "u32"]
        self.scalars += rng.choice([[], [], ["f64", "i64"], ["f64"]]) + ["f16"] * 3 * halves
        self.position_is_block = rng.random() < 0.6
        self.passes_position = rng.random() < 0.6
        self.row_major = rng.random() < 0.3
        self.options = [
            option
            for option, chance in (
                ("--keep-locations", 0.12),
                ("--move-uniforms", 0.4),
                ("--exact", 0.1),
            )
            if rng.random() < chance
        ]
        self.w = self.inputs = self.outputs = None

    def modules(self):
        """From each file's suffix to its text."""
        rng, result = self.rng, {}
        versions = [4, 5, 6] if "mesh" in self.stages else [0, 3, 4, 6]
        shared = Assembly(rng.choice(versions)) if rng.random() < 0.12 else None
        varyings = InterfaceMaker(rng, ["f32"] * 4 + ["u32"]).attributes()
        for stage in self.stages:
            assembly = shared or Assembly(rng.choice(versions))
            varyings = self.write_stage(assembly, stage, varyings)
            result["all" if shared else stage] = assembly
        return {suffix: assembly.text() for suffix, assembly in result.items()}

    def write_stage(self, a, stage, incoming):
        rng = self.rng
        self.w = w = self.stage_writer(rng, a, stage)
        w.row_major = self.row_major
        outgoing = []
        if stage not in ("task", "frag"):
            other_rate = {"tesc": "Patch", "mesh": "PerPrimitiveEXT"}.get(stage, "")
            outgoing = InterfaceMaker(rng, self.scalars).varyings(other_rate, 22)
        if stage == "mesh":  # lavapipe misreads a mesh stage's arrays of 64-bit scalars
            outgoing = [varying for varying in outgoing if not is_wide_aggregate(varying)]
        declared = [] if stage in ("task", "mesh") else as_declared_by_consumer(rng, incoming)
        self.inputs = [w.declare("Input", varying, stage == "frag") for varying in declared]
        is_decorated = stage == self.stages[-2] and rng.random() < 0.5
        self.outputs = [w.declare("Output", varying, is_decorated) for varying in outgoing]
        if stage == self.stages[-2] and stage != "mesh":
            self.capture_some()

        signature = a.intern(f"OpTypeFunction {a.type('void')}")
        a.do(w.function, "= OpFunction", a.type("void"), "None", signature)
        a.do(a.new_id(), "= OpLabel")
        getattr(self, stage)()
        a.do("OpFunctionEnd" if stage == "task" else "OpReturn\nOpFunctionEnd")
        entry_point = f'OpEntryPoint {MODELS[stage]} {w.function} "main"'
        a.declare("entry_points", " ".join([entry_point, *w.listed]))
        for mode in MODES.get(stage, ()):
            a.declare("modes", f"OpExecutionMode {w.function} {mode}")
        return outgoing

    def capture_some(self):
        a = self.w.a
        plain = [p for p in self.outputs if is_leaf(p.kind) and scalars_of(p.kind) == {"f32"}]
        if plain and self.rng.random() < 0.2:
            a.require("TransformFeedback")
            a.declare("modes", f"OpExecutionMode {self.w.function} Xfb")
            a.decorate(self.rng.choice(plain).variable, "XfbBuffer 0", "XfbStride 16", "Offset 0")

    def position_source(self):
        """A function from a vertex index to its position."""
        w = self.w
        if not self.passes_position:
            return w.corner
        port, path = w.declare_position("Input", self.position_is_block)
        return lambda vertex: w.a.value("OpLoad", VEC4, w.address(port, vertex, path))

    def position_sink(self):
        w = self.w
        port, path = w.declare_position("Output", self.position_is_block or w.stage == "mesh")
        return lambda vertex, value: w.a.do("OpStore", w.address(port, vertex, path), value)

    def any_vertex(self):
        return self.w.u32(self.rng.randrange(3))

    def write_outputs(self, vertex, rate=""):
        ports = [port for port in self.outputs if port.rate == rate]
        self.w.write_all(ports, vertex, self.w.make_palette(), self.rng.getrandbits(32))

    def vert(self):
        w = self.w
        index = w.built_in("VertexIndex", "u32")
        w.note_index(index)
        w.read_some(self.inputs, self.any_vertex)
        self.write_outputs(None)
        self.position_sink()(None, w.corner(index))

    def tesc(self):
        w, a = self.w, self.w.a
        a.require("Tessellation")
        index = w.built_in("InvocationId", "u32")
        w.note_index(index)
        w.read_some(self.inputs, lambda: self.rng.choice([index, index, self.any_vertex()]))
        self.write_outputs(index)
        self.position_sink()(index, self.position_source()(index))
        a.do("OpControlBarrier", w.u32(2), w.u32(4), w.u32(0))
        per_vertex = [port for port in self.outputs if not port.rate]
        w.read_some(self.rng.sample(per_vertex, len(per_vertex) // 2), self.any_vertex)
        with w.when(a.value("OpIEqual", "bool", index, w.u32(0))):
            self.write_outputs(None, "Patch")
            for name, count in (("TessLevelOuter", 4), ("TessLevelInner", 2)):
                port = w.add_port("Output", ("array", "f32", count), f"BuiltIn {name}", "Patch")
                for level in range(count):
                    a.do("OpStore", w.address(port, None, (level,)), w.f32(2))

    def tese(self):
        w, a = self.w, self.w.a
        a.require("Tessellation")
        coordinates = w.built_in("TessCoord", vector("f32", 3))
        source, position = self.position_source(), a.intern(f"OpConstantNull {a.type(VEC4)}")
        for corner in range(3):
            weight = a.value("OpCompositeExtract", "f32", coordinates, corner)
            w.values["f32"].append(weight)
            term = a.value("OpVectorTimesScalar", VEC4, source(w.u32(corner)), weight)
            position = a.value("OpFAdd", VEC4, position, term)
        w.note_index(w.built_in("PrimitiveId", "u32"))
        w.read_some(self.inputs, self.any_vertex)
        self.write_outputs(None)
        self.position_sink()(None, position)

    def geom(self):
        w, rng = self.w, self.rng
        w.a.require("Geometry")
        source, sink = self.position_source(), self.position_sink()
        w.note_index(w.built_in("PrimitiveId", "u32"))
        w.read_some(self.inputs, self.any_vertex)
        palette, seed = w.make_palette(), rng.getrandbits(32)
        for corner in range(3):
            for values in palette.values():
                values[4:] = rng.sample(values[4:], len(values[4:]))
            w.write_all(self.outputs, None, palette, seed)
            sink(None, source(w.u32(corner)))
            w.a.do("OpEmitVertex")

    def payload(self):
        return self.w.add_port("TaskPayloadWorkgroupEXT", "f32").variable

    def task(self):
        w = self.w
        w.require_mesh_shading()
        payload = self.payload()
        w.a.do("OpStore", payload, w.uniform_value("f32"))
        w.a.do("OpEmitMeshTasksEXT", w.u32(1), w.u32(1), w.u32(1), payload)

    def mesh(self):
        w, a = self.w, self.w.a
        w.require_mesh_shading()
        a.do("OpSetMeshOutputsEXT", w.u32(3), w.u32(1))
        index = w.built_in("LocalInvocationIndex", "u32")
        w.note_index(index)
        if "task" in self.stages:
            w.values["f32"].append(a.value("OpLoad", "f32", self.payload()))
        self.write_outputs(index)
        self.position_sink()(index, w.corner(index))
        with w.when(a.value("OpIEqual", "bool", index, w.u32(0))):
            self.write_outputs(w.u32(0), "PerPrimitiveEXT")
            kind = vector("u32", 3)
            port = w.add_port("Output", kind, "BuiltIn PrimitiveTriangleIndicesEXT", vertices=1)
            corners = a.value("OpCompositeConstruct", kind, *map(w.u32, range(3)))
            a.do("OpStore", w.address(port, w.u32(0), ()), corners)

    def frag(self):
        """Each scalar that is read has a weight of its own in one of eight sums."""
        w, a = self.w, self.w.a
        w.read_some(self.inputs, self.any_vertex)
        terms = [*w.values["f32"], *(w.uniform_value("f32") for _ in range(2 * w.uses_uniforms))]
        for value in w.values["u32"]:
            low_bits = a.value("OpUMod", "u32", value, w.u32(61))
            terms.append(a.value("OpConvertUToF", "f32", low_bits))
        sums = [w.f32(0.25)] * 8
        for number, term in enumerate(terms):
            weighted = a.value("OpFMul", "f32", term, w.f32(1 + number / 8))
            sums[number % 8] = a.value("OpFAdd", "f32", sums[number % 8], weighted)
        for location in range(2):
            color = a.value("OpCompositeConstruct", VEC4, *sums[location::2])
            a.do("OpStore", w.add_port("Output", VEC4, f"Location {location}").variable, color)


def generate(seed, halves=False):
    """The modules' texts by suffix, and options for `spvkit pipeline`.

    With `halves` there are 16-bit floats, which lavapipe cannot pass between stages."""
    writer = PipelineWriter(seed, halves)
    return writer.modules(), writer.options
