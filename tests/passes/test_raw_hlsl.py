"""--legalize-hlsl on DXC's raw output, and on random programs that choose their resources."""

import re
from pathlib import Path

import harness
from passes import chosen_resources

DXC = Path(__file__).parent / "legalize" / "dxc"
NOT_RUNNABLE = {"node_payload", "volatile_builtin"}
TARGET = ["--target-env", "vulkan1.3"]


def slots(text):
    """The bindings, each with its variable's name, from a disassembly."""
    return sorted(re.findall(r"OpDecorate (\S+) Binding (\d+)", text))


class RawOutputOfDxc(harness.TestCase):
    def legalize(self, name, *flags):
        command = ["opt", *TARGET, "--legalize-hlsl", *flags, DXC / f"{name}.raw.spv", "-o", "-"]
        result = self.spvkit(*command)
        self.assertEqual(result.stderr, "")
        return harness.disassemble(result.stdout)

    def test_each_is_valid_and_runs_as_its_twin(self):
        harness.require_pinned_tools()
        raw = sorted(DXC.glob("*.raw.spv"))
        recipe = ["--legalize-hlsl", "--trim-capabilities", "--validate-after-all"]
        self.spvkit("opt", *TARGET, *recipe, *raw, "--out-dir", "out")
        harness.run(harness.tool("spirv-val"), *TARGET, self.folder / "out")
        names = sorted({path.name.split(".")[0] for path in raw} - NOT_RUNNABLE)
        pairs = [path for n in names for path in (DXC / f"{n}.ref.spv", f"out/{n}.raw.spv")]
        harness.verify("--rounds", "4", "--pairs", *pairs, cwd=self.folder)

    def test_members_of_global_structs_get_the_bindings_that_dxc_gives(self):
        for name in ("global_struct", "array_of_global_structs", "grid_of_global_structs"):
            theirs = harness.disassemble(DXC / f"{name}.ref.spv")
            self.assertEqual(slots(self.legalize(name)), slots(theirs))

    def test_an_image_and_a_sampler_at_one_binding_are_combined(self):
        variables = re.findall(
            r"OpVariable (\S+) UniformConstant", self.legalize("combined_sampler")
        )
        self.assertEqual(len(variables), 1)
        self.assertNotIn("OpSampledImage", self.legalize("combined_sampler"))

    def test_they_stay_apart_if_the_recipe_goes_on_to_part_them(self):
        text = self.legalize("combined_sampler", "--resolve-binding-conflicts")
        self.assertEqual(slots(text), [("%Filter", "1"), ("%Image", "0")])

    def test_the_lane_is_volatile_in_a_ray_stage(self):
        text = self.legalize("volatile_builtin", "-O")
        self.assertEqual(text.count("OpLoad %uint %SubgroupLocalInvocationId Volatile"), 2)

    def test_non_uniform_reaches_what_is_accessed(self):
        text = self.legalize("non_uniform_arguments", "-O")
        accessed = re.findall(r"(%\w+) = Op(?:SampledImage|ImageTexelPointer)", text)
        self.assertEqual(len(accessed), 2)
        for value in accessed:
            self.assertIn(f"OpDecorate {value} NonUniform", text)
        self.assertIn("OpCapability SampledImageArrayNonUniformIndexing", text)

    def test_resources_that_are_chosen_together_share_their_branches(self):
        self.assertEqual(self.legalize("array_of_global_structs").count("OpImageSample"), 3)

    def test_a_copy_of_a_whole_array_keeps_its_index(self):
        text = self.legalize("whole_arrays")
        self.assertEqual(text.count("OpImageFetch"), 4)
        self.assertNotIn("OpSwitch", text)

    def test_the_loads_of_one_vector_share_their_branches(self):
        self.assertEqual(self.legalize("lists_of_buffers").count("OpSelectionMerge"), 2)


class RandomChoices(harness.TestCase):
    def test_programs_compute_what_their_twins_do(self):
        harness.require_pinned_tools()
        self.assertIn("3 equal", chosen_resources.check(self.folder, [1, 5, 7]))
