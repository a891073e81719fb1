"""The AArch64 build under qemu-user. `.ci/run aarch64` builds it."""

import cross

import harness

BUILD = harness.ROOT / "build-aarch64"


class AArch64(cross.SameBytes, harness.TestCase):
    def foreign(self, *arguments, **options):
        emulator = [harness.tool("qemu-aarch64"), "-L", "/usr/aarch64-linux-gnu"]
        return harness.run(*emulator, BUILD / "spvkit", *arguments, cwd=self.folder, **options)
