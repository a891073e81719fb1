"""Takes cases through spvkit, and asks spirv-val and an oracle about the results."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from cases import recipes
from oracles import ask_driver, interpret, why_undecided

import harness
import khronos

OPTIMIZER = Path(os.environ.get("SPVKIT_OPTIMIZER", harness.SPVKIT))
OPTIMIZER_SECONDS = 60


@dataclass(frozen=True)
class Finding:
    seed: int
    verdict: str  # "crash", "invalid", "different" or "undecided"
    message: str
    flags: tuple = ()
    program: Optional[int] = None  # where that is known
    oracle: str = "interpreter"

    def __str__(self):
        where = f"seed {self.seed}" + (
            f", program {self.program}" if self.program is not None else ""
        )
        recipe = f" after {' '.join(self.flags)}" if self.flags else ""
        return f"{where}: {self.verdict}{recipe}: {self.message}"


def produce(case, flags, output):
    """Makes the file `output` of the input.spv beside it. Returns a Finding if that goes wrong."""
    seed = case.traits.seed
    try:
        for command in case.commands(flags, output.name):
            result = harness.run(
                OPTIMIZER, *command, cwd=output.parent, status=None, timeout=OPTIMIZER_SECONDS
            )
            if result.returncode:
                verdict = "invalid" if result.returncode == 1 else "crash"
                message = result.stderr.strip() or f"status {result.returncode}"
                return Finding(seed, verdict, message, flags)
        khronos.validate(output.read_bytes(), case.traits.environment)
    except subprocess.TimeoutExpired:
        return Finding(seed, "crash", "it does not end", flags)
    except khronos.RejectedError as error:
        return Finding(seed, "invalid", str(error).strip(), flags)
    return None


class Trial:
    """A case, with the result of each recipe in a folder. Making one runs the interpreter."""

    def __init__(self, case, folder, flag_lists=None):
        self.case, self.reference = case, folder / "reference.spv"
        self.outputs, self.findings = {}, []
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "input.spv").write_bytes(case.module)
        self.reference.write_bytes(case.reference)
        for index, flags in enumerate(flag_lists or recipes(case.traits.seed)):
            output = folder / f"output{index or ''}.spv"
            if finding := produce(case, flags, output):
                self.findings.append(finding)
            else:
                self.outputs[output] = flags
        expected, *results = interpret(self.reference, *self.outputs)
        for number in case.programs:
            self.compare(number, expected[number], [result[number] for result in results])

    def compare(self, number, expected, outcomes):
        seed = self.case.traits.seed
        if reason := why_undecided(expected):
            self.findings.append(Finding(seed, "undecided", reason, program=number))
            return
        for flags, outcome in zip(self.outputs.values(), outcomes):
            if outcome != expected:
                message = outcome[2:] if outcome[0] == "!" else "it writes other values"
                verdict = "undecided" if message.startswith("unsupported") else "different"
                self.findings.append(Finding(seed, verdict, message, flags, number))


def suits_drivers(traits):
    """Drivers may cancel the float terms that spvkit keeps, so such programs have two answers."""
    return not traits.is_kernel and "floats" not in traits


def check_on_driver(driver, trials):
    """What a driver does not find equal among the results of some trials."""
    runs = [(trial, output) for trial in trials for output in trial.outputs]
    pairs = [(trial.reference, output) for trial, output in runs]
    return [
        Finding(
            trial.case.traits.seed,
            "different" if verdict == "different" else "undecided",
            reason,
            trial.outputs[output],
            oracle=driver,
        )
        for (trial, output), (verdict, reason) in zip(runs, pairs and ask_driver(driver, pairs))
        if verdict != "equal"
    ]
