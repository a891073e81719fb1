"""Comparing our verdicts with libSPIRV-Tools' in one process."""

import re

import harness


def compare(files, mutants=0, env="vulkan1.3"):
    """Returns the disagreements, and for each row of totals (caught, invalid, refused, valid)."""
    program = harness.BUILD / "validate_mutants"
    text = harness.run(program, env, 1, mutants, *files, env=harness.with_pinned_libraries()).text
    rows = re.findall(r"^(\w+): caught (\d+) of (\d+) invalid, refused (\d+) of (\d+)", text, re.M)
    totals = {name: tuple(map(int, numbers)) for name, *numbers in rows}
    return re.findall(r"^(?:missed|refused) .*", text, re.M), totals
