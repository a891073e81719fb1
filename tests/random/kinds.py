"""What a seed decides for a whole module: its kind, and what else its programs may use."""

import random
from dataclasses import dataclass

LANES = 8  # invocations of a program
PROGRAMS = 8  # in a module; each is a workgroup of one dispatch

GLSL_KINDS = [
    "plain",
    "reconvergence",
    "descriptors",
    "images",
    "addresses",
    "overlays",
    "floats",
    "specialization",
    "libraries",
    "fragment",
]
GRAPH_KINDS = ["structured", "variable-pointers", "unstructured"]
KINDS = GLSL_KINDS + GRAPH_KINDS
ONLY_IN_COMPUTE = {"reconvergence", "addresses", "overlays"}


@dataclass(frozen=True)
class Traits:
    seed: int
    kind: str
    features: frozenset  # the kind, and others that are mixed in
    version: int  # SPIR-V's minor one
    float_modes: tuple  # of (mode, width)
    debug: bool

    def __contains__(self, feature):
        return feature in self.features

    @property
    def is_kernel(self):
        return self.kind == "unstructured"

    @property
    def environment(self):
        return "spv1.6" if self.is_kernel else "vulkan1.3"


def choose_float_modes(rng, has_halves):
    if rng.random() < 0.35:  # most modes forbid the regrouping that could cancel a term
        return ()
    roundings = [None, "RoundingModeRTE", "RoundingModeRTZ", "RoundingModeRTZ"]
    modes = [
        (rng.choice(roundings), 32),
        (has_halves and rng.choice(roundings), 16),
        (rng.choice([None, None, "DenormPreserve", "DenormFlushToZero"]), 32),
        (rng.choice([None, "SignedZeroInfNanPreserve"]), 32),
    ]
    return tuple((mode, width) for mode, width in modes if mode)


def kind_of(seed):
    return KINDS[seed % len(KINDS)]


def traits_of(seed):
    rng = random.Random(f"traits {seed}")
    kind = kind_of(seed)
    features = {kind}
    if kind in GLSL_KINDS[1:]:
        features.update(other for other in GLSL_KINDS[1:-1] if rng.random() < 0.08)
    if kind in ("libraries", "specialization") and rng.random() < 0.4:
        features.add("floats")
    if kind == "structured" and rng.random() < 0.4:
        features.add("reconvergence")
    if rng.random() < 0.5:
        features.add("widths")  # other than 32 bits, which SwiftShader lacks
    if kind == "fragment":
        features -= ONLY_IN_COMPUTE
    least_version = 4 if "overlays" in features else 0 if kind in ("plain", "unstructured") else 3
    if {"specialization", "widths"} <= features:
        least_version = 4  # for the conversions of constants
    version = rng.randint(least_version, 6)
    modes = choose_float_modes(rng, "widths" in features) if "floats" in features else ()
    debug = kind in GLSL_KINDS and rng.random() < 0.1
    return Traits(seed, kind, frozenset(features), version, modes, debug)
