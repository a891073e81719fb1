"""Ways to run modules and compare what they compute: the interpreter, and Vulkan drivers."""

from kinds import PROGRAMS

import harness
from harness import words

INTERPRETER = harness.BUILD / "interpreter"
# One driver's word is not enough. Both crash on some inputs, SwiftShader alone sees a few
# differences, and lavapipe gives 3 for findMSB(int(x)) where the float x is -8.
DRIVERS = ["lavapipe", "swiftshader"]
ROUNDS = 3  # sets of inputs
DRIVER_SECONDS = 30
OP_LOOP_MERGE, UNROLL, DONT_UNROLL = 246, 1, 2


def interpret(*paths):
    """For each module, each program's outcome: "= DIGEST", or "! " and what stopped it."""
    lines = harness.run(INTERPRETER, PROGRAMS, ROUNDS, *paths).text.splitlines()
    return [lines[first : first + PROGRAMS] for first in range(0, len(lines), PROGRAMS)]


def why_undecided(outcome):
    """Why the outcome of an input is no use as a reference, or None."""
    if outcome == "= 0":
        return "it writes nothing"
    return outcome[2:] if outcome[0] == "!" else None


def with_rolled_loops(path):
    """A copy that the driver may not unroll: lavapipe miscounts some loops that wrap around."""
    code = words.unpack(path.read_bytes())
    for start, opcode, _ in words.instructions(code):
        if opcode == OP_LOOP_MERGE:
            code[start + 3] = code[start + 3] & ~UNROLL | DONT_UNROLL
    copy = path.with_suffix(".rolled.spv")
    copy.write_bytes(words.pack(code))
    return copy


def ask_driver(driver, pairs):
    """The verdict of `spvkit verify` on each pair of paths, and its reason. One worker runs all."""
    options = ["--tolerance", "0", "--groups", f"{PROGRAMS},1,1", "--rounds", ROUNDS]
    options += ["--timeout", DRIVER_SECONDS, "--pairs"]
    environment = harness.with_pinned_libraries(driver)
    environment["LP_NATIVE_VECTOR_WIDTH"] = "128"  # lavapipe compiles faster for narrow vectors
    environment["MESA_SHADER_CACHE_DISABLE"] = "true"
    paths = [with_rolled_loops(path) for pair in pairs for path in pair]
    result = harness.verify(*options, *paths, env=environment, status=None, timeout=None)
    verdicts = harness.verdicts(result.text)
    if len(verdicts) != len(pairs):
        raise AssertionError(f"verify did not answer for every pair:\n{result.text}{result.stderr}")
    return [
        (verdict, reason.lstrip(": ").partition("\n")[0])
        for verdict, reason in (verdicts[str(path)] for path in paths[1::2])
    ]
