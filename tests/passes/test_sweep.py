"""The flags that test_own_shaders.py leaves out, each alone over the project's shaders."""

import stand_ins
import sweep

import harness


class Sweep(harness.TestCase):
    maxDiff = None

    def modules(self, *more):
        paths = harness.shaders() + harness.shaders("[pt]*.gVS", folder="shaders-debug")
        paths += [*sorted(harness.ROOT.glob("tests/hlsl/*/*.ref.spv")), *more]
        modules = sweep.Sweep(paths, self.folder, cache={}, scalar_layout=True, asked=["vulkan1.3"])
        self.addCleanup(modules.close)
        return modules

    def test_each_flag_alone_gives_valid_output(self):
        flags = [flag for flag in sweep.pass_flags() if flag not in harness.standard_passes()]
        modules = self.modules()
        outcomes = {flag: modules.run(flag) for flag in flags}
        self.assertEqual({flag: o.faults for flag, o in outcomes.items() if o.faults}, {})
        self.assertGreater(outcomes["--upgrade-memory-model"].changed, len(harness.shaders()))

    def test_no_flag_removes_what_spirv_opt_keeps(self):
        sources = sorted((harness.ROOT / "tests/passes/rewrites").glob("aggressive_*.comp"))
        sources.append(harness.ROOT / "tests/passes/rewrites/stand_ins_keep_the_outside.frag")
        more = [self.write(f"{path.name}.spv", harness.compile_glsl(path)) for path in sources]
        modules = self.modules(*more)
        lost = [
            f"{flag}: {line}"
            for flag in stand_ins.flags()
            for line in stand_ins.losses(modules, flag)
        ]
        self.assertEqual(lost, [])
        flag = "--eliminate-dead-const"
        self.assertTrue(list(stand_ins.losses(modules, flag, ours="--dead-code")))
