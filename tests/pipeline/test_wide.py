"""Many pipelines: each must come out valid and matched, and run as it did."""

import wide

import harness


class Wide(harness.TestCase):
    def check(self, cases, rounds=2):
        faults, verdicts = wide.check(cases, self.folder, rounds)
        self.assertEqual(faults, {})
        self.assertEqual(verdicts["equal"], len(cases) if rounds else 0)

    def test_a_hundred_random_pipelines(self):
        self.check(wide.make_random_cases(range(100), self.folder))

    def test_random_pipelines_with_work_to_move(self):
        self.check(wide.make_random_cases(range(8), self.folder, moves=True))

    def test_random_pipelines_with_halves(self):
        self.check(wide.make_random_cases(range(16), self.folder, halves=True), rounds=0)

    def test_the_glsl_and_hlsl_pipelines(self):
        folders = [harness.shaders()[0].parent, harness.ROOT / "tests/hlsl/stages"]
        cases = wide.find_cases(folders)
        self.assertEqual(len(cases), 12)
        # Lavapipe cannot run these inputs: one has halves, the other lacks PerPrimitiveEXT.
        not_run = [case for case in cases if case.name in ("stages.arrays", "stages.meshlet")]
        self.check(not_run, rounds=0)
        self.check([case for case in cases if case not in not_run])

    def test_folders_with_the_same_name_stay_apart(self):
        for parent, source in (("one", "pbr"), ("two", "post")):
            for path in harness.shaders(f"{source}.*"):
                self.write(f"{parent}/spv/{path.name.replace(source, 'scene')}", path)
        cases = wide.find_cases([self.folder / "one/spv", self.folder / "two/spv"])
        self.assertEqual([case.name for case in cases], ["spv.scene", "spv-2.scene"])
        self.check(cases)
