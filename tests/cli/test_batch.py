"""Many inputs, --out-dir and -j."""

import os
import pty
import re
import subprocess

import harness


class Batches(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.module = harness.minimal_module()

    def test_names_are_kept_below_a_folder(self):
        for name in ("in/a.spv", "in/deep/er/a.spv", "in/B.SPV", "other/c.bin"):
            self.write(name, self.module)
        self.write("in/notes.txt", "not a module")
        (self.folder / "in/linked.spv").symlink_to("a.spv")
        (self.folder / "in/cycle").symlink_to(".")
        result = self.spvkit("opt", "in/", "other/c.bin", "other/c.bin", "--out-dir", "new/out")
        self.assertEqual(result.stderr, "")
        self.assertEqual(
            self.files("new/out"), ["B.SPV", "a.spv", "c.bin", "deep/er/a.spv", "linked.spv"]
        )
        self.assertEqual((self.folder / "new/out/deep/er/a.spv").read_bytes(), self.module)

    def test_subcommands_take_the_same_files_from_a_folder(self):
        self.write("in/binary.spv", self.module)
        self.write("in/text.spvasm", harness.disassemble(self.module))
        for name in ("in/one.dxil", "in/two.cso"):
            self.write(name, harness.ROOT / "tests/hlsl/stages/lit_ps.dxil")
        for command in ("opt", "dis", "cfg", "reflect"):
            self.spvkit(command, "in", "--out-dir", command)
            stems = [name.split(".")[0] for name in self.files(command)]
            self.assertEqual(stems, ["binary", "one", "text", "two"])
        self.assertEqual(self.files("opt"), ["binary.spv", "one.spv", "text.spv", "two.spv"])
        self.assertEqual(len(self.spvkit("val", "--format=json", "in").text.splitlines()), 4)
        for command, names in [("as", ["text.spv"]), ("dxil", ["one.spv", "two.spv"])]:
            self.spvkit(command, "in", "--out-dir", command)
            self.assertEqual(self.files(command), names)

    def test_a_binary_is_taken_in_place_of_its_source(self):
        self.write("in/a.spv", self.module)
        source = self.write("in/a.spvasm", "; not assembled yet")
        self.spvkit("opt", "in", "--out-dir", "in")
        self.assertEqual((self.folder / "in/a.spv").read_bytes(), self.module)
        self.assertEqual(source.read_text(), "; not assembled yet")

    def test_a_clash_is_refused_before_anything_is_written(self):
        for name in ("x/a.spv", "x/b.spv", "y/b.spv"):
            self.write(name, self.module)
        result = self.spvkit("opt", "x", "y/b.spv", "--out-dir", "out", status=2)
        self.assertIn("'x/b.spv' and 'y/b.spv' would both be written to 'out/b.spv'", result.stderr)
        self.assertFalse((self.folder / "out").exists())

    def test_an_output_folder_inside_the_input_is_not_read_again(self):
        self.write("a.spv", self.module)
        for _ in range(2):
            self.spvkit("opt", ".", "--out-dir", "out")
        self.assertEqual(self.files(), ["a.spv", "out/a.spv"])

    def test_a_folder_in_place(self):
        path = self.write("in/a.spv", harness.minimal_module('%s = OpString "text"'))
        self.spvkit("opt", "--strip-debug", "in", "--out-dir", "in")
        self.assertNotIn(b"text", path.read_bytes())

    def test_bad_inputs_do_not_stop_the_others(self):
        self.write("in/a.spv", b"garbage!" * 4)
        self.write("in/b.spv", self.module)
        self.write("empty/notes.txt", "")
        old = self.write("out/a.spv", b"old")
        result = self.spvkit("opt", "empty", "missing.spv", "in", "--out-dir", "out", status=1)
        culprits = [line.split(": error: ")[0] for line in result.stderr.splitlines()]
        self.assertEqual(culprits, ["empty", "missing.spv", "in/a.spv", "spvkit"])
        self.assertIn("2 of 3 files failed", result.stderr)
        self.assertEqual(old.read_bytes(), b"old")
        self.assertEqual((self.folder / "out/b.spv").read_bytes(), self.module)

    def test_an_output_folder_that_is_a_file(self):
        self.write("a.spv", self.module)
        result = self.spvkit("opt", "a.spv", "--out-dir", "a.spv", status=1)
        self.assertIn("a file of that name is in the way", result.stderr)

    def test_threads_change_neither_the_bytes_nor_the_log(self):
        shaders = harness.shaders()
        for index, shader in enumerate(shaders):
            self.write(f"in/{index}/{shader.name}", shader)
            self.write(f"in/{index}/bad.spv", shader.read_bytes()[: 4 * index + 1])
        results = []
        for threads in ("1", "7"):
            out = f"out{threads}"
            result = self.spvkit("opt", "-O", "-j", threads, "in", "--out-dir", out, status=1)
            files = {name: (self.folder / out / name).read_bytes() for name in self.files(out)}
            self.assertEqual(len(files), len(shaders))
            results.append((result.stderr, files))
        self.assertEqual(results[0], results[1])

    def test_progress_shows_on_a_terminal_and_is_wiped(self):
        for name in ("a.spv", "b.spv"):
            self.write(f"in/{name}", self.module)
        controller, terminal = pty.openpty()
        self.addCleanup(os.close, controller)
        self.addCleanup(os.close, terminal)
        command = [harness.SPVKIT, "opt", "in", "--out-dir", "out"]
        subprocess.run(command, cwd=self.folder, stderr=terminal, check=True)
        os.write(terminal, b"$")
        shown = b""
        while not shown.endswith(b"$"):
            shown += os.read(controller, 4096)
        self.assertTrue(re.fullmatch(rb"(\r[12] of 2 files)+\r {12}\r\$", shown), shown)
