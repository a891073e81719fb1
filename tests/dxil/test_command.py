"""`spvkit dxil`: its options, the forms of input that it takes, and those that it refuses."""

import json
import re
import struct

import harness

HLSL = harness.ROOT / "tests/hlsl"
SWITCHES = harness.ROOT / "tests/dxil/shaders/switches.dxil"
COPY = (HLSL / "basic/cs_copy.dxil").read_bytes()


def translate(source, *flags, **options):
    data = source if isinstance(source, bytes) else source.read_bytes()
    return harness.spvkit("dxil", *flags, "-", "-o", "-", stdin=data, **options)


def reflect(source, *flags):
    return json.loads(harness.spvkit("reflect", "-", stdin=translate(source, *flags).stdout).text)


def bindings(*flags):
    return {d["name"]: (d["set"], d["binding"]) for d in reflect(SWITCHES, *flags)["descriptors"]}


def parts_of(container):
    (count,) = struct.unpack_from("<I", container, 28)
    for offset in struct.unpack_from(f"<{count}I", container, 32):
        code, size = struct.unpack_from("<4sI", container, offset)
        yield code, container[offset + 8 : offset + 8 + size]


def container_of(*parts):
    offsets, body = [], b""
    for code, data in parts:
        offsets.append(32 + 4 * len(parts) + len(body))
        body += struct.pack("<4sI", code, len(data)) + data
    size = 32 + 4 * len(parts) + len(body)
    return struct.pack(f"<4s16x3I{len(parts)}I", b"DXBC", 1, size, len(parts), *offsets) + body


PROGRAM = dict(parts_of(COPY))[b"DXIL"]


class Bindings(harness.TestCase):
    def test_ray_tracing_and_mesh_stages_need_a_newer_target(self):
        for name in ("ray/scene_raygen.dxil", "stages/meshlet_ms.dxil"):
            refusal = translate(HLSL / name, "--target-env", "vulkan1.1", status=1)
            self.assertIn("need SPIR-V 1.4", refusal.stderr)
            module = translate(HLSL / name, "--target-env", "vulkan1.1spv1.4").stdout
            harness.validate(module, env="vulkan1.1spv1.4")

    def test_maximal_reconvergence_passes_over_ray_tracing(self):
        module = translate(HLSL / "ray/scene_raygen.dxil", "-fspv-enable-maximal-reconvergence")
        self.assertNotIn("MaximallyReconverges", harness.disassemble(module.stdout))

    def test_those_without_registers_take_the_lowest_free(self):
        self.assertEqual(
            bindings(),
            {
                "Camera": (0, 0),
                "Albedo": (0, 0),
                "Log": (0, 2),
                "Filter": (1, 3),
                "Unplaced": (0, 1),
                "$Globals": (0, 3),
                "counter.var.Log": (0, 4),
                "ResourceDescriptorHeap": (0, 5),
                "SamplerDescriptorHeap": (0, 6),
            },
        )

    def test_a_collision_is_a_warning_that_names_the_remedy(self):
        message = translate(SWITCHES).stderr
        self.assertRegex(message, r"warning: 'Albedo' \(t0\) and 'Camera' \(b0\).*-fvk-b-shift N 0")
        translate(SWITCHES, "--werror", status=1)
        self.assertEqual(translate(SWITCHES, "-fvk-b-shift", "20", "0").stderr, "")

    def test_shifts_apply_to_their_space(self):
        found = bindings(
            *["-fvk-s-shift", "7", "0", "-fvk-u-shift", "10", "0", "-fvk-u-shift", "30", "all"]
        )
        self.assertEqual((found["Filter"], found["Log"]), ((1, 3), (0, 12)))
        self.assertEqual(bindings("-fvk-s-shift", "7", "all")["Filter"], (1, 10))

    def test_single_bindings(self):
        found = bindings(
            *[
                "-fvk-bind-register",
                "u2",
                "0",
                "8",
                "4",
                "-fvk-u-shift",
                "1",
                "0",
                "-fvk-bind-globals",
                "9",
                "2",
            ],
            *["-fvk-bind-resource-heap", "1", "5", "-fvk-bind-sampler-heap", "2", "5"],
        )
        names = "Log counter.var.Log $Globals ResourceDescriptorHeap SamplerDescriptorHeap"
        self.assertEqual(
            [found[name] for name in names.split()], [(4, 8), (4, 0), (2, 9), (5, 1), (5, 2)]
        )

    def test_wrong_values_are_wrong_calls(self):
        for flags in [
            "-fvk-b-shift x 0",
            "-fvk-b-shift 1 none",
            "-fvk-b-shift 99999999999 0",
            "-fvk-bind-register q1 0 0 0",
            "-fvk-bind-globals 1",
            "-fvk-stage-io-order=size",
        ]:
            with self.subTest(flags):
                result = translate(SWITCHES, *flags.split(), status=2)
                self.assertIn(flags.split()[0].split("=")[0], result.stderr)


class Switches(harness.TestCase):
    def test_each_makes_its_change(self):
        plain = harness.disassemble(translate(SWITCHES, "--dxc-defaults").stdout)
        usual = harness.disassemble(translate(SWITCHES).stdout)
        for flag, pattern in {
            "-fvk-invert-y": r"(%\w+) = OpFNegate(?s:.*)OpCompositeConstruct %v4float %\w+ \1 ",
            "-fvk-use-dx-position-w": r"(%\w+) = OpCompositeExtract .* 3\n.*OpFDiv .* %float_1 \1",
            "-fvk-support-nonzero-base-vertex": r"(%\w+) BuiltIn BaseVertex(?s:.*)\1\n.*OpISub",
            "-fvk-support-nonzero-base-instance": r"(%\w+) BuiltIn BaseInstance(?s:.*)\1\n.*OpISub",
            "-fvk-stage-io-order=alpha": r"%in_var_ALPHA Location 0",
            "-fspv-use-unknown-image-format": r"OpTypeImage %float 2D 2 0 0 2 Unknown",
            "-fspv-enable-maximal-reconvergence": r"MaximallyReconvergesKHR",
        }.items():
            with self.subTest(flag):
                module = translate(SWITCHES, "--dxc-defaults", flag).stdout
                harness.validate(module, env="vulkan1.3")
                self.assertRegex(harness.disassemble(module), pattern)
                self.assertNotRegex(plain, pattern)
                is_default = any(word in flag for word in ["position-w", "base", "image-format"])
                self.assertEqual(bool(re.search(pattern, usual)), is_default)

    def test_older_targets(self):
        for env in ["vulkan1.1", "vulkan1.2"]:
            harness.validate(translate(SWITCHES, "--target-env", env).stdout, env=env)
        result = translate(COPY, "--target-env", "vulkan1.0", status=1)
        self.assertIn("needs Vulkan 1.1", result.stderr)


class Inputs(harness.TestCase):
    def test_stripped_files_and_bare_bitcode_lose_only_names(self):
        whole = translate(COPY, "--strip-debug").stdout
        self.assertEqual({d["name"] for d in reflect(COPY)["descriptors"]}, {"In", "Out"})
        for data in [container_of((b"DXIL", PROGRAM)), PROGRAM[24:]]:
            self.assertEqual(translate(data, "--strip-debug").stdout, whole)

    def test_other_jobs_take_dxil(self):
        optimized = harness.spvkit("opt", "-O", "-", "-o", "-", stdin=COPY).stdout
        harness.validate(optimized, env="vulkan1.3")
        self.assertEqual(json.loads(harness.spvkit("reflect", "-", stdin=COPY).text), reflect(COPY))

    def test_results_do_not_replace_their_dxil(self):
        vertex, pixel = [(HLSL / f"stages/lit_{stage}.dxil").read_bytes() for stage in ["vs", "ps"]]
        for job in ["opt", "pipeline"]:
            for extension in ["dxil", "CSO", "bc"]:
                with self.subTest(job=job, extension=extension):
                    folder = self.folder / f"{job}-{extension}"
                    folder.mkdir()
                    sources = {
                        folder / f"vs.{extension}": vertex,
                        folder / f"ps.{extension}": pixel,
                    }
                    for path, data in sources.items():
                        path.write_bytes(data)
                    self.spvkit(job, "-O", *sources, "--out-dir", folder)
                    for path, data in sources.items():
                        self.assertEqual(path.read_bytes(), data)
                        harness.validate(path.with_suffix(".spv"), env="vulkan1.3")

    def test_dxil_and_its_namesake_cannot_share_an_output(self):
        (self.folder / "a.dxil").write_bytes(COPY)
        (self.folder / "a.spv").write_bytes(translate(COPY).stdout)
        for job in ["opt", "pipeline"]:
            refusal = self.spvkit(job, "a.dxil", "a.spv", "--out-dir", "out", status=2)
            self.assertIn("'a.dxil' and 'a.spv' would", refusal.stderr)

    def test_verify_pairs_dxil_with_its_translation(self):
        harness.require_pinned_tools()
        (self.folder / "before").mkdir()
        (self.folder / "before/copy.dxil").write_bytes(COPY)
        self.spvkit("dxil", "-O", "before", "--out-dir", "after")
        verdict = self.spvkit("verify", "before", "after", env=harness.with_pinned_libraries())
        self.assertIn("1 compared: 1 equal", verdict.text)

    def test_a_handle_cannot_be_its_own_index(self):
        """The file is a fuzzer's mutant of one of the project's shaders."""
        refusal = translate(SWITCHES.with_name("circular_handle.bc"), status=1)
        self.assertIn("the index of a resource is not an integer", refusal.stderr)

    def test_refusals_name_the_cause(self):
        for data, cause in [
            (container_of((b"SHEX", bytes(16))), "shader model 5"),
            (container_of((b"RTS0", bytes(16))), "no DXIL part"),
            (COPY[:-4], "truncated"),
            (COPY[:20], "truncated"),
            (PROGRAM[24:400], "truncated"),
            (container_of((b"DXIL", PROGRAM[:-8])), "truncated"),
            (b"", "not DXIL"),
            (harness.minimal_module(), "not DXIL"),
            (HLSL / "texture/sampler_feedback.dxil", r"WriteSamplerFeedback .*sampler feedback"),
            (
                HLSL / "texture/gather_raw_and_compare_channels.dxil",
                "GatherCmpGreen is not supported",
            ),
            (SWITCHES.with_name("ordered_export.dxil"), "exported .* rasterizer-ordered view"),
        ]:
            with self.subTest(cause):
                self.write("in.dxil", data)
                result = self.spvkit("dxil", "in.dxil", "-o", "out.spv", status=1)
                self.assertRegex(result.stderr, f"in.dxil: error: .*{cause}")
                self.assertEqual(self.files(), ["in.dxil"])
