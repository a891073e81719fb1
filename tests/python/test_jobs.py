"""Each job gives what the program gives, and takes Python's own kinds of value."""

import array
import dataclasses
import json
import os
import pickle
import re
import struct
import sys
import threading
import unittest.mock
import warnings
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

import harness
import spvkit
import support
from support import DEMO, DXIL, FADE, FRAGMENT, VERTEX, compute

LIBRARY = "#version 450\nfloat fade(float x, float gamma) { return x * 0.375; }\nvoid main() {}"

DXIL_OPTIONS = {
    "invert_y": "-fvk-invert-y",
    "position_w": "-fvk-use-dx-position-w",
    "base_vertex": "-fvk-support-nonzero-base-vertex",
    "base_instance": "-fvk-support-nonzero-base-instance",
    "sort_locations": "-fvk-stage-io-order=alpha",
    "unknown_image_formats": "-fspv-use-unknown-image-format",
    "maximal_reconvergence": "-fspv-enable-maximal-reconvergence",
}


def broken():
    return spvkit.disassemble(FADE).replace("OpVectorTimesScalar", "OpIAdd")


def warn(module):
    module.warn("look")


class Inputs(support.TestCase):
    def test_the_program_comes_with_the_package(self):
        self.assertEqual(metadata.version("spvkit"), spvkit.__version__)
        self.assertIn(spvkit.__version__, harness.spvkit("--version").text)
        self.assertNotIn(harness.ROOT, Path(spvkit.__file__).parents)

    def test_every_form_of_a_module(self):
        path = DEMO / "fade.frag.spv"
        expected = self.program("opt", "-O", path)
        for source in (
            FADE,
            bytearray(FADE),
            memoryview(b"x" + FADE)[1:],
            array.array("I", FADE),
            path,
        ):
            self.assertEqual(spvkit.optimize(source, "-O"), expected)
        text = spvkit.disassemble(FADE)
        self.assertEqual(spvkit.optimize(text, "-O"), spvkit.optimize(spvkit.assemble(text), "-O"))
        self.assertIsInstance(spvkit.optimize(FADE), bytes)

    def test_what_is_no_module(self):
        for source in (None, 4, ["-O"]):
            self.assertRaisesRegex(TypeError, "a module is", spvkit.optimize, source)
        for path in (DEMO / "run.sh", "none.spv"):
            self.assertRaisesRegex(TypeError, "Path", spvkit.validate, str(path))
        self.assertRaises(FileNotFoundError, spvkit.validate, self.folder / "none.spv")
        for source in (b"", FADE[:30], FADE[:-8]):
            self.assertRaises(spvkit.InvalidInputError, spvkit.optimize, source, "-O")
        for job in (spvkit.link, spvkit.pipeline, spvkit.check_pipeline):
            self.assertRaisesRegex(TypeError, "list", job, FADE)
            self.assertRaises(spvkit.InvalidArgumentError, job, [])

    def test_wrong_arguments(self):
        with self.assertRaisesRegex(spvkit.InvalidArgumentError, "--strip-debug"):
            spvkit.optimize(FADE, "--strip-debgu")
        with self.assertRaisesRegex(spvkit.InvalidArgumentError, "vulkan1.3"):
            spvkit.validate(FADE, target_env="vulcan1.3")
        self.assertRaisesRegex(TypeError, "'target'", spvkit.validate, FADE, target="vulkan1.3")
        self.assertRaisesRegex(TypeError, "a step is", spvkit.optimize, FADE, ["-O"])
        self.assertRaisesRegex(ValueError, "split", spvkit.optimize, FADE, "-O --strip-debug")
        self.assertRaisesRegex(ValueError, "plugins=", spvkit.optimize, FADE, "--plugin", "a.so")
        self.assertRaisesRegex(ValueError, "null", spvkit.optimize, FADE, "-O\0s")
        self.assertRaisesRegex(ValueError, "no limit", spvkit.validate, FADE, limits={"x": 1})

    def test_settings_last_for_one_job(self):
        module = spvkit.assemble(spvkit.disassemble(FADE), target_env="spv1.6")
        text = spvkit.disassemble(FADE)
        for source, settings in [
            (module, {"target_env": "vulkan1.0"}),
            (module, {"limits": {"function_args": 1}}),
            (text, {"binary_input": True}),
        ]:
            self.assertRaises(spvkit.Error, spvkit.validate, source, **settings)
            spvkit.validate(source)
        with self.assertRaisesRegex(spvkit.InvalidArgumentError, "power of two"):
            spvkit.validate(FADE, descriptor_layouts={"image": (32, 3)})

    def test_a_relaxed_rule(self):
        source = """#version 450
            #extension GL_EXT_scalar_block_layout : require
            layout(scalar, binding = 0) buffer B { vec3 a, b; }; void main() { a = b; }"""
        module = support.glsl(source)
        self.assertRaises(spvkit.InvalidInputError, spvkit.validate, module, target_env="vulkan1.3")
        spvkit.validate(module, target_env="vulkan1.3", scalar_block_layout=True)


class Messages(support.TestCase):
    def test_an_error_reads_as_the_programs(self):
        for name, content in [
            ("a.spv", spvkit.assemble(broken())),
            ("b.spvasm", broken()),
            ("c.spvasm", '\tOpName %1 "é\x1b" OpCapabilty'),
        ]:
            path = self.write(name, content)
            with self.assertRaises(spvkit.InvalidInputError) as caught:
                spvkit.validate(path)
            self.assertEqual(f"{caught.exception}\n", self.spvkit("val", path, status=1).stderr)

    def test_an_errors_diagnostics(self):
        module = spvkit.assemble(broken())
        with self.assertRaises(ValueError) as caught:
            spvkit.optimize(module, "-O", name="fade")
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertIs(type(error), spvkit.InvalidInputError)
        first = error.diagnostics[0]
        self.assertEqual((first.severity, first.input, first.function), ("error", "fade", "main"))
        self.assertIn("OpIAdd", first.instruction)
        self.assertEqual(struct.unpack_from("H", module, first.word_offset * 4), (128,))

    def test_each_warning_shows_at_the_call(self):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("default")
            for _ in range(2):
                spvkit.optimize(FADE, warn)
        self.assertEqual([each.filename for each in caught], [__file__] * 2)
        self.assertEqual(caught[0].message.diagnostic.message, "look [warn]")
        self.assertEqual(
            pickle.loads(pickle.dumps(caught[0].message)).diagnostic.severity, "warning"
        )

    def test_warnings_as_errors(self):
        self.assertRaisesRegex(
            spvkit.InvalidInputError, "look", spvkit.optimize, FADE, warn, werror=True
        )
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            self.assertRaises(spvkit.ShaderWarning, spvkit.optimize, FADE, warn)
            self.assertRaises(ZeroDivisionError, spvkit.optimize, FADE, warn, lambda _: 1 / 0)

    def test_warnings_before_a_failure_are_kept(self):
        with self.assertWarns(spvkit.ShaderWarning), self.assertRaises(ZeroDivisionError):
            spvkit.optimize(FADE, warn, lambda _: 1 / 0)
        with self.assertRaises(spvkit.InvalidInputError) as caught:
            spvkit.optimize(FADE, warn, lambda module: module.error("no"))
        self.assertEqual([d.severity for d in caught.exception.diagnostics], ["warning", "error"])

    def test_notes_and_text(self):
        with self.assertLogs("spvkit", "INFO") as logs:
            spvkit.optimize(FADE, lambda module: module.note("100%s"))
        self.assertEqual(logs.output, ["INFO:spvkit:note: 100%s [lambda]"])
        said, text = [], []
        spvkit.optimize(FADE, warn, "--stats", on_diagnostic=said.append, on_text=text.append)
        self.assertEqual([each.severity for each in said], ["warning"])
        self.assertIn("instructions", "".join(text))
        with unittest.mock.patch("sys.stderr") as stderr:
            spvkit.optimize(FADE, "--stats")
        stderr.write.assert_called_once_with("".join(text))


class Text(support.TestCase):
    def test_each_option_of_the_disassembler(self):
        path = DEMO / "fade.frag.spv"
        for flag, option in [
            ("--no-color", {}),
            ("--raw-id", {"raw_ids": True}),
            ("--no-header", {"header": False}),
            ("--no-indent", {"indent": False}),
            ("--nested-indent", {"nested_indent": True}),
            ("--comment", {"comments": True}),
            ("--offsets", {"offsets": True}),
            ("--color", {"color": True}),
            ("--reorder-blocks", {"reorder_blocks": True}),
        ]:
            self.assertEqual(
                spvkit.disassemble(path, **option), self.program("dis", flag, path).decode()
            )

    def test_the_way_back(self):
        module = FADE.replace(b"gamma", b"g\xffm\xc3\xa9")
        text = spvkit.disassemble(module, raw_ids=True)
        self.assertEqual(spvkit.assemble(text, preserve_numeric_ids=True)[20:], module[20:])
        self.assertEqual(spvkit.assemble(text, target_env="vulkan1.1")[4:8], b"\0\3\1\0")

    def test_graphs(self):
        path = DEMO / "fade.frag.spv"
        expected = self.program("cfg", "--function", "fade", "--instructions", path).decode()
        self.assertEqual(spvkit.cfg(path, "fade", instructions=True), expected)
        self.assertRaisesRegex(spvkit.InvalidInputError, "fade", spvkit.cfg, path, "fede")


class Recipes(support.TestCase):
    def test_steps_of_every_kind(self):
        path = self.write("a.recipe", "# spvkit recipe 1\n-Os --disable-pass unroll")
        expected = self.program("opt", "--recipe", path, "--strip-debug", DEMO / "pbr.frag.spv")
        recipe = spvkit.Recipe(path, "--strip-debug")
        for steps in (
            [path, "--strip-debug"],
            [recipe],
            [spvkit.Recipe(path), "--strip-debug"],
            ["-Os", "--disable-pass", "unroll", "--strip-debug"],
        ):
            self.assertEqual(spvkit.optimize(FRAGMENT, *steps), expected)
        self.assertEqual(spvkit.optimize(FRAGMENT, pickle.loads(pickle.dumps(recipe))), expected)
        self.assertEqual(str(spvkit.Recipe("-O")), self.spvkit("passes", "-O").text)
        self.assertEqual(spvkit.list_passes(), self.spvkit("passes").text)

    def test_a_recipe_file_with_settings(self):
        path = self.write("a.recipe", "--target-env vulkan1.0 --werror")
        self.assertRaises(spvkit.InvalidInputError, spvkit.optimize, compute(), path)
        spvkit.optimize(compute(), path, target_env="vulkan1.3")
        self.assertRaises(
            spvkit.InvalidInputError, spvkit.optimize, compute(), path, warn, target_env="vulkan1.3"
        )

    def test_a_recipe_file_takes_each_switch_that_the_program_takes_there(self):
        def switches(command):
            return set(re.findall(r"^  (--[\w-]+)(?:  |$)", self.spvkit(command, "-h").text, re.M))

        shared = switches("dxil") & switches("val")
        self.assertIn("--allow-localsizeid", shared)
        recipe = spvkit.Recipe(self.write("a.recipe", " ".join(shared)))
        self.assertEqual(len(recipe._settings), len(shared))

    def test_every_job_with_steps_takes_plugins(self):
        def count(module, *, by=1):
            counts.append(by)

        counts = []
        for job, source in [
            (spvkit.optimize, FADE),
            (spvkit.Variants, FADE),
            (spvkit.Prepared, FADE),
            (spvkit.link, [FADE]),
            (spvkit.pipeline, [VERTEX]),
            (spvkit.translate_dxil, DXIL),
        ]:
            job(source, f"--count=by={len(counts)}", plugins=[count])
        self.assertEqual(counts, list(range(6)))
        self.assertRaisesRegex(TypeError, "list", spvkit.optimize, FADE, plugins=count)

    def test_a_plugin_in_c(self):
        source = next((harness.ROOT / "examples/plugins/safe-pow").glob("*.c"))
        recipe = spvkit.Recipe("--safe-pow", plugins=[self.plugin(source)])
        self.assertIn("FAbs", spvkit.disassemble(spvkit.optimize(FADE, recipe, "-O")))
        self.assertIn("--safe-pow", spvkit.list_passes(recipe))
        self.assertRaisesRegex(spvkit.Error, "no such file", spvkit.Recipe, plugins=["none.so"])

    def test_specialization(self):
        path = self.write("a.spv", compute())
        expected = self.program("opt", "--spec=1=-7", "--spec=2=0.5", "--spec=3=true", "-O", path)
        spec = {1: -7, "scale": 0.5, "negate": True}
        self.assertEqual(spvkit.optimize(path, "-O", spec=spec), expected)
        with self.assertWarnsRegex(spvkit.ShaderWarning, "named 'scael'"):
            spvkit.optimize(path, spec={"scael": 1})
        self.assertRaises(spvkit.InvalidInputError, spvkit.optimize, path, spec={9: 1}, werror=True)

    def test_variants(self):
        variants = spvkit.Variants(compute(), "-O", "--strip-debug")
        defaults = {each.name: each.default for each in variants.constants}
        self.assertEqual(repr(defaults), "{'offset': -3, 'scale': 1.0, 'negate': False}")
        made = variants.make({"offset": -7, 2: 9})
        self.assertEqual([each.id for each in spvkit.reflect(made).spec_constants], [3])
        self.assertRegex(spvkit.disassemble(made), r"(?s)(?=.*%float -7\n)(?=.*%float 9\n)")
        self.assertRaises(OverflowError, variants.make, {"offset": 1 << 31})
        self.assertRaises(TypeError, variants.make, {"offset": 0.5})
        self.assertWarnsRegex(spvkit.ShaderWarning, "id 9", variants.make, {9: 1})


class OtherJobs(support.TestCase):
    def test_libraries_and_linking(self):
        source = support.glsl(LIBRARY, "--keep-uncalled", stage="frag")
        library = spvkit.make_library(source, exports="fade", drop_entry_points=True)
        program = spvkit.make_library(FADE, imports=["fade"])
        paths = [self.write("program.spv", program), self.write("library.spv", library)]
        self.assertEqual(spvkit.list_symbols(library), self.spvkit("lib", "--list", paths[1]).text)
        (export,) = spvkit.reflect(library).exports
        self.assertEqual([each.name for each in export.parameters], ["x", "gamma"])
        linked = spvkit.link([program, library], "-O")
        self.assertEqual(linked, self.program("link", "-O", *paths))
        self.assertIn("0.375", spvkit.disassemble(spvkit.link([FADE, library], overrides="fade")))
        with self.assertRaisesRegex(spvkit.InvalidInputError, "^mine: error: .*fade"):
            spvkit.link({"mine": program})
        self.assertTrue(spvkit.reflect(spvkit.link([program], allow_partial_linkage=True)).imports)
        self.assertTrue(spvkit.reflect(spvkit.link([library], create_library=True)).exports)

    def test_renaming_entry_points(self):
        renames = {("v", "main"): "vs", ("f", "main"): "ps"}
        both = spvkit.link({"v": VERTEX, "f": FRAGMENT}, rename_entry_points=renames)
        self.assertEqual([each.name for each in spvkit.reflect(both).entry_points], ["vs", "ps"])
        one = spvkit.link([FADE], rename_entry_points={"main": "ps"})
        self.assertEqual(spvkit.reflect(one).entry_points[0].name, "ps")

    def test_pipelines(self):
        paths = [DEMO / "pbr.frag.spv", DEMO / "pbr.vert.spv"]
        for flags, steps, options in [
            ([], [], {}),
            (["--strip-debug", "--keep-locations"], ["--strip-debug"], {"keep_locations": True}),
            (
                [
                    "--vertex-inputs=0,1,2",
                    "--vertex-default=4=1,0.5,0,1",
                    "--color-attachments=none",
                ],
                [],
                {
                    "vertex_inputs": range(3),
                    "vertex_defaults": {4: (1, 0.5, 0, 1)},
                    "color_attachments": [],
                },
            ),
        ]:
            said = self.spvkit("pipeline", *paths, *flags, "--out-dir", "out")
            expected = tuple((self.folder / "out" / path.name).read_bytes() for path in paths)
            result = spvkit.pipeline(paths, *steps, **options)
            self.assertEqual(result.modules, expected)
            self.assertIn(str(result), said.text + said.stderr)
            prepared = (spvkit.Prepared(path, *steps) for path in paths)
            self.assertEqual(spvkit.pipeline(prepared, **options), result)
        self.assertEqual([each.stage for each in result.stages], ["Vertex", "Fragment"])
        self.assertCountEqual(result.stages[0].removed_attributes, [1, 2, 3, 4])
        self.assertRaises(TypeError, spvkit.pipeline, [spvkit.Prepared(VERTEX), FRAGMENT])

    def test_a_pipelines_layout(self):
        (shadow,) = spvkit.pipeline([VERTEX], no_fragment=True).stages
        self.assertEqual((shadow.before.output_locations, shadow.after.output_locations), (8, 0))
        result = spvkit.pipeline([VERTEX, FRAGMENT])
        needed = {(b.set, b.binding) for stage in result.stages for b in stage.bindings}
        layout = {(b.set, b.binding): b for each in result.set_layouts for b in each.bindings}
        self.assertEqual(set(layout), needed)
        self.assertEqual(
            (layout[0, 0].stages, layout[0, 0].stage_mask), (("Vertex", "Fragment"), 17)
        )
        self.assertEqual(result.push_ranges, (spvkit.report.PushRange(0, 84, ("Vertex",), 1),))

    def test_stages_that_do_not_match(self):
        spvkit.check_pipeline([VERTEX, FRAGMENT])
        for job in (spvkit.check_pipeline, spvkit.pipeline):
            with self.assertRaisesRegex(spvkit.InvalidInputError, "<module 1>: error: .*'tint'"):
                job([VERTEX, FADE])

    def test_dxil(self):
        def shift(binding):
            seen.append(dataclasses.replace(binding))
            binding.binding += 16 * (binding.register_type == "t" and binding.role == "register")

        seen = []
        expected = self.program("dxil", "-O", "-fvk-t-shift", "16", "all", "--no-d3d-guards", DXIL)
        self.assertEqual(spvkit.translate_dxil(DXIL, "-O", remap=shift, d3d_guards=False), expected)
        plain = {(d.name, d.set, d.binding) for d in spvkit.reflect(DXIL).descriptors}
        self.assertEqual({(each.name, each.space, each.register) for each in seen}, plain)
        self.assertRaises(ZeroDivisionError, spvkit.translate_dxil, DXIL, remap=lambda _: 1 / 0)
        self.assertRaises(TypeError, spvkit.translate_dxil, DXIL, remap=lambda _: (0, 1))
        with self.assertRaises(OverflowError):
            spvkit.translate_dxil(DXIL, remap=lambda binding: setattr(binding, "set", -1))

    def test_each_option_of_the_translator(self):
        def translate(**options):
            return spvkit.translate_dxil(path, on_diagnostic=lambda _: None, **options)

        path = harness.ROOT / "tests/dxil/shaders/switches.dxil"
        results = {translate(), translate(dxc_defaults=True)}
        for option, flag in DXIL_OPTIONS.items():
            result = translate(dxc_defaults=True, **{option: True})
            self.assertEqual(result, self.program("dxil", "--dxc-defaults", flag, path))
            results.add(result)
        self.assertEqual(len(results), 2 + len(DXIL_OPTIONS))

    def test_what_a_translation_needs_of_the_device(self):
        names = [each.name for each in spvkit.reflect(DXIL).requirements]
        self.assertEqual(names, ["robustBufferAccess2"])


class Reflection(support.TestCase):
    def test_values(self):
        reflection = spvkit.reflect(compute())
        (entry,), (data,) = reflection.entry_points, reflection.descriptors
        self.assertEqual((entry.stage, entry.workgroup_size), ("GLCompute", (4, 1, 1)))
        self.assertEqual(
            (data.set, data.binding, data.kind, data.access), (0, 2, "storage_buffer", "write")
        )
        self.assertEqual(entry.descriptors, (data,))
        self.assertEqual(entry.push_constants[0].size, 4)
        tint, values = data.type.struct.members
        self.assertEqual((tint.type.kind, tint.type.components, values.offset), ("float32", 3, 12))
        self.assertEqual(values.type.array, (spvkit.reflection.Dimension(None, stride=4),))
        self.assertEqual(pickle.loads(pickle.dumps(reflection)), reflection)
        self.assertEqual(spvkit.live_inputs(FADE), "0")

    def test_a_struct_that_points_to_itself(self):
        reflection = spvkit.reflect(
            harness.compile_glsl(harness.ROOT / "tests/shaders/linked_list.comp")
        )
        loops = [
            member.name
            for index, each in enumerate(reflection.structs)
            for member in each.members
            if member.type.pointee and member.type.pointee.struct_index == index
        ]
        self.assertIn("next", loops)
        json.dumps(dataclasses.asdict(reflection))

    def test_every_key_of_the_json_is_a_field(self):
        for folder, module, others in [
            ("reflect", spvkit.reflection, {"version", "result"}),
            ("pipeline", spvkit.report, {"version", "set_layouts", "push_ranges"}),
        ]:
            text = "".join(p.read_text() for p in (harness.ROOT / "src/jobs" / folder).glob("*.c"))
            keys = set(re.findall(r'\(json, "([a-z_]+)"', text))
            self.assertGreater(len(keys), 20)
            fields = {
                name for cls in module.__all__ for name in getattr(module, cls).__annotations__
            }
            self.assertEqual(keys - fields - others, set())


class Verification(support.TestCase):
    def setUp(self):
        super().setUp()
        self.use_lavapipe()
        os.environ["PATH"] = os.defpath  # the worker is found without it

    def test_verdicts(self):
        self.assertTrue(spvkit.verify(FADE, spvkit.optimize(FADE, "-O")))
        other = spvkit.disassemble(FADE).replace("%float 2.2", "%float 1.2")
        with spvkit.Verifier(rounds=2, images=True, render_size=4) as verifier:
            comparison = verifier.compare([FADE], [other])
        self.assertFalse(comparison)
        self.assertEqual(comparison.verdict, "different")
        self.assertEqual(comparison.images["color0-a.png"][:4], b"\x89PNG")
        self.assertRaisesRegex(ValueError, "closed", verifier.compare, FADE, FADE)

    def test_given_inputs(self):
        scaled = spvkit.optimize(compute(), spec={"scale": 2.0})
        given = {"values": {"count": 3}, "buffers": {"0:2": bytes(256)}, "groups": (1, 1, 1)}
        with spvkit.Verifier(spec={2: 2.0}, rounds=1, tolerance=0, **given) as verifier:
            self.assertTrue(verifier.compare(compute(), scaled))
        with spvkit.Verifier(values={"nothing": [1, 2]}) as verifier:
            self.assertRaises(spvkit.InvalidArgumentError, verifier.compare, compute(), scaled)
        self.assertRaises(spvkit.UnsupportedError, spvkit.Verifier, worker=self.folder / "none")

    def test_a_pass_that_changes_behaviour_is_named(self):
        def brighten(module):
            for call in module.instructions(spvkit.spirv.Op.FunctionCall):
                call.replace(call.type.constant(7))

        with spvkit.Verifier(rounds=1) as verifier:
            self.assertEqual(
                spvkit.optimize(FADE, "-O", verifier=verifier), spvkit.optimize(FADE, "-O")
            )
            with self.assertRaisesRegex(spvkit.InvalidOutputError, "brighten"):
                spvkit.optimize(FADE, brighten, "-O", verifier=verifier)
            with self.assertRaisesRegex(RuntimeError, "verifier"):
                spvkit.optimize(FADE, lambda _: verifier.close(), verifier=verifier)


class Threads(support.TestCase):
    def test_python_runs_while_a_job_is_in_c(self):
        """A plugin blocks on a pipe, which only another thread of Python's can open."""
        source = """
            #include <spvkit/plugin.h>
            #include <stdio.h>
            static void run(spk_pass *pass) { fclose(fopen(pass->input_name, "r")); }
            SPK_PLUGIN_ENTRY(waiting) {
                static const spk_pass_info pass = {sizeof pass, "wait", "", run};
                static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "t", 0, &pass, 1};
                return &plugin;
            }"""
        script = """if True:
            import spvkit, sys, threading, time
            def open_pipe():
                time.sleep(0.1)
                open("pipe", "w").close()
            recipe = spvkit.Recipe("--wait", plugins=["./plugin.so"])
            data = sys.stdin.buffer.read()
            threading.Thread(target=open_pipe).start()
            spvkit.optimize(data, recipe, name="pipe")"""
        os.mkfifo(self.folder / "pipe")
        self.plugin(source)
        harness.run(sys.executable, "-c", script, stdin=FADE, cwd=self.folder, timeout=30)

    def test_threads_share_a_recipe_and_keep_their_messages(self):
        def greet(module):
            meeting.wait(30)
            module.error(module.name)

        def job(name):
            with self.assertRaises(spvkit.InvalidInputError) as caught:
                spvkit.optimize(FADE, recipe, name=name)
            return [each.message for each in caught.exception.diagnostics]

        meeting = threading.Barrier(4)
        recipe = spvkit.Recipe("-O", passes={"after-ssa": greet})
        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(
                list(pool.map(job, "abcdefgh")), [[f"{n} [greet]"] for n in "abcdefgh"]
            )
