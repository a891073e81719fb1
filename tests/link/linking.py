"""What the tests of `spvkit lib` and `spvkit link` share."""

import functools
import re
from pathlib import Path

import harness

SHADERS = Path(__file__).parent / "shaders"
HLSL = harness.ROOT / "tests/hlsl/library"
INCLUDE = re.compile(r'#include "(.*)"')

DECLARATIONS = """
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%zero = OpConstant %uint 0
%one = OpConstant %float 1
%action = OpTypeFunction %void
"""


def read(name):
    return (SHADERS / name).read_text(encoding="utf-8")


@functools.cache
def glsl(source, *flags, stage="frag", env="vulkan1.0"):
    """A file of tests/link/shaders, or text without its #version line, compiled."""
    if re.fullmatch(r"\w+\.\w+", source):
        # With -gVS, glslang gives what is included the including file's name, which is invalid.
        text = INCLUDE.sub(lambda match: read(match[1]), read(source))
        return harness.compile_glsl(text, *flags, stage=source.partition(".")[2], env=env)
    return harness.compile_glsl(f"#version 460\n{source}", *flags, stage=stage, env=env)


def assembly(head="", declarations="", code="", *, needs="", model="Logical GLSL450"):
    """The text of a linkage module. spvkit reads it as it is."""
    return (
        f"OpCapability Shader\nOpCapability Linkage\n{needs}\nOpMemoryModel {model}\n"
        f"{head}\n{DECLARATIONS}\n{declarations}\n{code}\n"
    )


def action(name, body=""):
    """A function with no parameters and no result; for a body of None, its declaration."""
    blocks = "" if body is None else f"%{name}_entry = OpLabel\n{body}\nOpReturn\n"
    return f"%{name} = OpFunction %void None %action\n{blocks}OpFunctionEnd\n"


def linkage(name, kind):
    return f'OpDecorate %{name} LinkageAttributes "{name}" {kind}\n'


def program(head="", declarations="", body="", *, interface="", modes="", **options):
    """A fragment shader that runs `body` and then calls the import `work`."""
    return assembly(
        f'OpEntryPoint Fragment %main "main" {interface}\n'
        f'OpExecutionMode %main OriginUpperLeft\n{modes}\nOpName %main "main"\n'
        f"{head}\n{linkage('work', 'Import')}",
        declarations,
        action("work", None) + action("main", f"{body}\n%call = OpFunctionCall %void %work"),
        **options,
    )


def library(head="", declarations="", body="", **options):
    """A module whose export `work` runs `body`."""
    head = f"{head}\n{linkage('work', 'Export')}"
    return assembly(head, declarations, action("work", body), **options)


def instruction_count(module):
    """The instructions inside functions, without lines and debug information."""
    text = harness.disassemble(module, "--raw-id")
    code = text[text.index("= OpFunction ") :]
    return sum(not re.search(r"Op(No)?Line|%\d+ Debug[A-Z]", line) for line in code.splitlines())


class TestCase(harness.TestCase):
    def lib(self, module, *flags):
        return self.spvkit("lib", "-", *flags, "-o", "-", stdin=module).stdout

    def run_link(self, modules, *flags, status=0):
        """Links the modules as a.spv, b.spv and so on, into out.spv."""
        names = [self.write(f"{chr(97 + i)}.spv", module).name for i, module in enumerate(modules)]
        return self.spvkit("link", *names, *flags, "-o", "out.spv", status=status)

    def link(self, modules, *flags, env="vulkan1.3", warning=None):
        """The linked module, which spirv-val must accept."""
        messages = self.run_link(modules, *flags, "--target-env", env).stderr
        if warning:
            self.assertIn(warning, messages)
        else:
            self.assertEqual(messages, "")
        result = (self.folder / "out.spv").read_bytes()
        harness.validate(result, env=env)
        return result

    def linked_text(self, modules, *flags, **options):
        return harness.disassemble(self.link(modules, *flags, **options), "--no-indent")

    def assert_link_fails(self, modules, *expected, flags=()):
        (self.folder / "out.spv").unlink(missing_ok=True)
        messages = self.run_link(modules, *flags, status=1).stderr
        for text in expected:
            self.assertIn(text, messages)
        self.assertFalse((self.folder / "out.spv").exists())
        return messages

    def assert_same_results(self, pairs):
        """Runs each named pair of modules on the Vulkan device."""
        for name, (whole, linked) in pairs.items():
            self.write(f"whole/{name}.spv", whole)
            self.write(f"linked/{name}.spv", linked)
        harness.verify("whole", "linked", cwd=self.folder)
