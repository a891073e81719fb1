"""One input and one output: bad inputs, odd destinations and depfiles."""

import os
import resource
import stat
import subprocess

import harness


class FileTestCase(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.module = harness.minimal_module()
        self.write("in.spv", self.module)


class Inputs(FileTestCase):
    def test_a_bad_input_gets_one_line_and_leaves_the_output_alone(self):
        output = self.write("out.spv", b"old")
        for content, cause in [
            (b"", "empty"),
            (self.module[:12], "truncated|header"),
            (self.module[:-6], "truncated|multiple of"),
            (bytes(range(256)), "not (a )?SPIR-V"),
            (b"#version 450\nvoid main() {}\n", "GLSL"),
            (b"float4 main() : SV_Target { return 0; }\n", "HLSL"),
        ]:
            with self.subTest(cause):
                self.write("bad.spv", content)
                result = self.spvkit("opt", "-O", "bad.spv", "-o", "out.spv", status=1)
                self.assertRegex(result.stderr, rf"\Abad.spv: error: .*({cause}).*\n\Z")
                self.assertEqual(output.read_bytes(), b"old")
                self.assertEqual(self.files(), ["bad.spv", "in.spv", "out.spv"])

    def test_a_file_over_the_limit_is_refused_unread(self):
        os.truncate(self.folder / "in.spv", (1 << 30) + 4)
        result = self.spvkit("opt", "in.spv", "-o", "out.spv", status=1)
        self.assertIn("limit of 1 GiB", result.stderr)

    def test_standard_streams_carry_more_than_a_pipe_holds(self):
        strings = "".join(f'%s{i} = OpString "{"x" * 50000}"\n' for i in range(8))
        module = harness.minimal_module(strings)
        self.assertEqual(self.spvkit("opt", "-", "-o", "-", stdin=module).stdout, module)

    def test_standard_input_is_named_in_errors(self):
        self.assertRegex(self.spvkit("opt", "-", "-o", "-", status=1).stderr, "^<stdin>: error: ")


class Outputs(FileTestCase):
    def test_in_place_keeps_the_permissions(self):
        path = self.write("in.spv", harness.minimal_module('%s = OpString "text"'))
        path.chmod(0o640)
        self.spvkit("opt", "--strip-debug", "in.spv", "-o", "in.spv")
        self.assertNotIn(b"text", path.read_bytes())
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o640)
        self.assertEqual(self.files(), ["in.spv"])

    def test_a_link_is_written_through_even_if_it_dangles(self):
        self.write("real/old.spv", b"old")
        (self.folder / "links").mkdir()
        for name in ("old.spv", "new.spv"):
            (self.folder / "links" / name).symlink_to(f"../real/{name}")
            self.spvkit("opt", "in.spv", "-o", f"links/{name}")
            self.assertTrue((self.folder / "links" / name).is_symlink())
            self.assertEqual((self.folder / "real" / name).read_bytes(), self.module)

    def test_a_named_pipe_is_written_and_not_replaced(self):
        os.mkfifo(self.folder / "pipe")
        reader = os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.spvkit("opt", "in.spv", "-o", "pipe")
        self.assertEqual(os.read(reader, 4096), self.module)

    def test_dev_stdout_appends_to_a_redirection(self):
        log = self.write("log", b"old")
        with log.open("ab") as stream:
            command = [harness.SPVKIT, "opt", "in.spv", "-o", "/dev/stdout"]
            subprocess.run(command, cwd=self.folder, stdout=stream, check=True)
        self.assertEqual(log.read_bytes(), b"old" + self.module)

    def test_a_destination_that_cannot_be_written(self):
        (self.folder / "folder").mkdir()
        (self.folder / "loop").symlink_to("loop")
        for path, cause in [
            ("folder", "it is a folder"),
            ("missing/out.spv", "no such file or folder"),
            ("missing/", "no such file or folder"),
            ("in.spv/out.spv", "a part of the path is not a folder"),
            ("loop", "too many levels of links"),
            ("x" * 300, "the name is too long"),
        ]:
            with self.subTest(path):
                result = self.spvkit("opt", "in.spv", "-o", path, status=1)
                self.assertEqual(result.stderr, f"{path}: error: cannot write: {cause}\n")
                self.assertEqual(self.files(), ["in.spv"])

    def test_a_file_size_limit_leaves_the_old_file_and_no_other(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))

        self.write("in.spvasm", harness.disassemble(self.module))
        self.write("in.dxil", min((harness.ROOT / "tests").rglob("*.dxil")).read_bytes())
        stages = [harness.shaders(f"pbr.{stage}")[0] for stage in ["vert", "frag"]]
        self.write("pipelines", " ".join(f'"{stage}"' for stage in stages))
        output = self.write("out", b"old")
        before = self.files()
        for command in [
            *([name, "in.spv", "-o", "out"] for name in ["opt", "dis", "cfg", "reflect", "lib"]),
            ["as", "in.spvasm", "-o", "out"],
            ["dxil", "in.dxil", "-o", "out"],
            ["link", stages[0], "-o", "out"],
            ["opt", *stages, "--out-dir", "new", "-j2"],
            ["pipeline", *stages, "--out-dir", "new", "--report", "out"],
            ["pipeline", "--manifest", "pipelines", "--out-dir", "new"],
        ]:
            with self.subTest(command):
                result = self.spvkit(*command, status=1, preexec_fn=limit_file_size)
                self.assertRegex(result.stderr, "error: cannot write: .* the file size limit")
                self.assertEqual(output.read_bytes(), b"old")
                self.assertEqual(self.files(), before)


class Depfiles(FileTestCase):
    def test_make_reads_the_names_back(self):
        name = "my #1 $HOME:é.spv"
        source = self.write(name, self.module)
        arguments = self.write("args", f'"{name}"')
        self.spvkit("opt", "@args", "-o", "the out.spv", "--depfile", "out.d")
        self.write("Makefile", "include out.d\nthe\\ out.spv:\n\t@true\n")

        def is_current():
            command = [harness.tool("make"), "-q", "the out.spv"]
            status = harness.run(*command, cwd=self.folder, status=None).returncode
            return {0: True, 1: False}[status]

        later = (self.folder / "the out.spv").stat().st_mtime + 5
        for path in (source, arguments):
            self.assertTrue(is_current())
            os.utime(path, (later, later))
            self.assertFalse(is_current())
            os.utime(path, (1, 1))

    def test_a_name_cannot_start_a_new_rule(self):
        self.write("a\nb.spv", self.module)
        result = self.spvkit("opt", "a\nb.spv", "-o", "out.spv", "--depfile", "out.d", status=1)
        self.assertIn("line break", result.stderr)
        self.assertNotIn("out.d", self.files())

    def test_none_is_written_after_a_failure(self):
        self.spvkit("opt", "missing.spv", "-o", "out.spv", "--depfile", "out.d", status=1)
        self.assertEqual(self.files(), ["in.spv"])
