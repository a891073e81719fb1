"""The flags that test_own_shaders.py leaves out, each alone over the project's shaders."""

import sweep

import harness


class Sweep(harness.TestCase):
    maxDiff = None

    def test_each_flag_alone_gives_valid_output(self):
        paths = harness.shaders() + harness.shaders("[pt]*.gVS", folder="shaders-debug")
        paths += sorted(harness.ROOT.glob("tests/hlsl/*/*.ref.spv"))
        flags = [flag for flag in sweep.pass_flags() if flag not in harness.standard_passes()]
        modules = sweep.Sweep(paths, self.folder, cache={}, scalar_layout=True)
        self.addCleanup(modules.close)
        outcomes = {flag: modules.run(flag) for flag in flags}
        self.assertEqual({flag: o.faults for flag, o in outcomes.items() if o.faults}, {})
        self.assertGreater(outcomes["--upgrade-memory-model"].changed, len(harness.shaders()))
