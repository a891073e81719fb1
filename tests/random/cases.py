"""From a seed to everything that one random test needs: a module, and what spvkit does to it."""

import random
import re
from dataclasses import dataclass

import graph_blocks
import graphs
import programs
import specialization
from float_modes import with_modes
from kinds import GRAPH_KINDS, PROGRAMS, Traits, traits_of
from reshape import GRAPH_RESHAPES, KERNEL_RESHAPES, RESHAPES, reshape
from resources import clears_overlay

import harness
import khronos

OTHER_STEPS = ["--merge-return", "--dead-functions", "-Os", "--loop-invariant-code-motion"]
OTHER_STEPS += ["--loop-unroll-partial=2", "--inline=size", "--code-sink", "--loop-unswitch"]
OTHER_STEPS += ["--loop-peeling", "--loop-fusion=64", "--loop-fission=1", "--share-code"]
OTHER_STEPS += ["--share-tails"]
RARE_STEPS = """
    --legalize-hlsl --dead-members --strip-debug --canonicalize-ids --trim-capabilities
    --fold-spec-const-op-composite --remove-unused-interface-variables --fix-func-call-param
    --replace-desc-array-access-using-var-index --nonwritable-propagation --fix-storage-class
    --workaround-1209 --remove-dont-inline
""".split()  # noqa: SIM905
ATTEMPTS = 30


@dataclass
class Case:
    traits: Traits
    programs: dict  # from the number of each to its text
    rewrites: list
    source: str
    module: bytes
    reference: bytes  # the module with the values below
    values: dict  # of specialization constants
    libraries: list  # the functions of each

    @property
    def source_name(self):
        if self.traits.kind in GRAPH_KINDS:
            return "input.spvasm"
        return "input.frag" if "fragment" in self.traits else "input.comp"

    def commands(self, flags, output):
        """The spvkit commands that make `output` of input.spv, with `flags` as the recipe."""
        last = ["--target-env", self.traits.environment, "-o", output]
        last += [f"--spec={id_}={value}" for id_, value in self.values.items()]
        if not self.libraries:
            return [["opt", *last, *flags, "input.spv"]]
        parts = [f"part{index}.spv" for index in range(len(self.libraries) + 1)]
        commands = []
        for part, own in zip(parts, [[], *self.libraries]):
            others = [name for library in self.libraries if library != own for name in library]
            cut = [f"--export={name}" for name in own] + [f"--import={name}" for name in others]
            commands.append(
                ["lib", "input.spv", *cut, *["--drop-entry-points"] * bool(own), "-o", part]
            )
        commands.append(["opt", "-j1", *flags, *parts, "--out-dir", "apart"])
        again = flags if self.traits.seed % 3 else ()
        return [*commands, ["link", *last, *again, *(f"apart/{part}" for part in parts)]]


def mark_aliases(text):
    """GLSL cannot say that two blocks of one binding overlap, but SPIR-V has to."""
    ids = re.findall(r'OpName (%\d+) "(?:data|alias)"', text)
    first = text.index("OpDecorate ")
    return text[:first] + "".join(f"OpDecorate {id_} Aliased\n" for id_ in ids) + text[first:]


def clear_overlay(text):
    """Gives the block `cleared` an initializer, and lists it with the entry point."""
    variable = re.search(r'OpName (%\d+) "cleared"', text)[1]
    block = re.search(r'OpName (%\d+) "Cleared"', text)[1]
    null = rf"%zeros = OpConstantNull {block}\n\g<0> %zeros"
    text = re.sub(rf"{variable} = OpVariable %\d+ Workgroup", null, text)
    return re.sub(rf"OpEntryPoint (?!.*{variable}\b).*", rf"\g<0> {variable}", text)


def compile_programs(traits, source):
    stage = "frag" if "fragment" in traits else "comp"
    module = khronos.compile_glsl(source, stage, traits.version, traits.debug)
    text = with_modes(mark_aliases(khronos.disassemble(module)), traits.float_modes)
    return clear_overlay(text) if clears_overlay(traits) else text


def choose_libraries(traits, text):
    """Deals the functions out to the program and one or two libraries."""
    libraries = [[] for _ in range(1 + traits.seed % 2)]
    for name in re.findall(r'OpName %\d+ "((?:fn|program)\d+)\(', text):
        rng = random.Random(f"{name} {traits.seed}")
        if rng.random() < 0.7:
            rng.choice(libraries).append(name)
    return [library for library in libraries if library]


def choose_rewrites(traits):
    if traits.kind in GRAPH_KINDS:
        return KERNEL_RESHAPES if traits.is_kernel else GRAPH_RESHAPES
    is_reshaped = not traits.debug and random.Random(f"shape {traits.seed}").random() < 0.6
    return list(RESHAPES) * is_reshaped


def build(traits, texts, rewrites):
    """The case that holds some programs. Raises RejectedError if they make no valid module."""
    if traits.kind in GRAPH_KINDS:
        text = source = graph_blocks.combine(traits, texts)
    else:
        source = programs.combine(traits, texts)
        text = compile_programs(traits, source)
    if rewrites:
        text = reshape(text, traits.seed, rewrites)
    module = reference = khronos.assemble(text, traits.version)
    khronos.validate(module, traits.environment)
    values = specialization.choose_values(traits.seed) if "specialization" in traits else {}
    if values:
        reference = khronos.assemble(specialization.specialize(text, values), traits.version)
    libraries = choose_libraries(traits, text) if "libraries" in traits else []
    return Case(traits, texts, rewrites, source, module, reference, values, libraries)


def make_case(seed, scale=1):
    """glslang makes an invalid module of about one program in 200; others are taken then."""
    traits = traits_of(seed)
    generate = graphs.generate if traits.kind in GRAPH_KINDS else programs.generate
    for attempt in range(ATTEMPTS):
        texts = {n: generate(f"{seed}.{n}.{attempt}", traits, n, scale) for n in range(PROGRAMS)}
        try:
            return build(traits, texts, choose_rewrites(traits))
        except khronos.RejectedError as error:
            reason = error
    raise AssertionError(f"no valid module for seed {seed}: {reason}")


def recipes(seed):
    """-O, and passes in a random order."""
    rng = random.Random(f"order {seed}")
    steps = (harness.standard_passes() + OTHER_STEPS) * 3 + RARE_STEPS
    return [("-O",), tuple(rng.choices(steps, k=rng.choice([1, 2, 4, 6, 8, 12, 16])))]
