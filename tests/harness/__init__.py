"""What the Python tests share: finding tools, making modules, and running spvkit on them."""

import functools
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SPVKIT_BUILD", ROOT / "build"))
SPVKIT = Path(os.environ.get("SPVKIT", BUILD / "spvkit"))
TOOLS = Path(os.environ.get("SPVKIT_TOOLS", ROOT / ".tools"))
PINNED = (TOOLS / "tools/bin/spirv-val").exists()
SANITIZED = bool(os.environ.get("SPVKIT_SANITIZE"))
SKIPPED = 77
TIMEOUT = 120

# A sanitizer's report must not pass for the status 1 of a bad input.
os.environ.setdefault("ASAN_OPTIONS", "exitcode=99")
os.environ.setdefault("UBSAN_OPTIONS", "exitcode=99:print_stacktrace=1")
os.environ.setdefault("LP_NUM_THREADS", "1")

# The folder and name of each Vulkan driver's manifest, and what else it needs in the environment.
# RADV's null device takes every call and compiles for an AMD chip, but runs nothing.
DRIVERS = {
    "lavapipe": (TOOLS / "tools/share/vulkan/icd.d", "lvp_icd*.json", {}),
    "swiftshader": (Path("/usr/lib/chromium"), "vk_swiftshader_icd.json", {}),
    "radv-null": (
        Path("/usr/share/vulkan/icd.d"),
        f"radeon_icd.{platform.machine()}.json",
        {"RADV_FORCE_FAMILY": "navi21"},
    ),
}
DRIVER = os.environ.get("SPVKIT_DRIVER", "lavapipe")

# What `verify` says whenever a module asks more of a device than it has.
DEVICE_LACKS = ", which cannot be had on "


def skip_all(reason):
    """Ends the process as a skipped test, or as a failed one where skips are not allowed."""
    print(f"skipped: {reason}")
    sys.exit(1 if os.environ.get("SPVKIT_NO_SKIPS") else SKIPPED)


def require_pinned_tools():
    """Skips a test that a distribution's older tools cannot run."""
    if not PINNED:
        raise unittest.SkipTest("needs the pinned tools, which need micromamba, mamba or conda")


@functools.cache
def tool(name):
    """The path of a program: the pinned one, else the system's. Without it the test is skipped."""
    folders = [str(TOOLS / "tools/bin"), str(TOOLS / "unpacked/bin"), os.environ.get("PATH", "")]
    names = [name]
    if name == "FileCheck":
        names += [f"FileCheck-{version}" for version in range(30, 10, -1)]
    if name == "glslang":
        names.append("glslangValidator")
    for candidate in names:
        if path := shutil.which(candidate, path=os.pathsep.join(folders)):
            return path
    raise unittest.SkipTest(f"{name} is not installed")


def shaders(pattern="*", folder="shaders"):
    """The compiled tests/shaders whose sources match; `folder` may be "shaders-debug"."""
    require_pinned_tools()  # older releases of glslang make invalid modules of some
    if not any((BUILD / folder).glob("*.spv")):
        raise unittest.SkipTest("the test shaders are not built, which needs glslang")
    return sorted((BUILD / folder).glob(f"{pattern}.spv"))


def driver_variables(driver):
    """What makes the Vulkan loader offer one of DRIVERS alone. Without it the test is skipped."""
    folder, pattern, variables = DRIVERS[driver]
    for manifest in folder.glob(pattern):
        only = {"VK_DRIVER_FILES": str(manifest), "VK_LOADER_LAYERS_DISABLE": "~implicit~"}
        return {**only, **variables}
    raise unittest.SkipTest(f"{driver} is not installed")


def with_pinned_libraries(driver=None):
    """An environment in which spvkit finds libSPIRV-Tools, the Vulkan loader and a driver.

    That is `driver`, else what the user's VK_DRIVER_FILES or SPVKIT_DRIVER names, else lavapipe."""
    require_pinned_tools()
    paths = [str(TOOLS / "tools/lib"), os.environ.get("LD_LIBRARY_PATH", "")]
    environment = {**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(filter(None, paths))}
    if driver or "VK_DRIVER_FILES" not in os.environ:
        environment.update(driver_variables(driver or DRIVER))
    return environment


def run(*command, status=0, stdin=b"", **options):
    """Runs a command and asserts its exit status, unless that is None.

    The result has `stdout` as bytes, `text` as the same decoded, and `stderr` decoded."""
    words = [word if isinstance(word, bytes) else str(word) for word in command]
    options.setdefault("timeout", TIMEOUT)
    result = subprocess.run(words, input=stdin, capture_output=True, check=False, **options)
    result.stderr = result.stderr.decode(errors="replace")
    result.text = result.stdout.decode(errors="replace")
    if status is not None and result.returncode != status:
        shown = "" if "\0" in result.text else result.text[-4000:]
        raise AssertionError(
            f"{' '.join(map(str, words))}\nexited with {result.returncode}, not {status}\n"
            f"{shown}{result.stderr[-4000:]}"
        )
    return result


def spvkit(*arguments, **options):
    """Runs the program under test; see `run`."""
    return run(SPVKIT, *arguments, **options)


def verify(*arguments, driver=None, **options):
    """Runs `spvkit verify`. Status 0, the default, means that all was equal."""
    options.setdefault("env", with_pinned_libraries(driver))
    return spvkit("verify", *arguments, **options)


def verdicts(report):
    """From each B of a batch of `verify` to its verdict and the rest of what is said of it."""
    pattern = r"^(\S.*?): (equal|different|undecided|failed)(.*(?:\n  .*)*)"
    return {b: (verdict, rest) for b, verdict, rest in re.findall(pattern, report, re.MULTILINE)}


def subcommands():
    """The names that `spvkit --help` lists."""
    listing = spvkit("--help").text.split("Subcommands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\S+)", listing, re.MULTILINE)


def _run_peer(*command, **options):
    """Runs a Khronos tool. What an older one than the pinned refuses proves nothing."""
    try:
        return run(*command, **options)
    except AssertionError:
        require_pinned_tools()
        raise


def standard_recipes():
    """The flags of the recipes that `spvkit passes` lists."""
    recipes = re.findall(r"^  (-\S+)", spvkit("passes").text.split("\n\n")[0], re.MULTILINE)
    assert "-O" in recipes, recipes
    return recipes


@functools.cache
def standard_passes():
    """The flags of the passes that -O runs."""
    lines = spvkit("passes", "-O").text.splitlines()
    return sorted({line for line in lines if line.startswith("--") and "=" not in line})


def _as_bytes(content):
    if isinstance(content, Path):
        return content.read_bytes()
    return content.encode() if isinstance(content, str) else content


def assemble(source, *flags, env="spv1.6"):
    """The module that spirv-as makes of a string or a Path."""
    command = [tool("spirv-as"), "--target-env", env, *flags, "-", "-o", "-"]
    return _run_peer(*command, stdin=_as_bytes(source)).stdout


@functools.cache
def minimal_module(debug_lines=""):
    """A compute shader that does nothing."""
    return assemble(f"""
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        {debug_lines}
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %main = OpFunction %void None %function
        %entry = OpLabel
        OpReturn
        OpFunctionEnd""")


def compile_glsl(source, *flags, stage="comp", env="vulkan1.3"):
    """The module that glslang makes of a Path, or of a string for `stage`."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.spv")
        command = [tool("glslang"), "-V", "--quiet", "--target-env", env, *flags, "-o", output]
        if isinstance(source, Path):
            _run_peer(*command, source.name, cwd=source.parent)
        else:
            Path(folder, f"shader.{stage}").write_text(source, encoding="utf-8")
            _run_peer(*command, f"shader.{stage}", cwd=folder)
        return output.read_bytes()


def validate(module, *flags, env="spv1.6"):
    """Asserts that spirv-val accepts a module, given as bytes or a Path."""
    _run_peer(tool("spirv-val"), "--target-env", env, *flags, "-", stdin=_as_bytes(module))


def complaint(module, *flags):
    """What spirv-val has against a module, given as bytes or a Path; empty if nothing."""
    result = run(tool("spirv-val"), *flags, "-", stdin=_as_bytes(module), status=None)
    return (result.stderr or "spirv-val crashed") if result.returncode else ""


def disassemble(module, *flags):
    """What spirv-dis prints for a module, given as bytes or a Path."""
    return _run_peer(tool("spirv-dis"), "--no-color", *flags, "-", stdin=_as_bytes(module)).text


class TestCase(unittest.TestCase):
    """A test with an empty folder of its own, `self.folder`."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="spvkit-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        """Makes a file in the folder from bytes, a string or a Path, and returns its path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_as_bytes(content))
        return path

    def files(self, subfolder=""):
        """The sorted names of the files below the folder, hidden ones too."""
        root = self.folder / subfolder
        return sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())

    def spvkit(self, *arguments, **options):
        """Runs spvkit in the folder."""
        return spvkit(*arguments, cwd=self.folder, **options)
