"""spvkit cfg."""

import re

import harness

MODULE = r"""
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %1 "start"
OpExecutionMode %1 LocalSize 1 1 1
OpName %2 "helper(f1;"
OpName %12 "a\"];\\N &lt;
b"
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%flag = OpUndef %bool
%value = OpUndef %int
%signature = OpTypeFunction %void
%1 = OpFunction %void None %signature
%10 = OpLabel
OpBranch %11
%11 = OpLabel
OpLoopMerge %16 %15 None
OpBranchConditional %flag %12 %16
%12 = OpLabel
OpSelectionMerge %14 None
OpSwitch %value %14 -1 %13 7 %13
%13 = OpLabel
OpBranch %14
%14 = OpLabel
OpBranch %15
%15 = OpLabel
OpBranch %11
%16 = OpLabel
OpReturn
%17 = OpLabel
OpUnreachable
OpFunctionEnd
%2 = OpFunction %void None %signature
%20 = OpLabel
OpReturn
OpFunctionEnd
"""


def draw(*flags, status=0):
    return harness.spvkit("cfg", *flags, "-", stdin=MODULE.encode(), status=status)


def outline(graph):
    """The clusters and blocks alone, in order."""
    parts = re.findall(r"^ +(?:subgraph cluster_([a-z]+)|b(\d+) \[|(}))", graph, re.MULTILINE)
    return " ".join(f"{kind}{{" if kind else block or end for kind, block, end in parts)


class Graph(harness.TestCase):
    def test_constructs_nest(self):
        self.assertEqual(
            outline(draw().text),
            "function{ 10 loop{ 11 switch{ 12 13 } 14 continue{ 15 } } 16 17 } function{ 20 }",
        )

    def test_edges_say_why_they_are_taken(self):
        graph = draw().text
        for line in [
            'b11 -> b12 [label="true"]',
            'b11 -> b16 [label="false"]',
            'b12 -> b13 [label="-1, 7"]',
            'b12 -> b14 [label="default"]',
            'b15 -> b11 [label="", color=firebrick',
            "b11 -> b16 [style=dashed",
            "b11 -> b15 [style=dotted",
        ]:
            self.assertIn(line, graph)
        self.assertRegex(graph, r"b17 \[.*dashed")

    def test_names_stay_text(self):
        self.assertIn('b12 [label="%12 a\\"];\\\\N &amp;lt;\ufffdb\\n', draw().text)

    def test_instructions(self):
        self.assertIn("OpLoopMerge %16 %15 None\\l", draw("--instructions").text)

    def test_choosing_a_function(self):
        for name in ["helper", "helper(f1;", "%2"]:
            self.assertEqual(outline(draw("--function", name).text), "function{ 20 }")
        self.assertNotIn("b20", draw("--function", "start").text)
        self.assertIn("did you mean 'helper'?", draw("--function", "hepler", status=1).stderr)
