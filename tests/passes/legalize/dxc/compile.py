#!/usr/bin/env python3
"""usage: compile.py DXC [NAME ...]

Makes NAME.raw.spv (-fcgl) and NAME.ref.spv (DXC's final module, with TWIN defined) from each HLSL
file here, whose first line holds its flags. They are committed since no pinned package has DXC.
"""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent

for source in [FOLDER / f"{name}.hlsl" for name in sys.argv[2:]] or sorted(FOLDER.glob("*.hlsl")):
    flags = source.read_text(encoding="utf-8").splitlines()[0].split()[2:]
    for kind, extra in (("raw", ["-fcgl", "-Vd"]), ("ref", ["-DTWIN"])):
        command = [sys.argv[1], "-spirv", *flags, *extra, source.name]
        subprocess.run([*command, "-Fo", f"{source.stem}.{kind}.spv"], cwd=FOLDER, check=True)
