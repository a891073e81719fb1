"""OpenCL C, through Clang and llvm-spirv, computes the same on PoCL after each recipe."""

import json
import os
import sys
import unittest
from pathlib import Path

import harness

FOLDER = Path(__file__).parent
POCL = harness.TOOLS / "opencl"
RECIPES = ["-O", "-Os"]
# With -O0, Clang would forbid inlining. This leaves all the work to spvkit.
UNOPTIMIZED = ["-O1", "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers"]


class Kernels(harness.TestCase):
    def compile(self, name):
        flags = ["-target", "spir64", "-cl-std=CL1.2", "-emit-llvm", *UNOPTIMIZED]
        bitcode = harness.run(
            harness.tool("clang-15"), *flags, "-c", FOLDER / name, "-o", "-"
        ).stdout
        return harness.run(
            harness.tool("llvm-spirv-15"), "--spirv-max-version=1.2", "-", "-o", "-", stdin=bitcode
        ).stdout

    def run_all(self, modules):
        if not (POCL / "lib/libOpenCL.so.1").exists():
            raise unittest.SkipTest("PoCL is not installed")
        paths = [self.write(f"{i}.spv", module) for i, module in enumerate(modules)]
        environment = {
            **os.environ,
            "OCL_ICD_VENDORS": str(POCL / "etc/OpenCL/vendors"),
            "POCL_CACHE_DIR": str(self.folder / "cache"),
            "POCL_DEVICES": "basic",
        }
        command = [sys.executable, FOLDER / "opencl.py", POCL / "lib/libOpenCL.so.1", *paths]
        return json.loads(harness.run(*command, env=environment).text)

    def check(self, name):
        original = self.compile(name)
        modules = [original]
        for recipe in RECIPES:
            module = self.spvkit("opt", recipe, "-", "-o", "-", stdin=original).stdout
            harness.validate(module, env="opencl2.2")
            self.assertNotEqual(module, original, f"{recipe} did nothing")
            modules.append(module)

        expected, *results = self.run_all(modules)
        self.assertGreater(len(set(expected)), 16, "the kernel computed nothing")
        for recipe, result in zip(RECIPES, results):
            self.assertEqual(result, expected, recipe)

    def test_structs_by_value(self):
        self.check("by_value.cl")

    def test_pointer_arithmetic(self):
        self.check("pointer_arithmetic.cl")

    def test_control_flow(self):
        self.check("control_flow.cl")

    def test_floats(self):
        self.check("floats.cl")
