"""The package has a counterpart for all that the C headers declare, and its docs are true."""

import io
import os
import re
import sys
import unittest
import unittest.mock
from pathlib import Path

import test_passes

import harness
import spvkit
import support
from docs.pages import PAGES
from spvkit._host import Host
from spvkit._native import ffi, lib

SOURCE = "".join(path.read_text("utf-8") for path in Path(spvkit.__file__).parent.glob("_*.py"))
SOURCE += Path(spvkit.reflection.__file__).read_text("utf-8")

NOT_IN_PASSES = {
    "allocate": "Python has its own memory",
    "id_bound": "it sizes arrays, and instructions are keys of dicts",
    "failed": "a call that fails raises",
}

NOT_IN_JOBS = {
    "spk_context_trim": "contexts are not shown",
    "spk_diagnostic_size": "the library is linked in",
    "spk_dxil_binding_size": "the same",
    "spk_recipe_read": "spk_recipe_split also gives a file's settings",
    "spk_parse": "a pass reads instructions",
    "spk_opcode_name": "spirv.Op has the names",
    "spk_verify_serve": "the program is the worker",
    "spk_reflection_create": "the JSON has the same, with names",
    "spk_pipeline_with_report": "the same",
    "spk_pipeline_finish_with_report": "the same",
    "SPK_PIPELINE_ONE_OF_MANY": "it is for manifests",
}

FIXTURES = {
    "shader.spv": support.FRAGMENT,
    "shader.vert.spv": support.VERTEX,
    "shader.frag.spv": support.FRAGMENT,
    "shader.dxil": support.DXIL,
}


class Surface(support.TestCase):
    def test_the_tests_of_passes_call_the_whole_plugin_table(self):
        def record(host, name, *arguments):
            called.add(name)
            return call(host, name, *arguments)

        called, call = set(), Host.call
        with unittest.mock.patch.object(Host, "call", record):
            tests = unittest.defaultTestLoader.loadTestsFromModule(test_passes)
            unittest.TextTestRunner(io.StringIO()).run(tests)
        fields = ffi.typeof("spk_pass").fields
        table = {name for name, field in fields if field.type.kind == "function"}
        self.assertEqual(table - called, set(NOT_IN_PASSES))

    def test_every_function_and_flag_is_reached(self):
        reached = set(re.findall(r"lib\.(\w+)", SOURCE))
        for prefix, keywords in re.findall(r'flag_bits\(\s*"(\w+)",(.*?)\)\n', SOURCE, re.DOTALL):
            reached |= {prefix + name.upper() for name in re.findall(r"(\w+)=", keywords)}
        jobs = "ASSEMBLE|TEXT|CFG|LIBRARY|LINK|PIPELINE|DXIL|VERIFY|IS|POINTER"
        wanted = {name for name in dir(lib) if re.match(f"spk_(?!.*_destroy)|SPK_({jobs})_", name)}
        wanted -= {"SPK_PIPELINE_REPORT_REVISION", *ffi.typeof("spk_dxil_role").relements}
        self.assertEqual(wanted - reached, set(NOT_IN_JOBS))

    def test_every_flag_of_a_context_is_a_setting(self):
        header = (harness.ROOT / "include/spvkit/core.h").read_text("utf-8")
        bits = {1 << int(shift) for shift in re.findall(r"=\s+1 << (\d+)", header)}
        self.assertEqual(set(spvkit._job.SWITCHES.values()), bits)

    def test_numbers_print_as_names(self):
        operands = spvkit.spirv.ImageOperands
        self.assertEqual(f"{spvkit.spirv.Op.Load:8}{spvkit.spirv.Op.Load:d}", "Op.Load 61")
        self.assertEqual(str(spvkit.Divergence.DIVERGENT), "Divergence.DIVERGENT")
        self.assertRegex(f"{operands.Lod | operands.Offset}", r"Lod\|Offset|Offset\|Lod")


class Docs(support.TestCase):
    def test_every_public_name_is_in_the_manual(self):
        page = (harness.ROOT / "docs/python.md").read_text("utf-8")
        self.assertEqual(
            [name for name in spvkit.__all__ if not re.search(rf"\b{name}\b", page)], []
        )

    def test_the_first_pass_is_the_same_in_c_and_in_python(self):
        page = (harness.ROOT / "docs/plugins.md").read_text("utf-8")
        path = self.write("shader.spv", support.FRAGMENT)
        plugin = self.plugin(re.search(r"<<'END'\n(.*?)^END", page, re.M | re.S)[1])
        flags = "--plugin", plugin, "-O", "--insert=cap-lod@after-ssa"
        script = (
            re.search(r"```python\n(.*?)```", page, re.S)[1] + "Path('out').write_bytes(capped)"
        )
        said = harness.run(sys.executable, "-c", script, cwd=self.folder).text
        self.assertIn("note: capped a level of detail", said)
        self.assertEqual((self.folder / "out").read_bytes(), self.program("opt", *flags, path))
        self.assertNotEqual(self.program("opt", "-O", path), self.program("opt", *flags, path))

    def test_the_examples_run_and_are_well_typed(self):
        """The `python` blocks of a page run in order, as one script."""
        compiled = support.glsl(support.COMPUTE)
        for name, content in {**FIXTURES, "shader.comp.spv": compiled}.items():
            self.write(name, content)
        self.use_lavapipe()
        os.environ["PATH"] += os.pathsep + str(Path(harness.tool("glslang")).parent)
        scripts = []
        for page in PAGES:
            if blocks := re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
                scripts.append(self.write(f"{page.stem.lower()}_page.py", "\n".join(blocks)))
                harness.run(sys.executable, scripts[-1], cwd=self.folder)
        self.assertIn(self.folder / "python_page.py", scripts)
        mypy = harness.TOOLS / "lint/bin/mypy"
        harness.run(
            mypy, "--strict", "--python-executable", sys.executable, *scripts, cwd=self.folder
        )
