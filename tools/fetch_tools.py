#!/usr/bin/env python3
"""Puts the pinned tools that tests and benchmarks need into .tools/, and changes nothing else.

Usage: fetch_tools.py [PREFIX]...      (default: tools headers shaderc layers opencl)

They come from conda-forge through micromamba, mamba or conda. What is still missing after that is
unpacked from the distribution's packages where there is apt, which needs no root.
"""

import ctypes.util
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / ".tools"

# The headers have a prefix of their own because the tools' version constraints exclude them.
PINS = {
    "tools": {
        "spirv-tools": "2026.4",
        "glslang": "16.6.0",
        "mesa-lavapipe": "26.2.3",
        "libvulkan-loader": "1.4.357.0",
        "cmocka": "2.0.1",
    },
    "headers": {"spirv-headers": "1.4.350.0", "libvulkan-headers": "1.4.341.0"},
    "shaderc": {"shaderc": "2026.3", "glslang": "16.6.0", "spirv-tools": "2026.4"},
    "layers": {"vulkan-validation-layers": "1.4.341.0"},
    "opencl": {"pocl-cpu-minimal": "7.1"},
    "python": {"python": "3.11.17", "cffi": "2.1.1", "scikit-build-core": "1.1.1", "pip": "26.2.1"},
    "lint": {"ruff": "0.16.9", "mypy": "2.3.0"},
}

UNPACKED = FOLDER / "unpacked"
FILECHECK_VERSIONS = range(30, 10, -1)


def is_current(prefix: str) -> bool:
    records = FOLDER / prefix / "conda-meta"
    return all(any(records.glob(f"{name}-{pin}-*.json")) for name, pin in PINS[prefix].items())


def install_pinned(installer: str, prefix: str) -> bool:
    specs = [f"{name}={pin}" for name, pin in PINS[prefix].items()]
    print(f"Fetching {' '.join(specs)}", flush=True)
    shutil.rmtree(FOLDER / prefix, ignore_errors=True)
    command = [installer, "create", "--quiet", "--yes", "--prefix", str(FOLDER / prefix)]
    command += ["--override-channels", "--channel", "conda-forge", *specs]
    if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode == 0:
        return True
    shutil.rmtree(FOLDER / prefix, ignore_errors=True)
    return False


def has_program(*names: str) -> bool:
    return any(shutil.which(name) or any(FOLDER.glob(f"*/bin/{name}")) for name in names)


def has_cmocka() -> bool:
    return any(FOLDER.rglob("include/cmocka.h")) or bool(ctypes.util.find_library("cmocka"))


def is_available(package: str) -> bool:
    shown = subprocess.run(["apt-cache", "show", package], capture_output=True, check=False)
    return shown.returncode == 0 and bool(shown.stdout)


def filecheck_package() -> str:
    """FileCheck is in the package of the distribution's default LLVM."""
    shown = subprocess.run(["apt-cache", "depends", "llvm"], capture_output=True, check=False)
    words = shown.stdout.decode().split()
    return next((f"llvm-{v}-tools" for v in FILECHECK_VERSIONS if f"llvm-{v}" in words), "")


def unpack(packages: list[str]) -> None:
    with tempfile.TemporaryDirectory() as downloads:
        Path(downloads).chmod(0o777)  # apt downloads as a user of its own
        command = ["apt-get", "download", "-qq", *packages]
        subprocess.run(command, cwd=downloads, check=False)
        UNPACKED.mkdir(parents=True, exist_ok=True)
        for archive in Path(downloads).glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", archive, UNPACKED], check=True)


def expose(program: str, name: str) -> None:
    """Makes unpacked/bin/NAME, which runs an unpacked program with the unpacked libraries."""
    libraries = ":".join(map(str, UNPACKED.glob("usr/lib/*-linux-*")))
    for path in (UNPACKED / "usr/bin").glob(program):
        script = UNPACKED / "bin" / (name or path.name)
        script.parent.mkdir(exist_ok=True)
        command = f"LD_LIBRARY_PATH={shlex.quote(libraries)} exec {shlex.quote(str(path))}"
        script.write_text(f'#!/bin/sh\n{command} "$@"\n')
        script.chmod(0o755)


def fill_in_from_distribution() -> None:
    if not shutil.which("apt-get"):
        return
    packages = []
    # conda-forge has FileCheck only in llvmdev, with all of LLVM's libraries and headers.
    if not has_program("FileCheck", *(f"FileCheck-{v}" for v in FILECHECK_VERSIONS)):
        packages += [filecheck_package(), "libz3-4"]
    if not has_program("spirv-val"):
        packages.append("spirv-tools")
    if not has_program("glslang", "glslangValidator"):
        packages.append("glslang-tools")
    if not is_current("tools") and not has_cmocka():
        packages += ["libcmocka-dev", "libcmocka0"]
    packages = [package for package in packages if package and is_available(package)]
    if packages:
        print(f"Unpacking {' '.join(packages)} into {UNPACKED}", flush=True)
        unpack(packages)
        expose("FileCheck-*", "FileCheck")
        expose("spirv-*", "")
        expose("glslangValidator", "")


def main() -> None:
    prefixes = sys.argv[1:] or ["tools", "headers", "shaderc", "layers", "opencl"]
    if not set(prefixes) <= set(PINS):
        sys.exit(f"{__doc__}\nThe prefixes are: {' '.join(PINS)}")
    installer = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    for prefix in prefixes:
        if not is_current(prefix) and not (installer and install_pinned(installer, prefix)):
            reason = "the installer failed" if installer else "no micromamba, mamba or conda"
            print(f"note: .tools/{prefix} is missing ({reason}); tests that need it are skipped")
    fill_in_from_distribution()


if __name__ == "__main__":
    main()
