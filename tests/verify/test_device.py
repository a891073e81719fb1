"""Which device verify takes, what it enables, and what it says when a module asks for too much."""

from pairs import compute, cooperative, environment, float_mode, fragment, verify, write_pair

import harness

PLAIN = compute("data[i] += 1;")
WIDE = compute("data[i] += 1;", "#extension GL_ARB_gpu_shader_int64 : require", "uint64_t")
SHARING = compute("tile[i] = i; barrier(); data[i] = tile[i ^ 1];", "shared uint tile[20000];")

# A driver, the shaders, and what is to be named.
BEYOND = {
    "shared_memory": (
        "lavapipe",
        {"comp": SHARING},
        "80000 bytes of shared memory (maxComputeSharedMemorySize is 32768)",
    ),
    "float_mode": (
        "lavapipe",
        {"comp": compute("data[i] *= 3;", float_mode(4468, 4463, 32), "float")},
        "the capability RoundingModeRTZ",
    ),
    "float_mode_of_one_width": (
        "swiftshader",
        {"comp": compute("data[i] *= 3;", float_mode(4466, 4461, 8), "float")},
        "the float mode SignedZeroInfNanPreserve for 8 bits",
    ),
    "subgroups_in_a_stage": (
        "lavapipe",
        {
            "vert": """#extension GL_KHR_shader_subgroup_arithmetic : require
                void main() { gl_Position = vec4(subgroupAdd(gl_VertexIndex)); }"""
        },
        "subgroup operations in a vertex shader",
    ),
    "kind_of_subgroup_operation": (
        "swiftshader",
        {
            "comp": compute(
                "data[i] = subgroupRotate(i, 1);",
                "#extension GL_KHR_shader_subgroup_rotate : require",
            )
        },
        "the capability GroupNonUniformRotateKHR",
    ),
    "matrix_shape": (
        "lavapipe",
        {"comp": cooperative(3, "2")},
        "cooperative matrices of 3 by 3 16-bit numbers",
    ),
    "workgroup": (
        "swiftshader",
        {"comp": PLAIN.replace("= 8", "= 32, local_size_y = 32")},
        "1024 invocations in a workgroup (maxComputeWorkGroupInvocations is 256)",
    ),
    "descriptors": (
        "swiftshader",
        {
            "frag": fragment(
                "color = imageLoad(images[16], ivec2(0));",
                "layout(binding = 0, rgba8) uniform readonly image2D images[17];",
            )
        },
        "17 storage images (maxPerStageDescriptorStorageImages is 16)",
    ),
    "push_constants": (
        "swiftshader",
        {"comp": compute("data[i] = x[i];", "layout(push_constant) uniform P { uint x[40]; };")},
        "160 bytes of push constants (maxPushConstantsSize is 128)",
    ),
    "format": (
        "swiftshader",
        {
            "comp": compute(
                "imageStore(texels, int(i), vec4(1));",
                "layout(binding = 1, rg16_snorm) uniform imageBuffer texels;",
            )
        },
        "'texels' (set 0, binding 1) needs a texel buffer in VkFormat",
    ),
    "extension": (
        "swiftshader",
        {
            "comp": "#extension GL_EXT_maximal_reconvergence : require\n"
            + PLAIN.replace("main()", "main() [[maximally_reconverges]]")
        },
        "the extension SPV_KHR_maximal_reconvergence",
    ),
}


class Devices(harness.TestCase):
    def test_what_a_device_lacks_is_named(self):
        for name, (driver, stages, lack) in BEYOND.items():
            with self.subTest(name):
                pair = write_pair(self.folder, name, **stages)
                report = verify(*pair, env=environment(driver), status=3).text
                self.assertIn(lack, report)
                self.assertIn(harness.DEVICE_LACKS, report)

    def test_spare_descriptors_give_way(self):
        arrays = "".join(
            f"layout(binding = {n}) uniform U{n} {{ uint x; }} u{n}[2];" for n in (1, 2, 3)
        )
        source = compute("data[i] += u1[1].x + u2[1].x + u3[1].x;", arrays)
        verify(*write_pair(self.folder, "pair", comp=source), env=environment("swiftshader"))

    def test_a_module_that_vulkan_forbids_is_not_run(self):
        source = (
            "#version 460\nlayout(location = 0) out vec4 color; void main() { color = vec4(1); }"
        )
        text = harness.disassemble(harness.compile_glsl(source, stage="frag"))
        module = self.write("a.spvasm", text.replace("OriginUpperLeft", "OriginLowerLeft"))
        self.assertIn("A is not valid for Vulkan", verify(module, module, status=3).text)

    def test_a_real_gpu_is_preferred_in_any_order(self):
        pair = write_pair(self.folder, "pair", comp=PLAIN)
        manifests = [environment(name)["VK_DRIVER_FILES"] for name in ("lavapipe", "radv-null")]
        for order in (manifests, manifests[::-1]):
            both = {
                **environment("radv-null"),
                "VK_DRIVER_FILES": ":".join(order),
                "VK_LOADER_DISABLE_SELECT": "1",  # or the loader would sort them itself
            }
            self.assertIn("RADV", verify(*pair, env=both, status=3).text)
        verify(*pair, "--device", "llvmpipe", env=both)

    def test_a_device_is_made_anew_only_for_a_new_need(self):
        def count_devices(*sources):
            pairs = [write_pair(self.folder, n, comp=source) for n, source in enumerate(sources)]
            sides = [side for pair in pairs for side in pair]
            logging = {**environment("lavapipe"), "VK_LOADER_DEBUG": "layer"}
            log = verify("--pairs", *sides, "--rounds=1", env=logging).stderr
            return log.count("vkCreateDevice layer callstack")

        self.assertEqual(count_devices(PLAIN, WIDE, PLAIN, WIDE), 2)
        self.assertEqual(count_devices(WIDE, PLAIN, WIDE), 1)
