"""Optimizes cases in two ways each, and asks spirv-val and `spvkit verify` about the results."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from cases import random_order

import harness
import khronos
from harness import words

OPTIMIZER_SECONDS = 20
DRIVER_SECONDS = 30
OP_LOOP_MERGE, UNROLL, DONT_UNROLL = 246, 1, 2
OTHER_STEPS = ["--merge-return", "--dead-functions", "-Os"]
ROUNDS = 6  # sets of inputs


@dataclass(frozen=True)
class Failure:
    seed: int
    flags: tuple
    kind: str  # "crash", "invalid", "different" or "not run"
    message: str

    @property
    def is_the_drivers(self):
        """Whether the driver failed on the input itself, which says nothing about the optimizer."""
        return self.kind == "not run" and self.message.endswith(" A")

    def __str__(self):
        return f"seed {self.seed}: {self.kind} after {' '.join(self.flags)}: {self.message}"


def with_rolled_loops(module):
    """Forbids the driver to unroll: lavapipe miscounts the trips of some loops that wrap around."""
    code = words.unpack(module)
    for start, opcode, _ in words.instructions(code):
        if opcode == OP_LOOP_MERGE:
            code[start + 3] = code[start + 3] & ~UNROLL | DONT_UNROLL
    return words.pack(code)


def recipes(seed):
    return [("-O",), tuple(random_order(seed, harness.standard_passes() + OTHER_STEPS))]


def optimize(case, flags):
    """The optimized module, or a Failure."""
    command = ["opt", "--target-env", "vulkan1.3", *flags, "-", "-o", "-"]
    try:
        result = harness.spvkit(*command, stdin=case.module, status=None, timeout=OPTIMIZER_SECONDS)
    except subprocess.TimeoutExpired:
        return Failure(case.seed, flags, "crash", "it does not end")
    if result.returncode != 0:
        kind = "invalid" if result.returncode == 1 else "crash"
        return Failure(case.seed, flags, kind, result.stderr.strip())
    try:
        khronos.validate(result.stdout)
    except khronos.RejectedError as error:
        return Failure(case.seed, flags, "invalid", str(error).strip())
    return result.stdout


def verify(*folders):
    """The files of the later folders that do not compare equal to those of the first, and why."""
    options = ["--tolerance", "0", "--groups", "1", "--rounds", ROUNDS, "--timeout", DRIVER_SECONDS]
    # lavapipe compiles faster for narrow vectors, and its cache serves modules that it finds alike.
    environment = harness.with_pinned_libraries()
    environment["LP_NATIVE_VECTOR_WIDTH"] = "128"
    environment["MESA_SHADER_CACHE_DIR"] = str(folders[0].parent / "cache")
    result = harness.verify(*options, *folders, env=environment, status=None, timeout=None)
    verdicts = harness.verdicts(result.text)
    if len(verdicts) != sum(len(list(folder.iterdir())) for folder in folders[1:]):
        raise AssertionError(f"verify did not answer for every file:\n{result.stderr}")
    return [
        (Path(path), "different" if verdict == "different" else "not run", rest.lstrip(": "))
        for path, (verdict, rest) in verdicts.items()
        if verdict != "equal"
    ]


def check(cases, folder, recipes_of=recipes, run=True):
    """The failures of some cases. Each module is left in `folder`, which must be empty."""
    failures, made, folders = [], {}, {folder / "input": None}
    (folder / "input").mkdir()
    for case in cases:
        khronos.validate(case.module)
        (folder / "input" / f"{case.seed}.spv").write_bytes(with_rolled_loops(case.module))
        for index, flags in enumerate(recipes_of(case.seed)):
            path = folder / f"output{index}" / f"{case.seed}.spv"
            path.parent.mkdir(exist_ok=True)
            folders[path.parent] = None
            output = optimize(case, flags)
            if isinstance(output, Failure):
                failures.append(output)
                output = case.module
            path.write_bytes(with_rolled_loops(output))
            made[path] = case.seed, flags
    if run:
        for path, kind, message in verify(*folders):
            failures.append(Failure(*made[path], kind, message))
    return failures
