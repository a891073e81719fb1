"""What verify says of the pairs in cases.py on each driver, all under Khronos' validation layer."""

import ctypes
import sys
import unittest

from cases import CASES
from pairs import environment, verify, write_pair

import harness

# These draw nothing, so only transform feedback shows their outputs.
NEED_TRANSFORM_FEEDBACK = {"a_vertex_out_of_view", "outputs_grouped_differently"}
LAYER_IS_ACTIVE = "Khronos Validation Layer Active"


def misuse_vulkan():
    """Asks for an instance with a structure that has the wrong type."""
    info, instance = ctypes.create_string_buffer(64), ctypes.c_void_p()
    ctypes.CDLL("libvulkan.so.1").vkCreateInstance(info, None, ctypes.byref(instance))


def with_layer(driver):
    """An environment in which the layer checks every call, and writes to standard error."""
    layers = harness.TOOLS / "layers"
    if not layers.exists():
        raise unittest.SkipTest("the validation layer is not installed")
    variables = environment(driver)
    return {
        **variables,
        "LD_LIBRARY_PATH": f"{variables['LD_LIBRARY_PATH']}:{layers / 'lib'}",
        "VK_LAYER_PATH": str(layers / "share/vulkan/explicit_layer.d"),
        "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
        "VK_KHRONOS_VALIDATION_LOG_FILENAME": "/dev/stderr",
        "VK_KHRONOS_VALIDATION_REPORT_FLAGS": "error,info",
        "VK_KHRONOS_VALIDATION_VALIDATE_SYNC": "true",
        "VK_KHRONOS_VALIDATION_CHECK_SHADERS_CACHING": "false",
    }


def layer_errors(result):
    return [text for text in result.stderr.split("\n\n") if "Validation Error" in text]


class Verdicts(harness.TestCase):
    def reports(self, driver):
        """From the name of each case that the device has the features for, to its report."""
        pairs = [write_pair(self.folder, name, **stages) for name, (_, stages) in CASES.items()]
        sides = [side for pair in pairs for side in pair]
        result = verify("--pairs", *sides, env=with_layer(driver), status=None)
        self.assertIn(LAYER_IS_ACTIVE, result.stderr)
        self.assertEqual("\n\n".join(layer_errors(result)), "")
        found = harness.verdicts(result.text)
        reports = {name: "".join(found[b]) for name, (_, b) in zip(CASES, pairs)}
        return {name: text for name, text in reports.items() if harness.DEVICE_LACKS not in text}

    def check(self, reports):
        for name, report in reports.items():
            with self.subTest(name):
                self.assertRegex(report, f"^(?:{CASES[name][0]})")

    def test_lavapipe(self):
        reports = self.reports("lavapipe")
        self.assertEqual(reports.keys(), CASES.keys())
        self.check(reports)

    def test_swiftshader(self):
        reports = self.reports("swiftshader")
        self.assertGreater(len(reports), len(CASES) / 2)
        self.check({name: reports[name] for name in reports.keys() - NEED_TRANSFORM_FEEDBACK})

    def test_radv_compiles_them(self):
        reports = self.reports("radv-null")
        del reports["an_interface_broken"]
        self.assertGreater(len(reports), len(CASES) * 3 / 4)
        for name, report in reports.items():
            with self.subTest(name):
                self.assertRegex(report, "^undecided: .* compiled the shaders, but has no memory")

    def test_an_error_of_the_layer_is_seen(self):
        result = harness.run(sys.executable, __file__, env=with_layer("lavapipe"), status=None)
        self.assertIn("VUID-VkInstanceCreateInfo-sType-sType", "".join(layer_errors(result)))


if __name__ == "__main__":
    misuse_vulkan()
