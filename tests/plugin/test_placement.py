"""Loading plugins, placing their passes, and recipe files, from the command line."""

import codecs
import shutil

import harness

FOLDER = harness.BUILD / "tests/plugin"
EXAMPLES = harness.BUILD / "examples/plugins"
FAULTY = ["--plugin", FOLDER / "faulty_passes.so"]
LINT = ["--plugin", EXAMPLES / "perf-lint.so"]
SHADOWING = ["--plugin", FOLDER / "shadowing.so"]
STRIP, LISTS = "--strip-debug", "--remove-unused-interface-variables"


class Case(harness.TestCase):
    def plan(self, *flags):
        return self.spvkit("passes", *FAULTY, *flags).text.splitlines()[1:]

    def passes(self, *flags):
        return [line for line in self.plan(*flags) if not line.startswith("--point")]

    def opt(self, *flags, status=0):
        """Returns standard error, having checked that output appears only on success."""
        self.write("in.spv", harness.minimal_module())
        (self.folder / "out.spv").unlink(missing_ok=True)
        result = self.spvkit("opt", *flags, "in.spv", "-o", "out.spv", status=status)
        self.assertEqual((self.folder / "out.spv").exists(), status == 0)
        return result.stderr


class Loading(Case):
    def test_each_fault_has_its_message(self):
        self.write("text.so", "not a library")
        for path, message in [
            ("missing.so", "missing.so: error: cannot load the plugin: no such file"),
            (".", "it is not a file"),
            ("text.so", "cannot load the plugin as a shared library"),
            (FOLDER / "faulty_no_entry.so", "is not a spvkit plugin"),
            (FOLDER / "faulty_newer_abi.so", "needs ABI version 1000, which is newer"),
            (FOLDER / "faulty_declines.so", "declined to load"),
            (FOLDER / "faulty_bad_name.so", "pass 3 of plugin 'faulty' has a name that"),
            (FOLDER / "faulty_clashes_with_option.so", "clashes with the option --plugin"),
        ]:
            with self.subTest(path):
                self.assertIn(message, self.opt("--plugin", path, status=1))
        self.assertIn(
            "clashes with a pass of plugin 'faulty'", self.opt(*FAULTY, *FAULTY, status=1)
        )

    def test_nothing_loads_unasked(self):
        shutil.copy(FAULTY[1], self.folder / "say.so")
        self.assertIn("unknown option '--say'", self.opt("--say", status=2))
        self.assertIn("hello [say]", self.opt("--say", "--plugin", "say.so"))
        self.write("recipe", "--plugin say.so --say")
        self.assertIn("may not hold '--plugin'", self.opt("--recipe", "recipe", status=2))

    def test_a_faulty_pass_is_named(self):
        for name, message in [("return-a-value", "invalid"), ("use-a-stale-handle", "is stale")]:
            for checks in ([], ["--skip-validation"]):
                errors = self.opt(*FAULTY, f"--{name}", *checks, status=1)
                self.assertRegex(errors, f"pass '{name}' of plugin 'faulty' .*{message}")

    def test_options_and_errors(self):
        self.assertIn("note: a=b [say]", self.opt(*FAULTY, "--say=text=a=b"))
        self.assertIn("error: no [say]", self.opt(*FAULTY, "--say=error,text=no", status=1))
        for flag, message in [
            ("--say=txet=a", "did you mean 'text'?"),
            ("--say=text", "needs a value"),
            ("--say=error=1", "takes no value"),
            ("--return-a-value=1", "takes no value"),
        ]:
            self.assertIn(message, self.opt(*FAULTY, flag, status=2))

    def test_the_list_has_passes_options_and_places(self):
        listing = self.spvkit("passes", *FAULTY, *LINT).text
        for text in ["plugin perf-lint 1.0", "--say[=OPTIONS]", "text=TEXT", "Default place: end"]:
            self.assertIn(text, listing)

    def test_the_depfile_names_plugins_and_recipes(self):
        self.write("my.recipe", "--say")
        self.opt(*FAULTY, "-Oconfig=my.recipe", "--depfile", "out.d")
        self.assertRegex((self.folder / "out.d").read_text(), r"(?s)faulty_passes.*my\.recipe")


class Placement(Case):
    def test_every_standard_recipe_has_the_stable_points(self):
        points = ["start", "after-inlining", "after-ssa", "before-cleanup", "end"]
        for recipe in harness.standard_recipes():
            plan = self.plan(*(f"--insert=say=text={point}@{point}" for point in points), recipe)
            for point in points:
                self.assertEqual(plan[plan.index(f"--point={point}") + 1], f"--say=text={point}")

    def test_before_and_after_a_pass(self):
        for place, index in [
            ("start", 0),
            ("end", 3),
            ("before:strip-debug", 0),
            ("after:strip-debug", 3),
            ("after:strip-debug:1", 1),
            ("before:strip-debug:2", 2),
        ]:
            with self.subTest(place):
                expected = [STRIP, LISTS, STRIP]
                expected.insert(index, "--say")
                self.assertEqual(
                    self.passes(STRIP, "--insert", f"say@{place}", LISTS, STRIP), expected
                )

    def test_insertions_run_in_the_order_given(self):
        for place in ("start", "end", "before:strip-debug", "after:strip-debug"):
            inserts = [f"--insert=say=text={n}@{place}" for n in "123"]
            said = self.opt(*FAULTY, STRIP, *inserts).splitlines()
            self.assertEqual(said, [f"in.spv: note: {n} [say]" for n in "123"])

    def test_replacing_and_disabling(self):
        flags = [STRIP, LISTS, STRIP]
        replace = ["--replace-pass", "strip-debug=say=text=x"]
        self.assertEqual(self.passes(*replace, *flags), ["--say=text=x", LISTS, "--say=text=x"])
        edits = ["--disable-pass", "strip-debug", "--insert", "say@after:strip-debug"]
        self.assertEqual(self.passes(*flags, *edits), [LISTS, "--say"])

    def test_a_default_place_yields_to_the_user(self):
        self.assertEqual(self.plan(*LINT, "-O")[-1], "--perf-lint")
        self.assertEqual(self.passes(*LINT, STRIP), [STRIP])
        self.assertNotIn("--perf-lint", self.plan(*LINT, "-O", "--disable-pass", "perf-lint"))
        for flags in (["--perf-lint", "-O"], ["-O", "--insert", "perf-lint@start"]):
            passes = self.passes(*LINT, *flags)
            self.assertEqual((passes[0], passes.count("--perf-lint")), ("--perf-lint", 1))

    def test_other_subcommands_take_the_same_flags(self):
        dxil = harness.ROOT / "tests/hlsl/stages/lit_ps.dxil"
        flags = [*FAULTY, "-O", "--insert", "say@after-ssa"]
        for name in ("dxil", "link"):
            self.assertIn("hello [say]", self.spvkit(name, *flags, dxil, "-o", "out.spv").stderr)

    def test_a_pipeline_runs_a_pass_on_each_stage(self):
        stages = harness.shaders("post.*")
        flags = [*FAULTY, "--insert", "say@after-ssa", "--out-dir", "out"]
        said = self.spvkit("pipeline", *flags, *stages).stderr
        for stage in stages:
            self.assertIn(f"{stage}: note: hello [say]", said)

    def test_a_wrong_edit_is_a_wrong_call(self):
        for flags, message in [
            (["--insert", "say"], "takes a pass and a place"),
            (["--insert", "sey@end"], "unknown pass 'sey'"),
            (["--insert", "say@after:"], "is no place"),
            (["--insert", "say@after:strip-debug:0"], "is no place"),
            (["--insert", "say@after-ssa"], "come with a standard recipe"),
            (["-O", "--insert", "say@middle"], "only start, after-inlining"),
            (["--insert", "say@after:strip-debgu"], "did you mean 'strip-debug'?"),
            (["--insert", "say@after:strip-debug"], "does not run that pass"),
            ([STRIP, "--insert", "say@after:strip-debug:2"], "so often"),
            (["--replace-pass", "strip-debug=say"], "does not run it"),
            (["--replace-pass", "say"], "OLD=NEW"),
            (["--disable-pass", "nothing"], "unknown pass"),
        ]:
            with self.subTest(flags):
                self.assertIn(message, self.opt(*FAULTY, *flags, status=2))


class LaterReleases(Case):
    def test_a_pass_shadows_any_flag(self):
        for name in ("simplify", "ccp", "stats", "point", "werror", "spec"):
            with self.subTest(name):
                self.write("recipe", f"--{name}")
                for flags in ([f"--{name}"], ["--insert", f"{name}@end"], ["--recipe", "recipe"]):
                    said = self.opt(*flags, *SHADOWING)
                    self.assertEqual(said, f"in.spv: note: the plugin ran [{name}]\n")

    def test_recipes_and_aliases_keep_the_built_in_pass(self):
        for flag in (*harness.standard_recipes(), "--merge-blocks", "--strength-reduction"):
            self.assertNotIn("[simplify]", self.opt(*SHADOWING, flag))
            steps = [step.replace("builtin.", "") for step in self.plan(*SHADOWING, flag)]
            own = ("--after-", "--before-", "--at-")
            self.assertEqual([step for step in steps if not step.startswith(own)], self.plan(flag))

    def test_a_shadowed_flag_has_another_name(self):
        self.assertIn("statistics", self.opt(*SHADOWING, "--builtin.stats"))
        self.assertIn("--builtin.simplify ", self.spvkit("passes", *SHADOWING).text)
        printed = self.spvkit("passes", *SHADOWING, "-O", "--simplify", "--builtin.stats").text
        self.write("recipe", printed)
        self.assertEqual(self.spvkit("passes", *SHADOWING, "--recipe", "recipe").text, printed)
        self.assertEqual(self.opt(*SHADOWING, "--recipe", "recipe").count("[simplify]"), 1)

    def points(self, *flags):
        """From each pass to the point that it last follows."""
        points, point = {}, None
        for step in self.plan(*SHADOWING, *flags):
            if step.startswith("--builtin.point="):
                point = step.split("=")[1]
            points[step[2:]] = point
        return points

    def test_a_default_place_that_is_gone_falls_back_to_the_nearest_point(self):
        expected = {
            "after-vectorize": "before-cleanup",
            "before-vectorize": "after-ssa",
            "after-ninth-inline": "after-inlining",
            "before-unknown": "start",
            "at-unknown": "end",
            "at-ssa": "after-ssa",
        }
        self.assertLessEqual(expected.items(), self.points("--legalize-hlsl").items())
        self.assertEqual(self.points("--builtin.point=mine", STRIP)["at-ssa"], "end")
        steps = self.plan(*SHADOWING, "-O")
        self.assertEqual(steps[steps.index("--vectorize") + 1], "--after-vectorize")


class RecipeFiles(Case):
    def test_any_editor_may_save_one(self):
        text = "# spvkit recipe 1\r\n--strip-debug # why\r\n--insert 'say=text=é b@start'\r\n"
        for content in [
            text.encode(),
            codecs.BOM_UTF8 + text.encode(),
            text.encode("utf-16"),
            codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
            text.encode("utf-16-le"),
        ]:
            self.write("recipe", content)
            self.assertEqual(self.passes("--recipe", "recipe"), ['"--say=text=é b"', STRIP])

    def test_a_value_may_be_a_word_of_its_own(self):
        self.write("a.recipe", "--switch-descriptorset 0:1 --revisit simplify")
        printed = self.spvkit("passes", "--recipe", "a.recipe").text
        self.assertIn("--switch-descriptorset=0:1\n--revisit=simplify\n", printed)

    def test_spirv_opt_files_stand_where_they_are_named(self):
        self.write("opts.cfg", f"# flags\n{LISTS}\t--say\n--target-env=spv1.6 --skip-validation")
        self.assertEqual(
            self.passes(STRIP, "-Oconfig=opts.cfg", STRIP), [STRIP, LISTS, "--say", STRIP]
        )
        self.write("opts.cfg", "--target-env=vulkan9")
        self.assertIn("vulkan9", self.opt("-Oconfig=opts.cfg", status=2))

    def test_what_passes_prints_is_a_recipe(self):
        flags = ["-O", "--preserve-bindings", "--insert", 'say=text="it\'s" \\@after-ssa']
        printed = self.spvkit("passes", *FAULTY, *flags).text
        self.write("recipe", printed)
        self.assertEqual(self.spvkit("passes", *FAULTY, "--recipe", "recipe").text, printed)
        self.assertIn('note: "it\'s" \\ [say]', self.opt(*FAULTY, "--recipe", "recipe"))

    def test_a_printed_standard_recipe_does_the_same(self):
        raw = harness.ROOT / "tests/hlsl/stages/lit_ps.raw.spv"
        self.write("recipe", self.spvkit("passes", "--legalize-hlsl").text)
        command = ["opt", "--scalar-block-layout", raw, "-o", "-"]
        expected = self.spvkit(*command, "--legalize-hlsl").stdout
        self.assertTrue(self.spvkit(*command, "--recipe", "recipe").stdout == expected)

    def test_a_bad_file_is_named(self):
        for content, status, message in [
            ("# spvkit recipe 2\n-O", 1, "newer format"),
            (harness.minimal_module(), 1, "must be text"),
            ("--strip-debgu", 2, "did you mean '--strip-debug'?"),
            ("-Oconfig=recipe", 2, "may not hold"),
            ("-o elsewhere.spv", 2, "unknown option '-o'"),
        ]:
            self.write("recipe", content)
            errors = self.opt("--recipe", "recipe", status=status)
            self.assertTrue(errors.startswith("recipe: error: ") and message in errors, errors)
