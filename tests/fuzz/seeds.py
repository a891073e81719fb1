"""Writes a fuzz target's seeds, from the project's own files: `seeds.py TARGET FOLDER`."""

import sys
from pathlib import Path

import harness
from harness import filetest

TESTS = harness.ROOT / "tests"


def small(paths, limit):
    """Large seeds slow every run and teach the fuzzer little more."""
    return {path.name: path.read_bytes() for path in paths if path.stat().st_size <= limit}


def text():
    return small(sorted(TESTS.rglob("*.spvasm")), 6000)


def binary():
    found = small(harness.shaders() + harness.shaders(folder="shaders-debug"), 12000)
    found.update(small(sorted(TESTS.glob("hlsl/*/*.raw.spv"))[::3], 6000))
    for path in sorted(TESTS.glob("passes/rewrites/*.comp")):
        found[f"{path.name}.spv"] = harness.compile_glsl(path)
    for name, source in text().items():
        versions = [v for key, v in filetest.DIRECTIVE.findall(source.decode()) if key == "ENV"]
        command = ["as", "--target-env", *(versions or ["spv1.6"])[:1], "-", "-o", "-"]
        if module := harness.spvkit(*command, stdin=source, status=None).stdout:
            found[f"{name}.spv"] = module
    return found


def dxil():
    """Mostly bare bitcode, where every mutation hits the program."""
    found = small(sorted(TESTS.glob("hlsl/*/*.dxil")) + sorted(TESTS.glob("dxil/*/*.dxil")), 9000)
    for name in list(found)[1::4] + list(found)[2::4] + list(found)[3::4]:
        found[name] = found[name][found[name].rindex(b"BC\xc0\xde") :]
    return found


TARGETS = {"binary": binary, "dxil": dxil, "text": text}


def write(target, folder):
    folder.mkdir(parents=True, exist_ok=True)
    seeds = TARGETS[target]()
    for name, content in seeds.items():
        (folder / name).write_bytes(content)
    return [folder / name for name in seeds]


if __name__ == "__main__":
    write(sys.argv[1], Path(sys.argv[2]))
