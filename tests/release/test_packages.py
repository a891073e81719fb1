"""spvkit as users get it: from the .deb, from `make install`, and through FetchContent.

Each builds examples/project outside the checkout. `.ci/run packages` makes the packages first."""

import os
import shutil
import tarfile
import time

import harness
from harness import BUILD, ROOT, run

RECIPE = ["-O", "--half-samples", "--strip-debug"]
PARENT_CHECKS = """
get_directory_property(options COMPILE_OPTIONS)
get_directory_property(definitions COMPILE_DEFINITIONS)
get_directory_property(targets DIRECTORY ${spvkit_SOURCE_DIR} BUILDSYSTEM_TARGETS)
get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
list(FILTER targets EXCLUDE REGEX "^spvkit")
list(REMOVE_ITEM languages C NONE)
set(leaked ${options} ${definitions} ${targets} ${languages} ${CMAKE_BUILD_TYPE} ${CMAKE_C_FLAGS}
           ${CMAKE_C_STANDARD} ${CMAKE_C_VISIBILITY_PRESET} ${CMAKE_EXPORT_COMPILE_COMMANDS})
if(leaked)
    message(FATAL_ERROR "spvkit changed its parent: ${leaked}")
endif()
"""


class UserTestCase(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.source = shutil.copytree(ROOT / "examples/project", self.folder / "my game")
        self.build = self.folder / "my build"

    def build_project(self, generator, *flags):
        flags = [f"-DGLSLANG={harness.tool('glslang')}", *flags]
        run("cmake", "-S", self.source, "-B", self.build, "-G", generator, *flags)
        self.rebuild()

    def rebuild(self):
        """Returns the subcommands of spvkit that the build ran."""
        log = run("cmake", "--build", self.build, "--parallel", os.cpu_count(), timeout=600).text
        return {job for job in ("lib", "link", "opt", "pipeline") if f"spvkit {job} " in log}

    def check_shaders(self):
        for name in ("release/surface.vert.spv", "release/surface.frag.spv"):
            harness.validate(self.build / name, env="vulkan1.0")
        vertex = harness.disassemble(self.build / "release/surface.vert.spv")
        fragment = harness.disassemble(self.build / "release/surface.frag.spv")
        self.assertIn("OpDot", fragment, "the library's shade() is missing")
        self.assertIn("RelaxedPrecision", fragment, "the plugin did not run")
        self.assertEqual(vertex.count("Normalize"), 1, "the tangent is still made")

    def check_client(self, client, **options):
        """A client must give what the program gave, with the plugin's mark on it."""
        output = self.folder / "client.spv"
        plugin, shader = self.build / "half_samples.so", self.build / "surface.frag.spv"
        run(client, plugin, shader, output, *RECIPE, **options)
        self.assertEqual(output.read_bytes(), (self.build / "unlit/surface.frag.spv").read_bytes())
        text = harness.disassemble(output)
        self.assertIn("RelaxedPrecision", text)
        self.assertNotIn("OpFunctionCall", text)

    def check_dependencies(self):
        self.assertEqual(self.rebuild(), set())
        for name, addition, expected in [
            ("half_samples.c", "/* changed */\n", {"opt", "pipeline"}),
            ("release.recipe", "--dead-code\n", {"opt", "pipeline"}),
            ("lighting.frag", "// changed\n", {"lib", "link", "pipeline"}),
        ]:
            time.sleep(0.05)  # files get their times from a coarse clock
            with (self.source / name).open("a") as file:
                file.write(addition)
            self.assertEqual(self.rebuild(), expected, name)
            self.assertEqual(self.rebuild(), set(), name)


class Packages(UserTestCase):
    def install_deb(self):
        """Has dpkg install into a root of the test's own, and returns the prefix."""
        root = self.folder / "root"
        self.write("root/var/lib/dpkg/status", "")
        (root / "var/lib/dpkg/updates").mkdir()
        forces = "--force-depends,not-root,bad-path,script-chrootless"
        (package,) = BUILD.glob("spvkit_*.deb")
        run("dpkg", f"--root={root}", f"--log={root}/log", forces, "--install", package)
        return root / "usr"

    def test_the_deb_with_cmake_and_pkg_config(self):
        prefix = self.install_deb()
        self.build_project("Unix Makefiles", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.check_shaders()
        self.check_client(self.build / "optimize")

        (description,) = prefix.rglob("spvkit.pc")
        flags = run("pkg-config", "--cflags", "--libs", description).text.split()
        client = self.folder / "client"
        run("cc", self.source / "optimize.c", *flags, "-o", client)
        self.assertIn("libspvkit.so.0", run("objdump", "-p", client).text)
        self.check_client(client, env={"LD_LIBRARY_PATH": str(description.parents[1])})
        self.check_dependencies()

    def test_a_plugin_embeds_its_shader_code(self):
        self.source = shutil.copytree(ROOT / "examples/plugins/nan-trap", self.folder / "my trap")
        self.build_project("Unix Makefiles", f"-DCMAKE_PREFIX_PATH={self.install_deb()}")
        self.assertEqual(self.rebuild(), set())
        source = "#version 450\nshared float x;\nvoid main() { x = sqrt(x); }"
        flags = ["--plugin", self.build / "nan-trap.so", "-O", "-", "-o", "-"]
        trapped = harness.spvkit("opt", *flags, stdin=harness.compile_glsl(source)).stdout
        self.assertIn("OpAtomicIAdd", harness.disassemble(trapped))

    def test_the_manual_and_the_completions(self):
        prefix = self.install_deb()
        page = run("man", "--warnings", "-l", prefix / "share/man/man1/spvkit.1")
        self.assertEqual(page.stderr, "")
        for name in harness.subcommands():
            self.assertIn(f"SPVKIT {name}\n", page.text)

        def complete(*words):
            script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                        _spvkit "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
            completion = prefix / "share/bash-completion/completions/spvkit"
            return run("bash", "-c", script, completion, prefix / "bin/spvkit", *words).text.split()

        self.assertEqual(complete("pi"), ["pipeline"])
        self.assertEqual(complete("opt", "--out-"), ["--out-dir"])
        self.assertIn("--strip-debug", complete("opt", "--strip-d"))
        self.assertEqual(complete("val", "--target-env", "vulkan1.3"), ["vulkan1.3"])
        run("zsh", "-n", prefix / "share/zsh/site-functions/_spvkit")

    def test_the_tarball_has_what_make_install_gives(self):
        prefix = self.folder / "a prefix"
        run("make", "-C", ROOT, "install", f"PREFIX={prefix}", "KHRONOS_LINKS=ON", timeout=600)
        self.addCleanup(run, "cmake", "-DSPVKIT_KHRONOS_LINKS=OFF", BUILD)
        (tarball,) = BUILD.glob("spvkit-*.tar.gz")
        with tarfile.open(tarball) as archive:
            packed = {entry.name.split("/", 1)[1] for entry in archive if not entry.isdir()}
        links = {f"bin/spirv-{name}" for name in ("opt", "link", "as", "dis", "val")}
        self.assertFalse(packed & links)
        self.assertEqual(set(self.files("a prefix")), packed | links)
        text = run(prefix / "bin/spirv-dis", "-", stdin=harness.minimal_module()).text
        self.assertIn("OpEntryPoint", text)


class FetchContent(UserTestCase):
    def make_repository(self):
        """A repository of the working tree, so that what is not committed yet is tested too."""
        repository = self.folder / "spvkit.git"
        git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}", "-C", ROOT]
        run("git", "init", "--quiet", "--bare", "--initial-branch=main", repository)
        run(*git, "add", "--all")
        run(*git, "-c", "user.name=test", "-c", "user.email=test", "commit", "--message=Test")
        return repository.as_uri()

    def test_from_a_git_url(self):
        with (self.source / "CMakeLists.txt").open("a") as file:
            file.write(PARENT_CHECKS)
        self.build_project("Ninja", f"-DSPVKIT_GIT={self.make_repository()}")
        self.check_shaders()
        self.check_client(self.build / "optimize")
        self.check_dependencies()
        run("cmake", "--install", self.build, "--prefix", self.folder / "prefix")
        self.assertEqual(self.files("prefix"), [])
