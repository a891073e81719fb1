"""Each directive of a one-file test can make it fail."""

import harness
from harness import filetest

SHADER = """#version 460
{}
layout(constant_id = 0) const uint STEP = 2;
layout(binding = 0) buffer Data {{ uint value; }};
void main() {{ value += STEP; }}
"""
FROZEN = ["RUN: --freeze-spec-const", "CHECK: OpConstant %uint 2"]
REFERENCE = "REFERENCE: layout(binding = 0) buffer D { uint v; }; void main() { v += %d; }"


class Directives(harness.TestCase):
    def run_file(self, lines):
        source = SHADER.format("\n".join(f"// {line}" for line in lines))
        filetest.FileTest(self.write("test.comp", source)).runTest()

    def test_a_true_expectation_passes_and_each_false_one_fails(self):
        self.run_file([*FROZEN, REFERENCE % 2])
        for lines, message in [
            ([*FROZEN, REFERENCE % 3], "different"),
            ([*FROZEN, "VERIFY:"], "different"),
            ([*FROZEN, "CHECK-NOT: OpIAdd"], "excluded string"),
            ([*FROZEN, "STDERR: warning"], "'warning' not found"),
            ([FROZEN[0], "ERROR: refused"], "exited with 0"),
            ([FROZEN[0], "UNCHANGED:"], "OpConstant %uint 2"),
            ([*FROZEN, "VERFY:"], "VERFY"),
            ([*FROZEN, "OTHER-NOT: OpIAdd"], "OTHER-NOT"),
            (FROZEN[1:], "no RUN line"),
        ]:
            with self.subTest(lines[-1]), self.assertRaisesRegex(AssertionError, message):
                self.run_file(lines)
