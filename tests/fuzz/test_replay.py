"""Each fuzz target runs its seeds, and a fixed series of mutants of each."""

import shutil

import seeds

import harness

MUTANTS = 12


class Replay(harness.TestCase):
    def test_seeds_and_their_mutants(self):
        for target in seeds.TARGETS:
            with self.subTest(target):
                files = seeds.write(target, self.folder / target)
                self.assertGreater(len(files), 20)
                program = harness.BUILD / f"fuzz_{target}"
                result = harness.run(program, MUTANTS, *files, cwd=self.folder, status=None)
                if result.returncode != 0:
                    kept = shutil.copy(self.folder / "last-input", f"{program}.failed")
                    self.fail(f"{result.stderr[-4000:]}\nto repeat: {program} 0 {kept}")
