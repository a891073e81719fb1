"""From a seed to everything that one random test needs: a module, and the passes to run on it."""

import random
import re
from dataclasses import dataclass

from programs import generate
from reshape import RESHAPES, reshape

import khronos


@dataclass
class Case:
    seed: int
    source: str
    module: bytes


def mark_aliases(text):
    """GLSL cannot say that two blocks of one binding overlap, but SPIR-V has to."""
    ids = re.findall(r'OpName (%\d+) "(?:data|alias)"', text)
    if len(ids) < 2:
        return text
    first = text.index("OpDecorate ")
    return text[:first] + "".join(f"OpDecorate {id_} Aliased\n" for id_ in ids) + text[first:]


def build(seed, source, rewrites=RESHAPES):
    """Compiles and reshapes a source as `seed` decides. Raises RejectedError if glslang fails."""
    rng = random.Random(f"shape {seed}")
    version = max(rng.randrange(7), 3 * bool(re.search(r"\bsubgroup[A-Z]", source)))
    debug = rng.random() < 0.1
    module = khronos.compile_compute(source, version, debug)
    khronos.validate(module)
    text = mark_aliases(khronos.disassemble(module))
    if not debug and rng.random() < 0.75:
        text = reshape(text, seed, rewrites)
    return Case(seed, source, khronos.assemble(text, version))


def make_case(seed, scale=1):
    """glslang emits an invalid module for about one program in 100; the next one is taken then."""
    for attempt in range(4):
        try:
            return build(seed, generate(f"{seed}.{attempt}", scale))
        except khronos.RejectedError as error:
            reason = error
    raise AssertionError(f"no valid program for seed {seed}: {reason}")


def random_order(seed, passes):
    rng = random.Random(f"order {seed}")
    return rng.choices(passes, k=rng.choice([1, 2, 4, 6, 8, 12, 16]))
