#!/usr/bin/env python3
"""Counts the machine instructions that each job executes, with callgrind.

The count is the same from run to run however busy the machine is, so it shows a change of a
fraction of a percent. It counts inside the library's call only. `callgrind_annotate` on the files
left in the build folder says where the instructions go.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from common import argument_parser, modules_in

JOBS = {
    "read-write": ["--skip-validation"],
    "opt": ["-O", "--skip-validation"],
    "opt-validated": ["-O"],
}


def count(build: Path, corpus: Path, job: str) -> int:
    profile = build / f"callgrind.{job}.out"
    with tempfile.TemporaryDirectory() as out:
        command = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={profile}"]
        command += ["--toggle-collect=spk_optimize", str(build / "spvkit"), "opt", *JOBS[job]]
        subprocess.run([*command, "-j1", str(corpus), "--out-dir", out], check=True)
    totals = re.search(r"^totals: (\d+)", profile.read_text(errors="replace"), re.MULTILINE)
    if not totals or not int(totals[1]):
        sys.exit(f"{profile} counts nothing")
    return int(totals[1])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("corpus", type=Path)
    arguments = parser.parse_args()
    if not shutil.which("valgrind"):
        sys.exit("this benchmark needs valgrind")
    size = sum(module.stat().st_size for module in modules_in(arguments.corpus))

    record = arguments.build / "instructions.json"
    history = json.loads(record.read_text()) if record.exists() else {}
    counts = history.setdefault(str(arguments.corpus.resolve()), {})
    print(f"{'job':16}{'instructions':>16}{'per byte':>10}  since the last run")
    for job in JOBS:
        total = count(arguments.build, arguments.corpus, job)
        change = f"{total / counts[job] - 1:+.2%}" if job in counts else ""
        print(f"{job:16}{total:16,}{total / size:10.1f}  {change}")
        counts[job] = total
    record.write_text(json.dumps(history))


if __name__ == "__main__":
    main()
