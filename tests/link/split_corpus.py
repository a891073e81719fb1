"""Cuts each module of some folders in two at its functions, and checks that it links back.

One copy exports the functions and another imports them; each is optimized alone, and the two are
linked. The result must pass spirv-val and `spvkit verify`. Run it as:

    PYTHONPATH=tests python3 tests/link/split_corpus.py [--every N] [--alternate] FOLDER...
"""

import argparse
import sys
import tempfile
from pathlib import Path

import harness


def helper_functions(module):
    lines = harness.spvkit("lib", module, "--list").text.splitlines()
    signatures = [line for line in lines if line.startswith("local") and line.endswith(")")]
    return sorted({line.partition("(")[0].split()[-1] + "(*" for line in signatures})


def relink(module, names, folder, env):
    """Returns the module, cut at these functions and linked again."""
    halves = {"--import": [], "--export": ["--drop-entry-points"]}
    for option, flags in halves.items():
        chosen = [word for name in names for word in (option, name)]
        half = harness.spvkit("lib", module, *chosen, *flags, "-o", "-").stdout
        harness.spvkit("opt", "-O", "-", "-o", folder / option[2:], stdin=half)
    inputs = [folder / option[2:] for option in halves]
    linked = harness.spvkit("link", *inputs, "--target-env", env, "-o", "-").stdout
    harness.validate(linked, env=env)
    return linked


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take each Nth module")
    parser.add_argument("--alternate", action="store_true", help="cut at each second function")
    parser.add_argument("--target-env", default="vulkan1.3")
    parser.add_argument("--no-verify", action="store_true", help="only validate the results")
    arguments = parser.parse_args()

    modules = sorted(path for folder in arguments.folders for path in folder.rglob("*.spv"))
    failed = linked = 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for side in ["whole", "linked"]:
            (folder / side).mkdir()
        for module in modules[:: arguments.every]:
            try:
                names = helper_functions(module)[:: 2 if arguments.alternate else 1]
                if names:
                    name = f"{linked}.{module.name}"
                    result = relink(module, names, folder, arguments.target_env)
                    (folder / "linked" / name).write_bytes(result)
                    (folder / "whole" / name).write_bytes(module.read_bytes())
                    linked += 1
            except AssertionError as error:
                print(f"{module}: {str(error)[-600:]}", flush=True)
                failed += 1
        print(f"{linked} linked and valid, {failed} failed", flush=True)
        if linked and not arguments.no_verify:
            sides = [folder / "whole", folder / "linked"]
            result = harness.verify(*sides, status=None, timeout=None)
            print(result.text + result.stderr)
            failed += result.returncode
    return 1 if failed or not linked else 0


if __name__ == "__main__":
    sys.exit(main())
