"""The soak finds a fault that is put into the optimizer, narrows it, and names the pass."""

import os
import re
import shlex
import sys
from pathlib import Path

from oracles import interpret

import harness

# Runs spvkit, and changes the hash's factor from 31 to 15 if the recipe has come to --ssa.
FAULTY = """
import struct, subprocess, sys
from pathlib import Path
status = subprocess.call(sys.argv[1:])
if sys.argv[2] == "opt" and {"-O", "--ssa"} & set(sys.argv):
    path = Path(sys.argv[sys.argv.index("-o") + 1])
    code = path.read_bytes()
    words = list(struct.unpack(f"<{len(code) // 4}I", code))
    for at in range(len(words) - 3):
        if words[at] == 4 << 16 | 43 and words[at + 3] == 31:
            words[at + 3] = 15
    path.write_bytes(struct.pack(f"<{len(words)}I", *words))
sys.exit(status)
"""

# Runs spvkit, and changes 0.25 to 4 in what `pipeline` writes.
FAULTY_PIPELINE = """
import struct, subprocess, sys
from pathlib import Path
status = subprocess.call(sys.argv[1:])
if sys.argv[2] == "pipeline":
    for path in Path(sys.argv[sys.argv.index("--out-dir") + 1]).rglob("*.spv"):
        path.write_bytes(path.read_bytes().replace(struct.pack("<f", 0.25), struct.pack("<f", 4)))
sys.exit(status)
"""


class Soak(harness.TestCase):
    def soak(self, status, choice=("--kind", "structured"), **variables):
        harness.require_pinned_tools()
        script = Path(__file__).with_name("soak.py")
        flags = [*choice, "--count", 8, "--jobs", 1, "--reports", 1]
        flags += ["--keep", self.folder / "kept"]
        return harness.run(
            sys.executable, script, *flags, status=status, env=os.environ | variables
        ).text

    def test_programs_are_counted_by_kind(self):
        report = self.soak(0)
        self.assertRegex(report, r"\nstructured +8 +0 +0 +8 +0 +0\n")
        self.assertRegex(report, r"\nplain +0 ")

    def wrap_spvkit(self, script):
        words = [sys.executable, self.write("faulty.py", script), harness.SPVKIT.resolve()]
        program = self.write("faulty", f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n')
        program.chmod(0o755)
        return str(program)

    def test_a_wrong_pipeline_fails_it(self):
        report = self.soak(1, ("--driver-every", 0), SPVKIT=self.wrap_spvkit(FAULTY_PIPELINE))
        self.assertRegex(report, r"pipeline 0: different(.|\n)*again: .*--seeds 0 1 .*--moves")
        self.assertIn("\n1 pipelines, with faults in 1 batches\n", report)

    def test_a_fault_is_narrowed_blamed_and_saved(self):
        report = self.soak(1, SPVKIT_OPTIMIZER=self.wrap_spvkit(FAULTY))
        for oracle in ("interpreter", "lavapipe", "swiftshader"):
            self.assertRegex(report, f"{oracle}: (different|undecided .*{harness.DEVICE_LACKS})")
        self.assertIn("it starts to fail with --ssa", report)

        script = Path(shlex.split(re.search("saved: (.*)", report)[1])[1])
        (script.parent / "output.spv").unlink()
        harness.run("sh", script)
        before, after = interpret(script.parent / "reference.spv", script.parent / "output.spv")
        self.assertEqual(sum(outcome != "= 0" for outcome in before), 1)
        self.assertNotEqual(before, after)
