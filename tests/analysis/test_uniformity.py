"""What the uniformity analysis says of values and blocks.

`PROBE(value, "V B")` expects that the value's divergence is V, and that of its block B.
"""

import re

import harness

HEADER = """#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(push_constant) uniform Settings { uint n, m; };
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1) uniform Table { uint table[8]; };
#define lane gl_LocalInvocationIndex
"""
PROBE = re.compile(r'PROBE\((.*?), "(\w+ \w+)"\)')


class Uniformity(harness.TestCase):
    def check(self, body):
        expected = {}

        def store(match):
            name = f"probe{len(expected)}"
            expected[name] = match[2]
            return f"{name} = {match[1]}"

        code = PROBE.sub(store, body)
        source = f"{HEADER}uint {', '.join(expected)};\nvoid main() {{ {code} }}"
        module = harness.compile_glsl(source)
        lines = harness.run(
            harness.BUILD / "tests/analysis/print_uniformity", stdin=module
        ).text.splitlines()
        self.assertEqual(dict(line.split(" ", 1) for line in lines), expected)

    def test_sources(self):
        self.check("""
            PROBE(n * 3u + gl_WorkGroupID.x, "uniform uniform");
            PROBE(table[n], "uniform uniform");
            PROBE(table[lane], "divergent uniform");
            PROBE(data[n], "subgroup uniform");
            PROBE(gl_SubgroupID, "subgroup uniform");
            PROBE(subgroupAdd(lane), "subgroup uniform");
            PROBE(subgroupInclusiveAdd(n), "divergent uniform");
            PROBE(subgroupBallotFindLSB(subgroupBallot(lane > n)), "subgroup uniform");
            PROBE(atomicAdd(data[0], 1u), "divergent uniform");""")

    def test_paths_that_meet(self):
        self.check("""
            uint x = 1u, y = 1u, z = 1u;
            if (n > 2u) { x = m; PROBE(x, "uniform uniform"); }
            if (lane > 2u) {
                y = m;
                if (n > 3u) z = m;
                PROBE(z, "uniform divergent");
            }
            PROBE(x, "uniform uniform");
            PROBE(y, "divergent uniform");""")

    def test_case_that_another_falls_into(self):
        self.check("""
            uint x = 1u;
            switch (gl_SubgroupID) {
            case 0u: x = 2u;
            case 1u: PROBE(x, "subgroup subgroup");
            }""")

    def test_loop_that_is_left_apart(self):
        self.check("""
            uint i = 0u, first;
            for (; i < lane; i++) PROBE(i, "uniform divergent");
            PROBE(i, "divergent uniform");
            for (;;) {
                first = subgroupBroadcastFirst(lane);
                PROBE(first, "subgroup divergent");
                if (first == lane) break;
            }
            PROBE(first, "divergent uniform");""")

    def test_continue_leaves_the_counter_uniform(self):
        self.check("""
            uint i = 0u, sum = 0u;
            for (; i < n; i++) {
                PROBE(sum, "divergent uniform");
                if (lane == i) continue;
                sum += 1u;
                PROBE(i, "uniform divergent");
            }
            PROBE(i, "uniform uniform");""")

    def test_uniform_break_after_a_divergent_continue(self):
        self.check("""
            uint i = 0u;
            for (;; i++) {
                if (lane > i) continue;
                if (i >= n) break;
            }
            PROBE(i, "divergent uniform");""")

    def test_return_leaves_fewer_for_the_rest(self):
        self.check("""
            for (uint i = 0u; i < n; i++) {
                PROBE(i, "uniform divergent");
                if (lane == i) return;
            }
            PROBE(n, "uniform divergent");""")

    def test_chain_too_long_to_follow_makes_all_divergent(self):
        names = [f"v{i}" for i in range(40)]
        shifts = "".join(f"{a} = {b};" for a, b in zip(names, [*names[1:], "lane"]))
        declarations = ", ".join(f"{name} = 0u" for name in reversed(names))
        self.check(f"""
            uint {declarations};
            for (uint i = 0u; i < n; i++) {{ {shifts} }}
            PROBE(v0, "divergent divergent");""")
