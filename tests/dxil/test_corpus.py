"""With --dxc-defaults, tests/hlsl gives valid modules that look and run like DXC's own."""

import json
import shutil
import tempfile
from pathlib import Path

from check_corpus import reference_of, validate

import harness

HLSL = harness.ROOT / "tests/hlsl"
OUT_OF_SCOPE = {"gather_raw_and_compare_channels", "sampler_feedback"}
SOURCES = [path for path in sorted(HLSL.glob("*/*.dxil")) if path.stem not in OUT_OF_SCOPE]

# Running all takes too long; check_corpus.py does that. These touch each part of the translator.
RUN = """arith/bit_scan arith/bit_count_reverse_16_and_64 arith/bool_compare_select
    arith/convert_32bit arith/dot_packed arith/float_classify arith/int64_operators
    arith/int_signed arith/matrix_elements.od arith/min_precision arith/native_vectors_sm69
    flow/noinline_functions
    flow/loop_several_exits flow/nested_three_levels_mixed_exits flow/short_circuit_shared_arms
    flow/switch_default_in_middle flow/switch_in_loop_continue.zi memory/atomics_buffers
    memory/byte_address_templated memory/cbuffer_16_and_64_bit memory/counter_increment_decrement
    memory/groupshared_structs memory/heap_buffers memory/resource_arrays memory/structured_nested
    memory/tbuffer_members ray/query_candidate_loop stages/gs_point_sprites stages/lit_vs
    stages/ps_discard_and_helpers stages/ps_system_values stages/terrain_hs stages/terrain_ds
    stages/vs_clip_cull_layer texture/get_dimensions texture/multisample_positions
    texture/sample_offsets texture/storage_atomics wave/divergent_loops
    wave/reductions_integer"""


def slots(variables):
    return {
        (v.get("built_in") or (v["location"], v.get("patch")), v.get("arrayed"))
        for v in variables
        if v["used"]
    }


def modes(entry):
    """DXC leaves out a mode that Vulkan asks for."""
    return [mode for mode in entry["modes"] if mode["name"] != "StencilRefReplacingEXT"]


def bindings(reflection):
    keys = ("set", "binding", "kind", "count")
    return {tuple(descriptor[key] for key in keys) for descriptor in reflection["descriptors"]}


class Corpus(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.results = Path(tempfile.mkdtemp(prefix="spvkit-"))
        cls.addClassCleanup(shutil.rmtree, cls.results)
        harness.spvkit("dxil", "--dxc-defaults", *SOURCES, "--out-dir", cls.results)

    def result_of(self, source):
        return self.results / f"{source.stem}.spv"

    def test_results_are_valid(self):
        harness.require_pinned_tools()
        self.assertGreater(len(SOURCES), 190)
        for source in SOURCES:
            with self.subTest(source.name):
                validate(self.result_of(source))

    def test_interfaces_are_those_of_dxc(self):
        sources = [s for s in SOURCES if "." not in s.stem and reference_of(s).exists()]
        references = [reference_of(source) for source in sources]
        modules = references + [self.result_of(source) for source in sources]
        self.spvkit("reflect", "--scalar-block-layout", *modules, "--out-dir", ".")
        for source in sources:
            with self.subTest(source.name):
                ours = json.loads((self.folder / f"{source.stem}.json").read_text())
                theirs = json.loads((self.folder / f"{source.stem}.ref.json").read_text())
                self.assertEqual(bindings(ours), bindings(theirs))
                entries = {entry["name"]: entry for entry in ours["entry_points"]}
                for expected in theirs["entry_points"]:
                    entry = entries.pop(expected["name"])
                    self.assertEqual(entry["stage"], expected["stage"])
                    self.assertCountEqual(modes(entry), modes(expected))
                    self.assertEqual(slots(entry["outputs"]), slots(expected["outputs"]))
                    # DXC also loads inputs that the shader does not need.
                    self.assertLessEqual(slots(entry["inputs"]), slots(expected["inputs"]))
                self.assertEqual(entries, {})

    def test_results_run_as_those_of_dxc_do(self):
        harness.require_pinned_tools()
        sources = [HLSL / f"{name}.dxil" for name in RUN.split()]
        pairs = [path for s in sources for path in (reference_of(s), self.result_of(s))]
        command = ["verify", "--scalar-block-layout", "--rounds", "3", "--pairs", *pairs]
        result = self.spvkit(*command, env=harness.with_pinned_libraries())
        self.assertIn(f"{len(sources)} equal", result.text)
