"""Checks that a flag with spirv-opt's name removes nothing of a module's outside that it keeps.

    PYTHONPATH=tests python3 tests/passes/stand_ins.py [--only PATTERN] FOLDER...

The outside is what a host or another stage sees: the inputs and outputs of each entry point,
bindings, specialization constants and the members of blocks."""

import argparse
import collections
import re
import sys
import tempfile
from pathlib import Path

import sweep

import harness
from harness import words

ENTRY_POINT, TYPE_ARRAY, TYPE_RUNTIME_ARRAY, TYPE_POINTER = 15, 28, 29, 32
FUNCTION, VARIABLE, UNTYPED_VARIABLE = 54, 59, 4418
DECORATE, MEMBER_DECORATE, GROUP_DECORATE = 71, 72, 74
SPEC_ID, BUILT_IN, LOCATION, COMPONENT, BINDING, SET, OFFSET = 1, 11, 30, 31, 33, 34, 35
INPUT, OUTPUT, PUSH_CONSTANT = 1, 3, 9


def declarations(module):
    """The operands of the instructions before the first function, by opcode."""
    all_words = words.unpack(module)
    found = collections.defaultdict(list)
    for start, opcode, count in words.instructions(all_words):
        if opcode == FUNCTION:
            break
        found[opcode].append(tuple(all_words[start + 1 : start + count]))
    for group, *targets in found[GROUP_DECORATE]:
        applied = [args[1:] for args in found[DECORATE] if args[0] == group]
        found[DECORATE] += [(target, *rest) for target in targets for rest in applied]
    return found


def outside(module):
    found = declarations(module)
    value = {args[:2]: args[2] for args in found[DECORATE] if len(args) == 3}
    offsets = collections.defaultdict(list)
    for args in found[MEMBER_DECORATE]:
        offsets[args[0]] += args[3:] if args[2] == OFFSET else ()
    inner = {args[0]: args[1] for args in found[TYPE_ARRAY] + found[TYPE_RUNTIME_ARRAY]}
    inner |= {args[0]: args[2] for args in found[TYPE_POINTER]}
    untyped = [(*(args[3:4] or args[:1]), *args[1:3]) for args in found[UNTYPED_VARIABLE]]
    listed = set()
    for args in found[ENTRY_POINT]:
        name_end = next(i for i in range(2, len(args)) if args[i] < 1 << 24)
        listed.update(args[name_end + 1 :])

    facts = {f"constant {number}" for (_, kind), number in value.items() if kind == SPEC_ID}
    for held, variable, storage, *_ in found[VARIABLE] + untyped:
        if storage in (INPUT, OUTPUT) and variable in listed:
            place = [value.get((variable, kind)) for kind in (BUILT_IN, LOCATION, COMPONENT)]
            facts.add(f"{'input' if storage == INPUT else 'output'} {place}")
        elif storage == PUSH_CONSTANT or (variable, BINDING) in value:
            name = f"binding {value.get((variable, SET))}:{value.get((variable, BINDING))}"
            name = "push constants" if storage == PUSH_CONSTANT else name
            while held in inner:
                held = inner[held]
            facts |= {name, *(f"member at {offset} of {name}" for offset in offsets[held])}
    return facts


def flags():
    """Those of spirv-opt's passes that spvkit takes."""
    page = (harness.ROOT / "docs/spirv-opt.md").read_text(encoding="utf-8")
    tables = page[page.index("## Passes of the same name") :]
    tables = re.sub(r"## Passes that spirv-opt has no flag for.*?\n## ", "", tables, flags=re.S)
    forms = dict(reversed(re.findall(r"^\| `(--[\w-]+)(=?)", tables, re.M)))
    del forms["--switch-descriptorset"]  # which moves bindings, and more kinds of them here
    for name, form in forms.items():
        yield from [f"{name}={value}" for value in sweep.VALUES.get(name, [])] if form else [name]


def losses(modules, flag, ours=None):
    """Yields a line for each module of a Sweep of which the flag removes what spirv-opt keeps."""
    for name, result in modules.results(ours or flag)[0].items():
        module = modules.modules[name][0]
        if result == module or not (lost := outside(module) - outside(result)):
            continue
        command = [harness.tool("spirv-opt"), "--skip-validation", flag, "-", "-o", "-"]
        peer = harness.run(*command, stdin=module, status=None)
        if peer.returncode == 0 and (kept := lost & outside(peer.stdout)):
            yield f"{name}: {', '.join(sorted(kept))}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--only", default="", help="a pattern that the flags must hold")
    arguments = parser.parse_args()
    paths = [path for folder in arguments.folders for path in sorted(folder.rglob("*.spv"))]
    chosen = [flag for flag in flags() if re.search(arguments.only, flag)]
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        modules = sweep.Sweep(paths, Path(folder), cache={})
        modules.close()
        for flag in chosen:
            for line in losses(modules, flag):
                print(f"{flag}: {line}", flush=True)
                faults += 1
    print(f"{len(chosen)} flags, {len(modules.modules)} modules, {faults} faults")
    return 1 if faults or not modules.modules or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
