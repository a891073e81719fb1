#!/usr/bin/env python3
"""Random HLSL that chooses resources at run time, legalized and run beside a twin that does not.

One source is compiled twice. With TWIN, a resource is a number, and each use tries every resource
by name, so the twin has no choice to legalize. glslang takes textures, samplers and images. DXC
also takes buffers, counters and acceleration structures. Run it with PYTHONPATH=tests.
"""

import argparse
import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import harness

SINGLES, ELEMENTS = 2, 3


@dataclass(frozen=True)
class Kind:
    type: str
    register: str
    uses: tuple = ()  # of the resource `r`
    in_lists: bool = True  # DXC loses counters there, in out parameters and in assigned results


KINDS = {
    "Tex": Kind("Texture2D<float4>", "t", ("sum += uint(r.Load(int3(me & 7, 1, 0)).x * 999)",)),
    "Smp": Kind("SamplerState", "s"),
    "Img": Kind(
        "RWTexture2D<uint>",
        "u",
        ("sum += r[uint2(me & 7, 0)]", "InterlockedAdd(r[uint2(me & 3, 1)], me + 1)"),
    ),
    "Bytes": Kind(
        "ByteAddressBuffer", "t", ("sum += r.Load(4 * (me & 7))", "sum += dot(r.Load3(16), 3u)")
    ),
    "Words": Kind("RWByteAddressBuffer", "u", ("sum += r.Load(8)", "r.InterlockedAdd(40, me)")),
    "Counted": Kind(
        "RWStructuredBuffer<int>", "u", ("r.IncrementCounter()", "sum += r[me & 7]"), in_lists=False
    ),
    "Table": Kind("ConstantBuffer<Rows>", "b", ("sum += r.rows[me & 3].y", "sum += r.last")),
    "Scene": Kind(
        "RaytracingAccelerationStructure",
        "t",
        (
            "RayQuery<RAY_FLAG_FORCE_OPAQUE> q; RayDesc d = {0.1, 0.2, -4, 0, 0, 0, 1, 99}; "
            "q.TraceRayInline(r, 0, 255, d); q.Proceed(); "
            "if (q.CommittedStatus()) sum += uint(q.CommittedRayT() * 64)",
        ),
    ),
}
GLSLANG_KINDS = ["Tex", "Img"]

SAMPLES_ANYWHERE = ("t.SampleLevel(s, uv, 1)", "t.Gather(s, uv)")
SAMPLES_IN_QUADS = (
    "t.Sample(s, uv)",
    "t.Sample(s, uv * 2, int2(1, -1))",
    "t.SampleBias(s, uv, 1)",
    "t.CalculateLevelOfDetail(s, uv * 2)",
)

# `K` stands for the kind. A function that returns from a loop, and two with out parameters.
HELPERS = """
static K keptK;
struct KHolder { K r; uint n; K2 };
K pickK(uint n, K a, K b) {
    for (uint i = 0; i < (n & 3); i++) if ((n >> i) & 4) return b;
    if (n & 8) return K_0;
    return a;
}
void swapK(inout K a, inout K b) { K c = a; a = b; b = c; }
void fillK(uint n, K a, out KHolder h) { h.n = n; h.r = K_1; if (n & 1) h.r = a; FILL2 }
"""


def every_resource(name):
    return [f"{name}{i}" for i in range(SINGLES)] + [f"{name}s[{i}]" for i in range(ELEMENTS)]


def declare(name, kind):
    """The resources of a kind, and its uses as functions, for the program and for the twin."""
    first = 8 * list(KINDS).index(name) + 2
    lines = [
        f"{kind.type} {name}{i} : register({kind.register}{first + i});" for i in range(SINGLES)
    ]
    lines.append(f"{kind.type} {name}s[{ELEMENTS}] : register({kind.register}{first + SINGLES});")
    lines += ["#ifdef TWIN", f"#define {name} uint", f"#define {name}_at(i) ({SINGLES} + (i))"]
    lines += [f"#define {name}_{i} {i}u" for i in range(SINGLES)]
    for number, use in enumerate(kind.uses):
        cases = [re.sub(r"\br\b", resource, use) for resource in every_resource(name)]
        body = " ".join(f"if (n == {i}) {{ {case}; }}" for i, case in enumerate(cases))
        lines.append(f"void use{name}{number}(uint n) {{ {body} }}")
    lines += ["#else", f"#define {name} {kind.type}"]
    lines.append(f"#define {name}_at(i) {name}s[NonUniformResourceIndex(i)]")
    lines += [f"#define {name}_{i} {name}{i}" for i in range(SINGLES)]
    lines += [f"void use{name}{n}({name} r) {{ {use}; }}" for n, use in enumerate(kind.uses)]
    helpers = HELPERS.replace("K2", "K two[2];" if kind.in_lists else "")
    helpers = helpers.replace("FILL2", "h.two[0] = a; h.two[1] = K_0;" if kind.in_lists else "")
    return [*lines, "#endif", helpers.replace("K", name)]


def declare_sample(number, sample):
    """The twin samples every pair with all of its quad, and keeps one result."""
    pairs = [
        f"v = {re.sub(r'^t', texture, sample).replace('(s,', f'({sampler},')}; "
        f"if (t == {i} && s == {k}) kept = v;"
        for i, texture in enumerate(every_resource("Tex"))
        for k, sampler in enumerate(every_resource("Smp"))
    ]
    head = f"float4 sample{number}(Tex t, Smp s)"
    twin = f"{head} {{ float4 v, kept = 0; {' '.join(pairs)} return kept; }}"
    return ["#ifdef TWIN", twin, "#else", f"{head} {{ return {sample}; }}", "#endif"]


class Program:
    def __init__(self, seed, has_dxc):
        self.random = random.Random(seed)
        self.has_dxc = has_dxc
        others = [name for name in KINDS if name != "Smp"] if has_dxc else GLSLANG_KINDS
        self.kinds = [self.random.choice(["Tex", *others])]
        self.samples = []
        if self.kinds == ["Tex"]:
            self.kinds.append("Smp")
            self.samples = [self.random.choice(s) for s in (SAMPLES_ANYWHERE, SAMPLES_IN_QUADS)]
        self.is_fragment = bool(self.samples)
        self.is_uniform = self.random.random() < 0.25
        self.counters = []

    def number(self):
        sources = ["mode.x", "mode.y", *self.counters]
        sources += [] if self.is_uniform else ["(me * 37)", "(me + mode.z)"]
        return f"({self.random.choice(sources)} >> {self.random.choice([0, 0, 1, 2])})"

    def index(self, length):
        return self.random.choice(
            [str(self.random.randrange(length)), f"{self.number()} % {length}"]
        )

    def place(self, name):
        places = [f"a{name}", f"b{name}", f"kept{name}", f"one{name}.r"]
        if KINDS[name].in_lists:
            places += [
                f"list{name}[{self.index(3)}]",
                f"many{name}[{self.index(2)}].r",
                f"many{name}[{self.index(2)}].two[{self.index(2)}]",
            ]
        return self.random.choice(places)

    def value(self, name, depth=1):
        form = self.random.randrange(5 if depth else 4)
        if form == 0:
            return f"{name}_{self.random.randrange(SINGLES)}"
        if form == 1:
            index = self.index(ELEMENTS)
            return f"{name}_at({index if self.has_dxc else re.sub('me|i[0-9]', 'mode.w', index)})"
        if form < 4:
            return self.place(name)
        return f"pick{name}({self.number()}, {self.value(name, 0)}, {self.value(name, 0)})"

    def use(self, name, in_quads):
        if self.samples and (name == "Smp" or self.random.random() < 0.7):
            operands = f"{self.value('Tex')}, {self.value('Smp')}"
            return f"color = color * 0.5 + sample{int(in_quads)}({operands});"
        number = self.random.randrange(len(KINDS[name].uses))
        return f"sum *= 3; use{name}{number}({self.value(name)});"

    def block(self, depth):
        return " ".join(self.statement(depth) for _ in range(self.random.randint(1, 3)))

    def loop(self, depth):
        counter = f"i{len(self.counters)}"
        bound = self.random.choice(["3", f"{self.number()} % 4"])
        self.counters.append(counter)
        leave = self.random.choice(["", "", f"if ({self.number()} & 2) break;"])
        body = f"{self.block(depth)} {leave} {self.block(0)}"
        self.counters.pop()
        return f"for (uint {counter} = 0; {counter} < {bound}; {counter}++) {{ {body} }}"

    def statement(self, depth):
        name = self.random.choice(self.kinds)
        form = self.random.randrange(10 if depth else 6)
        if form < 2 or (form < 5 and not KINDS[name].in_lists):
            return f"{self.place(name)} = {self.value(name, KINDS[name].in_lists)};"
        if form == 2:
            return f"swap{name}(a{name}, b{name});"
        if form == 3:
            fill = f"fill{name}({self.number()}, {self.value(name)}, one{name});"
            return f"{fill} many{name}[{self.index(2)}] = one{name};"
        if form == 4:
            return f"one{name} = many{name}[{self.index(2)}]; sum += one{name}.n;"
        if form < 6:
            return self.use(name, False)
        if form < 8:
            arms = self.block(depth - 1), self.block(depth - 1)
            return f"if ({self.number()} & 1) {{ {arms[0]} }} else {{ {arms[1]} }}"
        if form == 8:
            return f"{{ {self.loop(depth - 1)} }}"
        cases = (f"{label}: {self.block(depth - 1)} break;" for label in ("case 1", "default"))
        return f"switch ({self.number()} & 3) {{ {' '.join(cases)} }}"

    def locals(self, name):
        text = "K aK = K_0; K bK = K_1; keptK = K_at(1); KHolder oneK; oneK.r = aK;"
        if KINDS[name].in_lists:
            text += " fillK(2, aK, oneK);"
            text += " K listK[3]; listK[0] = K_1; listK[1] = K_at(2); listK[2] = K_0;"
            text += " KHolder manyK[2]; manyK[0] = oneK; fillK(1, keptK, oneK); manyK[1] = oneK;"
        return text.replace("K", name)

    def source(self):
        lines = [
            "struct Rows { uint4 rows[4]; uint last; };",
            "cbuffer Modes : register(b0) { uint4 mode; };",
            "static uint me, sum; static float2 uv;",
        ]
        if not self.has_dxc:  # glslang lacks it, so there every such index is uniform
            lines.append("#define NonUniformResourceIndex(i) (i)")
        for name in self.kinds:
            lines += declare(name, KINDS[name])
        for number, sample in enumerate(self.samples):
            lines += declare_sample(number, sample)
        if self.is_fragment:
            lines.append("float4 main(float4 at : SV_Position, out uint total : SV_Target1)")
            lines.append(": SV_Target0 { me = uint(at.x) + 5 * uint(at.y); uv = at.xy * 0.11;")
        else:
            lines.append("RWStructuredBuffer<uint> totals : register(u1);")
            lines.append("[numthreads(16, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {")
            lines.append("me = id.x;")
        lines += ["sum = 0; float4 color = 0;", *map(self.locals, self.kinds)]
        for _ in range(3):
            lines += [self.block(2), self.use(self.random.choice(self.kinds), True)]
        lines.append("total = sum; return color; }" if self.is_fragment else "totals[me] = sum; }")
        return "\n".join(lines) + "\n"


def compile_hlsl(source, output, is_fragment, dxc, *flags):
    if dxc:
        profile = "ps_6_5" if is_fragment else "cs_6_5"
        raw = ["-spirv", "-fcgl", "-Vd", "-fspv-target-env=vulkan1.3"]
        harness.run(dxc, "-T", profile, *raw, *flags, source, "-Fo", output)
    else:
        stage = "frag" if is_fragment else "comp"
        hlsl = ["-D", "-Od", "-e", "main", "-S", stage, *flags]
        output.write_bytes(harness.compile_glsl(source, *hlsl))


def check(folder, seeds, dxc=None, driver=None):
    """Asserts that each program becomes valid and computes what its twin does."""
    for name in ("source", "raw/twin", "raw/chosen"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        program = Program(seed, dxc is not None)
        source = folder / "source" / f"{seed}.hlsl"
        source.write_text(program.source(), encoding="utf-8")
        for side, flags in (("twin", ["-DTWIN"]), ("chosen", [])):
            output = folder / "raw" / side / f"{seed}.spv"
            compile_hlsl(source, output, program.is_fragment, dxc, *flags)
    target = ["--target-env", "vulkan1.3"]
    recipe = ["--legalize-hlsl", "-O", "--trim-capabilities"]
    harness.spvkit("opt", *target, *recipe, folder / "raw", "--out-dir", folder / "legal")
    harness.run(harness.tool("spirv-val"), *target, folder / "legal")
    sides = [folder / "legal" / side for side in ("twin", "chosen")]
    return harness.verify("--rounds", "8", *sides, driver=driver).text


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="an empty one, for the sources and modules")
    parser.add_argument("--dxc", help="the path of DXC; without it glslang compiles")
    parser.add_argument("--driver", choices=harness.DRIVERS)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    sys.stdout.write(check(options.folder.absolute(), seeds, options.dxc, options.driver))


if __name__ == "__main__":
    main()
