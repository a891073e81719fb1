"""Help, wrong calls and response files."""

import re

import harness


class Help(harness.TestCase):
    def test_version(self):
        self.assertRegex(self.spvkit("--version").text, r"\Aspvkit \d+\.\d+\.\d+\n\Z")

    def test_no_arguments_is_a_wrong_call_that_lists_the_subcommands(self):
        result = self.spvkit(status=2)
        self.assertEqual((result.text, result.stderr), ("", self.spvkit("--help").text))

    def test_each_subcommand_has_help_with_an_example_that_fits_a_terminal(self):
        for name in harness.subcommands():
            with self.subTest(name):
                text = self.spvkit(name, "--help").text
                self.assertRegex(text, rf"Examples:\n(  .*\n)*  .*spvkit {name}\b")
                self.assertEqual([line for line in text.splitlines() if len(line) > 100], [])
                self.assertEqual(self.spvkit("help", name).text, text)
                self.assertEqual(self.spvkit(name, "missing.spv", "-h").text, text)
                options = re.findall(r"^  (-\S+)", text.split("Options:")[1], re.MULTILINE)
                self.assertCountEqual(options, set(options))

    def test_passes_lists_flags_or_what_a_recipe_runs(self):
        listing = self.spvkit("passes").text
        steps = self.spvkit("passes", "-O").text
        self.assertIn("--strip-debug", listing)
        self.assertNotIn("--strip-debug", steps)
        self.assertTrue(steps)
        for step in re.findall(r"^--[\w-]+", steps, re.MULTILINE):
            self.assertIn(step, listing)


class WrongCalls(harness.TestCase):
    def test_each_says_what_is_wrong_and_writes_nothing(self):
        self.write("a.spv", harness.minimal_module())
        self.write("folder/b.spv", harness.minimal_module())
        for line, message in [
            ("otp a.spv", "did you mean 'opt'?"),
            ("--verison", "did you mean '--version'?"),
            ("-O a.spv -o out", "a subcommand must come before '-O'"),
            ("opt a.spv --outdir out", "did you mean '--out-dir'?"),
            ("opt a.spv --traget-env=vulkan1.3 -o out", "did you mean '--target-env'?"),
            ("opt a.spv --strip-debgu -o out", "'--strip-debug'"),
            ("opt a.spv --target-env vulcan1.3 -o out", "'vulkan1.3'"),
            ("opt a.spv -out", "'-out'"),
            ("opt a.spv -o", "'-o' needs a value"),
            ("opt a.spv --out-dir --werror", "'--out-dir' needs a value"),
            ("opt a.spv --out-dir=", "'--out-dir' needs a value"),
            ("opt a.spv --werror=no -o out", "takes no value"),
            ("opt a.spv -j many -o out", "'-j' takes a number"),
            ("opt a.spv -j99999999999999999999999 -o out", "'-j' takes a number"),
            ("opt -o out", "no input"),
            ("opt a.spv", "no output"),
            ("opt a.spv a.spv -o out", "use --out-dir"),
            ("opt folder -o out", "'folder' is a folder"),
            ("opt a.spv -o out --out-dir out", "not both"),
            ("opt - --out-dir out", "standard input has no name"),
            ("passes a.spv", "unexpected argument 'a.spv'"),
        ]:
            with self.subTest(line):
                result = self.spvkit(*line.split(), status=2)
                self.assertIn(message, result.stderr)
                self.assertEqual(result.stdout, b"")
                self.assertFalse((self.folder / "out").exists())

    def test_a_bad_value_of_a_pass_is_named_once_before_any_input_is_read(self):
        for flag, value in [
            ("--convert-to-sampled-image", "0:1 2"),
            ("--switch-descriptorset", "1"),
            ("--switch-descriptorset", "1:2 3:4"),
            ("--struct-packing", "Data:tight"),
            ("--loop-unroll-partial", "0"),
            ("--modify-maximal-reconvergence", "toggle"),
            ("--inline", "all"),
            ("--spec", "banana"),
            ("--spec", "1=2,3=banana"),
            ("--set-spec-const-default-value", "GAIN:1"),
        ]:
            self.write("recipe", f"'{flag}={value}'")
            for words in (
                ["passes", f"{flag}={value}"],
                ["passes", f"--insert={flag}={value}@end"],
                ["opt", "--recipe=recipe", "missing.spv", "absent.spv", "--out-dir=out"],
            ):
                with self.subTest(flag=flag, words=words):
                    result = self.spvkit(*words, status=2)
                    self.assertRegex(result.stderr, f"'{flag}' takes .*, not '{value}'")
                    self.assertEqual((result.stderr.count("error:"), result.stdout), (1, b""))

    def test_control_characters_in_a_name_are_shown_as_text(self):
        name = b"a\x1b[2J\nb\xff\xc2\x9b\xc3\xa9.spv"
        self.assertEqual(
            self.spvkit("opt", name, "-o", "out", status=1).stderr,
            "a\\x1b[2J\\x0ab\\xff\\xc2\\x9bé.spv: error: cannot read: no such file or folder\n",
        )

    def test_two_dashes_end_the_options(self):
        for name in ("-O", "@file", "--help"):
            self.write(name, harness.minimal_module())
            self.assertEqual(
                self.spvkit("opt", "-o", "-", "--", name).stdout, harness.minimal_module()
            )


class ResponseFiles(harness.TestCase):
    def test_every_encoding_and_line_end(self):
        self.write("my shaders/é.spv", harness.minimal_module())
        text = '# it\'s a comment\r\nopt "my shaders/é.spv"\r\n\t-o -\r\n'
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"):
            with self.subTest(encoding):
                self.write("args", text.encode(encoding))
                self.assertEqual(self.spvkit("@args").stdout, harness.minimal_module())

    def test_quoting(self):
        for name, word in [
            ("a b", "'a b'"),
            ("a b", 'a" "b'),
            ("it's", '"it\'s"'),
            ("it's", "'it'\\''s'"),
            ("a\\b\\", '"a\\b\\"'),
            ("a#b", "a#b"),
        ]:
            with self.subTest(word):
                path = self.write(name, harness.minimal_module())
                self.write("args", word)
                self.spvkit("opt", "@args", "-o", "out")
                path.unlink()

    def test_nested_files_keep_the_order(self):
        self.write("a.spv", harness.minimal_module())
        self.write("outer", "-o first @inner @empty third")
        self.write("inner", "-o second a.spv -o")
        self.write("empty", "")
        self.spvkit("opt", "@outer")
        self.assertEqual(self.files(), ["a.spv", "empty", "inner", "outer", "third"])

    def test_bad_files(self):
        self.write("loop", "@loop @loop")
        self.write("open", '"a.spv')
        self.write("binary", harness.minimal_module())
        for name, message in [
            ("missing", "cannot read"),
            ("loop", "without end"),
            ("open", "quote is not closed"),
            ("binary", "must be text"),
        ]:
            with self.subTest(name):
                stderr = self.spvkit("opt", f"@{name}", status=2).stderr
                self.assertRegex(stderr, rf"\A{name}: error: .*{message}.*\n\Z")
