"""What the libraries export, and the ways in which a build gets them."""

import os
import re
import shlex

import harness
from harness import BUILD, ROOT, TOOLS

BUILT = BUILD / "spirv-tools"
PROJECT = ROOT / "tests/compat/project"
LIBRARIES = [f"libSPIRV-Tools{part}.so" for part in ("", "-opt", "-link", "-shared")]


def exports(library):
    """Of functions that are not inline: from each symbol to its name in the source."""
    listings = [
        harness.run("nm", "-Dp", "--defined-only", *flags, library).text.splitlines()
        for flags in ([], ["--demangle"])
    ]
    return {
        symbol.split()[2]: re.split(r"[(\[]", readable.split(maxsplit=2)[2])[0]
        for symbol, readable in zip(*listings)
        if symbol.split()[1] == "T"
    }


def is_declared(name, headers):
    *scopes, last = name.split("::")
    public_scopes = {"spvtools", "Context", "SpirvTools", "Optimizer", "PassToken"}
    return set(scopes) <= public_scopes and re.search(rf"\s{re.escape(last)}\(", headers)


class Packages(harness.TestCase):
    def test_all_of_khronos_public_symbols_and_none_of_our_own(self):
        headers = "".join(path.read_text() for path in TOOLS.glob("tools/include/spirv-tools/*"))
        headers = re.sub("//.*", "", headers)
        for library in LIBRARIES:
            theirs = exports(TOOLS / "tools/lib" / library.replace("-shared", ""))
            wanted = {symbol for symbol, name in theirs.items() if is_declared(name, headers)}
            wanted.discard("_Z15spvOpcodeStringN3spv2OpE")  # an internal overload
            ours = set(exports(BUILT / library)) - {"spvkitSetOptions"}
            self.assertEqual(wanted - ours, set(), library)
            self.assertEqual(ours - wanted, set(), library)

    def install(self, *flags, **options):
        script = BUILT / "install.cmake"
        return harness.run(
            "cmake", f"-DPREFIX={self.folder}/first", *flags, "-P", script, **options
        )

    def assert_works(self, program, **options):
        text = harness.run(program, **options).text
        self.assertRegex(text, "(?s)spvkit.*OpMemoryModel")
        self.assertNotIn("OpSource", text)

    def configure(self, *flags):
        harness.run("cmake", "-S", PROJECT, "-B", self.folder / "build", *flags)

    def build_and_run(self, *flags):
        self.configure(*flags)
        harness.run("cmake", "--build", self.folder / "build")
        self.assert_works(self.folder / "build/user")

    def test_cmake_packages_where_they_are_built_and_after_a_move(self):
        self.build_and_run(f"-DCMAKE_PREFIX_PATH={BUILT}")
        self.install()
        moved = (self.folder / "first").rename(self.folder / "second place")
        flags = ["-USPIRV-Tools-opt_DIR", f"-DCMAKE_PREFIX_PATH={moved}"]
        self.build_and_run(*flags, "-DSPIRV_TOOLS_BUILD_STATIC=ON")
        self.assertIn(str(moved), (self.folder / "build/CMakeCache.txt").read_text())
        self.assertNotIn("SPIRV-Tools", harness.run("ldd", self.folder / "build/user").text)

    def test_pkg_config(self):
        self.install()
        for libdir in (BUILT, next(self.folder.rglob("libSPIRV-Tools.a")).parent):
            paths = {"PKG_CONFIG_PATH": str(libdir / "pkgconfig"), "LD_LIBRARY_PATH": str(libdir)}
            environment = {**os.environ, **paths}
            command = [harness.tool("pkg-config"), "--cflags", "--libs", "SPIRV-Tools"]
            flags = shlex.split(harness.run(*command, env=environment).text)
            harness.run("cc", PROJECT / "user.c", *flags, "-o", self.folder / "user")
            self.assert_works(self.folder / "user", env=environment)

    def test_a_subdirectory_gives_the_targets(self):
        """Building would compile all of spvkit again, so this stops at generating."""
        (self.folder / "SPIRV-Tools").symlink_to(ROOT / "compat")
        flags = [f"-DFOLDER={self.folder}/SPIRV-Tools", f"-DSPVKIT_TOOLS={TOOLS}"]
        self.configure(*flags, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        build = self.folder / "build"
        commands = (build / "compile_commands.json").read_text()
        self.assertIn(" -DFROM_THE_HOST=1 ", commands)
        self.assertEqual(commands.count("hosts_own_headers"), 1)  # for its own file
        changes = (build / "spirv-tools/source/CHANGES").read_text()  # which shaderc reads
        self.assertRegex(changes.splitlines()[2], r"^v\d+\.\d+ \d{4}-\d\d-\d\d$")

    def test_installing_overwrites_only_its_own_files_unasked(self):
        self.install()
        self.install()
        library = next(self.folder.rglob("libSPIRV-Tools-opt.so"))
        other = library.with_name("libSPIRV-Tools.so")
        other.unlink()
        library.write_text("Khronos'")
        self.assertIn(library.name, self.install(status=1).stderr)
        self.assertEqual((library.read_text(), other.exists()), ("Khronos'", False))
        self.install("-DREPLACE=ON")
        self.assertEqual(library.read_bytes(), (BUILT / library.name).read_bytes())
