"""The command line: checks, errors, entry points, the report and manifests."""

import json

import interfaces
import random_pipelines
from cases import PipelineCase, fragment, vertex

import harness

VERTEX = vertex("L(0) out vec4 a; L(1) out vec3 b;", "a = p; b = p.xyz * 2;")
READS_A = fragment("L(0) in vec4 a;", "a.xyxy")
READS_B = fragment(
    "L(1) in vec3 b; layout(constant_id = 1) const bool on = true;", "vec4(on ? b.z : 0)"
)
MISMATCHED = fragment(
    "L(0) flat in ivec4 a; L(1) in vec2 b; L(2) in vec2 uv; L(7) in float unread;",
    "a + vec4(b, uv)",
)
TWO_FRAGMENT_SHADERS = """
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %vs "vs" %p %out %position
    OpEntryPoint Fragment %red "red" %in %color
    OpEntryPoint Fragment %all "all" %in %color
    OpExecutionMode %red OriginUpperLeft
    OpExecutionMode %all OriginUpperLeft
    OpDecorate %p Location 0
    OpDecorate %out Location 0
    OpDecorate %in Location 0
    OpDecorate %color Location 0
    OpDecorate %position BuiltIn Position
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %input = OpTypePointer Input %vec4
    %output = OpTypePointer Output %vec4
    %p = OpVariable %input Input
    %in = OpVariable %input Input
    %out = OpVariable %output Output
    %color = OpVariable %output Output
    %position = OpVariable %output Output
    %vs = OpFunction %void None %signature
    %1 = OpLabel
    OpCopyMemory %out %p
    OpCopyMemory %position %p
    OpReturn
    OpFunctionEnd
    %red = OpFunction %void None %signature
    %2 = OpLabel
    %value = OpLoad %vec4 %in
    %reds = OpVectorShuffle %vec4 %value %value 0 0 0 0
    OpStore %color %reds
    OpReturn
    OpFunctionEnd
    %all = OpFunction %void None %signature
    %3 = OpLabel
    OpCopyMemory %color %in
    OpReturn
    OpFunctionEnd"""


class OnePipeline(PipelineCase):
    def test_cleaning_up_keeps_to_the_recipe(self):
        first = """#version 450
            layout(location = 0) flat out int mode;
            void main() { mode = 1; gl_Position = vec4(gl_VertexIndex); }"""
        second = """#version 450
            #extension GL_EXT_control_flow_attributes : require
            layout(location = 0) flat in int mode;
            layout(location = 0) out vec4 color;
            vec4 bend(vec4 x) { return sin(x) * cos(x.yzwx) + exp(x.wxyz) / tan(x.zzxx) - log(x); }
            void main() {
                color = bend(bend(bend(bend(gl_FragCoord))));
                [[unroll]] for (int i = 0; i < 4; i++) color = tan(color);
                if (mode == 2) discard;
            }"""
        self.write("a.spv", harness.compile_glsl(first, stage="vert"))
        self.write("b.spv", harness.compile_glsl(second, stage="frag"))
        self.spvkit(
            "pipeline", "-Os", "--disable-pass=unroll", "a.spv", "b.spv", "--out-dir", "out"
        )
        text = harness.disassemble(self.folder / "out/b.spv")
        self.assertEqual((text.count("OpFunctionCall"), text.count("OpLoopMerge")), (4, 1))
        self.assertNotIn("OpTerminateInvocation", text)

    def test_raw_hlsl_is_taken_with_legalization_only(self):
        self.write("ps.spv", harness.ROOT / "tests/hlsl/stages/ps_evaluate_attribute.raw.spv")
        self.write("list.txt", "ps.spv --out-dir listed")
        self.spvkit("pipeline", "ps.spv", "--out-dir", "out", status=1)
        self.spvkit("pipeline", "--legalize-hlsl", "ps.spv", "--out-dir", "out")
        self.spvkit("pipeline", "--legalize-hlsl", "--manifest", "list.txt")
        self.spvkit("pipeline", "--legalize-hlsl", "--check", "ps.spv")
        harness.validate(self.folder / "out/ps.spv", env="vulkan1.3")
        harness.validate(self.folder / "listed/ps.spv", env="vulkan1.3")

    def test_floats_with_an_encoding_are_refused(self):
        for encoded in ("16 BFloat16KHR", "8 Float8E4M3EXT", "1 !2"):
            with self.subTest(encoded):
                text = TWO_FRAGMENT_SHADERS.replace("OpTypeFloat 32", f"OpTypeFloat {encoded}")
                self.write(
                    "a.spvasm", text.replace('OpEntryPoint Fragment %red "red" %in %color', "")
                )
                flags = ["--skip-validation", "--vertex-inputs", "1", "--out-dir", "out"]
                result = self.spvkit("pipeline", *flags, "a.spvasm", status=1)
                self.assertIn("a float with an encoding", result.stderr)

    def test_check_names_each_mismatch_and_writes_nothing(self):
        self.compile(vert=VERTEX, frag=MISMATCHED)
        result = self.spvkit("pipeline", "--check", "frag.spv", "vert.spv", status=1)
        missing = "is not written by the vertex stage in vert.spv"
        self.assertCountEqual(
            result.stderr.splitlines(),
            [
                "frag.spv: error: the fragment input 'a' (location 0, ivec4) does not match the "
                "vertex output 'a' (location 0, vec4)",
                "frag.spv: note: the fragment input 'b' (location 1, vec2) needs the maintenance4 "
                "feature, being shorter than the vertex output 'b' (location 1, vec3)",
                f"frag.spv: error: the fragment input 'uv' (location 2, vec2) {missing}",
                f"frag.spv: error: the fragment input 'unread' (location 7, float) {missing}",
            ],
        )
        self.compile(frag=READS_A)
        self.assertEqual(self.spvkit("pipeline", "--check", "frag.spv", "vert.spv").stderr, "")
        self.assertEqual(self.files(), ["frag.spv", "vert.spv"])

    def test_only_inputs_that_are_read_stop_optimizing(self):
        inputs = self.compile(vert=VERTEX, frag=MISMATCHED)
        errors = self.spvkit("pipeline", *inputs, "--out-dir", "out", status=1).stderr
        self.assertRegex(errors, "'uv' .* is not written .*--fill-missing")
        self.assertNotIn("unread", errors)
        errors = self.spvkit(
            "pipeline", *inputs, "--out-dir", "out", "--fill-missing", status=1
        ).stderr
        self.assertRegex(errors, r"\A[^\n]*'a' .* does not match[^\n]*\n\Z")
        self.assertEqual(self.files("out"), [])

    def test_the_table_and_the_report(self):
        self.compile(vert=VERTEX, frag=READS_A)
        command = ["pipeline", "frag.spv", "vert.spv", "--out-dir", "out", "--report", "r.json"]
        table = self.spvkit(*command).text
        self.assertRegex(table, r"vertex +1 -> 1 +2 -> 1 +0 -> 0 .*\nfragment +1 -> 1 ")
        report = json.loads((self.folder / "r.json").read_text())
        first, last = report["stages"]
        self.assertEqual(
            (report["version"], first["stage"], last["module"]), (1, "Vertex", "frag.spv")
        )
        self.assertEqual(
            last["inputs"],
            [{"name": "a_xy", "location": 0, "component": 0, "components": 2, "type": "float32"}],
        )

    def test_entry_points_of_one_module(self):
        self.compile(both=TWO_FRAGMENT_SHADERS)
        command = ["pipeline", "both.spv", "--out-dir", "out"]
        self.assertIn("choose with --entry", self.spvkit(*command, status=1).stderr)
        self.assertIn(
            "no input has an entry point 'blue'",
            self.spvkit(*command, "--entry=blue", status=1).stderr,
        )
        result = self.link("--entry", "vs", "--entry", "red", runs=False, both=TWO_FRAGMENT_SHADERS)
        self.assertEqual((len(result.stages), result.components), (2, [1]))

    def test_wrong_calls(self):
        self.compile(vert=VERTEX, frag=READS_B)
        self.write("other/vert.spv", self.folder / "vert.spv")
        self.write("second.spv", self.folder / "vert.spv")
        self.write("compute.spv", harness.minimal_module())
        for words, status, message in [
            (["other/vert.spv"], 2, "would have the same output"),
            (["second.spv"], 1, "cannot be in one pipeline"),
            (["compute.spv"], 1, "compute.spv: error: there is no vertex"),
            (["absent.spv"], 1, "absent.spv: error: cannot read"),
            (["--vertex-inputs", "0,,1"], 2, "takes locations"),
            (["--color-attachments", "32"], 2, "below 32"),
            (["--vertex-inputs=0", "--vertex-default", "1=1,2,3,4,5"], 2, "up to four numbers"),
            (["--vertex-default", "1=1"], 2, "needs --vertex-inputs"),
            (["--spec", "1=2"], 2, "takes true or false"),
            (["--spec", "9=1", "--werror"], 1, "no stage has the specialization constant"),
        ]:
            with self.subTest(words):
                command = ["pipeline", "vert.spv", "frag.spv", *words, "--out-dir", "out"]
                self.assertIn(message, self.spvkit(*command, status=status).stderr)
                self.assertEqual(self.files("out"), [])

    def test_an_option_that_can_have_no_effect_is_an_error(self):
        self.compile(vert=VERTEX, frag=READS_A)
        both = "vert.spv frag.spv"
        for line, message in [
            ("frag.spv --vertex-inputs 0", "'--vertex-inputs' has no effect: no vertex stage"),
            ("vert.spv --color-attachments none", "'--color-attachments' has no effect: no frag"),
            ("vert.spv --no-alpha-to-coverage", "'--no-alpha-to-coverage' has no effect: no frag"),
            (f"{both} --no-alpha-to-coverage", "without --color-attachments"),
            (f"{both} --vertex-inputs 0 --vertex-default 0=1", "location 0: --vertex-inputs says"),
            (f"{both} --vertex-inputs 0 --vertex-default 5=1", "location 5: the vertex stage has"),
            ("vert.spv --keep-locations", "'--keep-locations' has no effect: no stage passes"),
            ("vert.spv --move-uniforms", "'--move-uniforms' has no effect: no stage passes"),
            ("frag.spv --fill-missing", "'--fill-missing' has no effect: no stage passes"),
            ("frag.spv --exact", "'--exact' has no effect: no stage passes"),
            (f"{both} --no-fragment", "'--no-fragment' has no effect: a fragment stage is given"),
        ]:
            for mode in ("--out-dir=out", "--check"):
                with self.subTest(line=line, mode=mode):
                    result = self.spvkit("pipeline", *line.split(), mode, status=2)
                    self.assertIn(message, result.stderr)
                    self.assertEqual(self.files("out"), [])

    def test_a_default_may_be_for_an_attribute_that_turns_out_dead(self):
        flags = ["--vertex-inputs=0", "--vertex-default=1=2"]
        source = vertex("L(1) in vec4 unread; L(0) out vec4 a;", "a = p; unread + 1;")
        self.assertEqual(self.link(*flags, vert=source, frag=READS_A).attributes, [0])

    def test_a_second_run_finds_nothing_more(self):
        for seed in range(8):
            modules, _ = random_pipelines.generate(seed)
            inputs = [self.write(f"{seed}.{name}.spv", text) for name, text in modules.items()]
            self.spvkit("pipeline", *inputs, "--out-dir", "once")
            once = [f"once/{path.name}" for path in inputs]
            report = self.spvkit("pipeline", *once, "--out-dir", "twice", "--report", "-").text
            for stage in json.loads(report)["stages"]:
                for count in ("input_locations", "output_locations"):
                    self.assertEqual(stage["before"][count], stage["after"][count], seed)


class Manifests(PipelineCase):
    LINES = """# spvkit manifest 1

        "my shaders/vert.spv" 'my shaders/a.spv'   # named after its files
        "my shaders/b.spv" "my shaders/vert.spv" --out-dir on
        "my shaders/b.spv" "my shaders/vert.spv" --out-dir=öff --spec 1=false
    """

    def setUp(self):
        super().setUp()
        for name, stage, source in (
            ("vert", "vert", VERTEX),
            ("a", "frag", READS_A),
            ("b", "frag", READS_B),
        ):
            self.write(f"game/my shaders/{name}.spv", *self.compile(**{stage: source}))

    def run_manifest(self, content, *options, out_dir="out", status=0):
        self.write("game/list", content)
        return self.spvkit(
            "pipeline", "--manifest", "game/list", "--out-dir", out_dir, *options, status=status
        )

    def contents(self, folder):
        return {name: (self.folder / folder / name).read_bytes() for name in self.files(folder)}

    def test_each_pipeline_gets_its_own_copies(self):
        result = self.run_manifest(self.LINES, "--report", "-", "--time-report")
        for folder, components in (("vert+a", 2), ("on", 1), ("öff", 0)):
            stages = interfaces.read_stages((self.folder / "out" / folder).iterdir())
            self.assertEqual(len(stages[0].outputs), components)
        self.assertEqual(result.stderr.count("vert.spv: CPU time"), 2)  # once for each --spec
        pipelines = json.loads(result.text)["pipelines"]
        self.assertEqual(
            [pipeline["out_dir"] for pipeline in pipelines], ["out/vert+a", "out/on", "out/öff"]
        )
        alone = ["game/my shaders/b.spv", "game/my shaders/vert.spv", "--out-dir", "alone"]
        report = self.spvkit("pipeline", *alone, "--report", "-").text
        self.assertEqual(pipelines[1]["report"], json.loads(report))
        self.assertEqual(self.contents("alone"), self.contents("out/on"))

    def test_encodings_line_ends_and_threads_change_nothing(self):
        self.run_manifest(self.LINES, "-j1")
        windows = self.LINES.replace("\n", "\r\n")
        forms = [
            windows.encode("utf-8-sig"),
            windows.encode("utf-16"),
            self.LINES.replace("\n", "\r"),
        ]
        for number, form in enumerate(forms):
            self.run_manifest(form, "-j3", out_dir=f"form{number}")
            self.assertEqual(self.contents(f"form{number}"), self.contents("out"))

    def test_a_bad_pipeline_does_not_stop_the_others(self):
        self.write("game/wrong.spv", *self.compile(frag=MISMATCHED))
        lines = self.LINES + '"my shaders/vert.spv" wrong.spv\nabsent.spv wrong.spv'
        for options in (["--check"], []):
            errors = self.run_manifest(lines, *options, status=1).stderr
            self.assertRegex(
                errors, "(?s)game/list:6: error: .*game/list:7: error: .*2 of 5 pipelines failed"
            )
            self.assertEqual(len(self.files("out")), 0 if options else 6)

    def test_only_a_lines_own_options_are_warned_of(self):
        lines = self.LINES + '"my shaders/vert.spv"\n'
        common = [
            "--color-attachments=none",
            "--exact",
            "--vertex-inputs=0",
            "--vertex-default=7=1",
        ]
        self.run_manifest(lines, *common)
        self.assertEqual(len(self.files("out")), 7)
        lines += '"my shaders/a.spv" --vertex-inputs 0'
        errors = self.run_manifest(lines, out_dir="own").stderr
        self.assertRegex(errors, "warning: '--vertex-inputs' has no effect")
        self.assertEqual(len(self.files("own")), 8)

    def test_a_bad_manifest_stops_everything(self):
        for line, message in [
            ("a.spv --plugin x.so", "list:6: error: '--plugin' is no option of a manifest"),
            ('"a.spv', "list:6: error: a quote is not closed"),
            ("a.spv --spec", "'--spec' needs a value"),
            ("a.spv --vertex-default 1=0,0,0,0", "needs --vertex-inputs"),
            ("--exact", "no input was given"),
            ("vert.spv --out-dir on", "an earlier pipeline also writes 'out/on/vert.spv'"),
        ]:
            self.assertIn(message, self.run_manifest(self.LINES + line, status=1).stderr)
        self.assertIn("has no pipeline", self.run_manifest("", status=1).stderr)
        newer = self.LINES.replace("manifest 1", "manifest 2")
        self.assertIn("update spvkit", self.run_manifest(newer, status=1).stderr)
        self.assertEqual(self.files("out"), [])
