"""The flags that test_own_shaders.py leaves out, each alone over the project's shaders."""

import sweep

import harness

OPTIONS = ["--target-env", "vulkan1.3", "--scalar-block-layout"]


class Sweep(harness.TestCase):
    maxDiff = None

    def test_each_flag_alone_gives_valid_output(self):
        paths = harness.shaders() + harness.shaders("[pt]*.gVS", folder="shaders-debug")
        paths += sorted(harness.ROOT.glob("tests/hlsl/*/*.ref.spv"))
        flags = [flag for flag in sweep.pass_flags() if flag not in harness.standard_passes()]
        outcomes = dict(sweep.sweep(paths, OPTIONS, flags))
        self.assertEqual({flag: o.faults for flag, o in outcomes.items() if o.faults}, {})
        self.assertGreater(outcomes["--upgrade-memory-model"].changed, len(harness.shaders()))
