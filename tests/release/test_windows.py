"""The Windows build under Wine. `.ci/run windows` builds it."""

import os
import re
import subprocess

import cross

import harness

BUILD = harness.ROOT / "build-windows"
ENVIRONMENT = {
    **os.environ,
    "WINEPREFIX": str(BUILD / "wine"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=",  # or Wine offers to download .NET and Gecko
    "LC_ALL": "C.UTF-8",
}


def run_detached(program, *arguments):
    """Wine's services outlive the command that starts them, so they must not hold our pipes."""
    quiet = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
    }
    command = [harness.tool(program), *arguments]
    subprocess.run(command, env=ENVIRONMENT, timeout=300, check=False, **quiet)


def setUpModule():
    (BUILD / "wine").mkdir(exist_ok=True)
    run_detached("wineserver", "--persistent=60")
    run_detached("wine", "wineboot")


def tearDownModule():
    run_detached("wineserver", "--kill")  # the one of WINEPREFIX alone


class Windows(cross.SameBytes, harness.TestCase):
    def foreign(self, *arguments, **options):
        command = [harness.tool("wine"), BUILD / "spvkit.exe", *arguments]
        return harness.run(*command, cwd=self.folder, env=ENVIRONMENT, **options)

    def test_standard_streams_are_binary(self):
        module = harness.minimal_module('%s = OpString "\r\n \n \x1a end"')
        self.assertIn(b"\r\n \n \x1a", module)
        self.assertEqual(self.foreign("opt", "-", "-o", "-", stdin=module).stdout, module)

    def test_paths_with_spaces_and_accents(self):
        module = harness.minimal_module()
        self.write("mes données/été 影.spv", module)
        self.foreign("opt", "mes données\\été 影.spv", "-o", "résultat 1.spv")
        self.assertEqual((self.folder / "résultat 1.spv").read_bytes(), module)

        self.write("args", '"mes données\\" --out-dir "à part\\ici"\r\n'.encode("utf-16"))
        self.foreign("opt", "@args", "--depfile", "out.d")
        self.assertEqual(self.files("à part"), ["ici/été 影.spv"])
        self.assertIn("à\\ part/ici/été\\ 影.spv:", (self.folder / "out.d").read_text("utf-8"))
        self.assertIn("né.spv: error", self.foreign("opt", "né.spv", "-o", "x", status=1).stderr)

    def test_a_dll_plugin_gives_what_the_shared_object_does(self):
        self.write("in.spv", harness.ROOT / "examples/demo/fade.frag.spv")
        self.write("mes greffons/sûr.dll", BUILD / "examples/plugins/safe-pow.dll")
        arguments = ["opt", "-O", "in.spv", "-o", "-"]
        native = ["--plugin", harness.BUILD / "examples/plugins/safe-pow.so", "--safe-pow"]
        expected = self.spvkit(*arguments, *native).stdout
        self.assertNotEqual(expected, self.spvkit(*arguments).stdout)
        foreign = ["--plugin", "mes greffons\\sûr.dll", "--safe-pow"]
        self.assertEqual(self.foreign(*arguments, *foreign).stdout, expected)

    def test_verify_talks_to_its_worker(self):
        self.write("a.spv", harness.minimal_module())
        result = self.foreign("verify", "a.spv", "a.spv", "--device", "abacus", status=3)
        self.assertRegex(result.stderr, "Vulkan (loader|device)")

    def test_a_path_longer_than_max_path(self):
        deep = "/".join(["folder-" * 10] * 5)
        self.write(f"in/{deep}/a.spv", harness.minimal_module())
        self.foreign("opt", "in", "--out-dir", "out")
        self.assertEqual(self.files("out"), [f"{deep}/a.spv"])

    def test_an_output_is_replaced_whole_or_not_at_all(self):
        self.write("good.spv", harness.minimal_module())
        self.write("bad.spv", b"garbage!")
        output = self.write("out.spv", b"old" * 1000)
        self.foreign("opt", "bad.spv", "-o", "out.spv", status=1)
        self.assertEqual(output.read_bytes(), b"old" * 1000)
        self.foreign("opt", "good.spv", "-o", "out.spv")
        self.assertEqual(output.read_bytes(), harness.minimal_module())
        self.foreign("opt", "good.spv", "-o", "NUL")
        self.assertEqual(self.files(), ["bad.spv", "good.spv", "out.spv"])

    def test_wildcards_and_names_that_differ_only_in_case(self):
        for name in ("x/a.spv", "x/b.spv", "y/A.spv"):
            self.write(name, harness.minimal_module())
        self.foreign("opt", "x\\*.spv", "--out-dir", "out")
        self.assertEqual(self.files("out"), ["a.spv", "b.spv"])
        self.assertIn("both", self.foreign("opt", "x", "y", "--out-dir", "out", status=2).stderr)

    def test_the_dll_exports_what_the_shared_object_does(self):
        table = harness.run("x86_64-w64-mingw32-objdump", "-p", BUILD / "libspvkit.dll").text
        names = table.split("Name Pointer] Table")[1].split("\n\n")[0]
        exported = re.findall(r"\] (\w+)", names)
        native = harness.run("nm", "-Dj", "--defined-only", harness.BUILD / "libspvkit.so").text
        self.assertCountEqual(exported, native.split())
