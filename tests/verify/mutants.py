"""Seeded single faults in the arithmetic of a binary module."""

import random

from harness.words import instructions, pack, unpack

OP_EXT_INST_IMPORT, OP_EXT_INST, OP_FUNCTION = 11, 12, 54
OP_COPY_OBJECT = 83


def _exchanges(*pairs):
    return {one: other for a, b in pairs for one, other in ((a, b), (b, a))}


# From an opcode to another that takes the same operands.
OPCODES = {
    **_exchanges((128, 130), (129, 131), (194, 196), (197, 199)),  # + -, >> <<, | &
    126: 200,  # SNegate to Not
    127: OP_COPY_OBJECT,  # FNegate
    132: 128,  # IMul to IAdd
    133: 129,  # FMul to FAdd
    134: 132,  # UDiv to IMul
    135: 132,  # SDiv to IMul
    136: 133,  # FDiv to FMul
    137: 134,  # UMod to UDiv
    139: 135,  # SMod to SDiv
    141: 136,  # FMod to FDiv
    195: 196,  # ShiftRightArithmetic to ShiftLeftLogical
    198: 197,  # Xor to Or
}
# The same for GLSL.std.450.
FUNCTIONS = {
    **_exchanges((8, 9), (13, 14), (27, 28), (29, 30), (31, 32), (37, 40), (38, 41), (39, 42)),
    4: 6,  # FAbs to FSign
    10: 8,  # Fract to Floor
    26: 25,  # Pow to Atan2
    69: 6,  # Normalize to FSign
}
# Those whose first two operands are exchanged: FMix, Step, Cross, Reflect.
ORDERED_FUNCTIONS = {46, 48, 68, 71}


def _faults(words):
    """Each fault as a dictionary from the index of a word to its new value."""
    in_function, glsl = False, None
    for start, opcode, count in instructions(words):
        in_function |= opcode == OP_FUNCTION
        if opcode == OP_EXT_INST_IMPORT and words[start + 2] == int.from_bytes(b"GLSL", "little"):
            glsl = words[start + 1]
        elif in_function and opcode in OPCODES:
            yield {start: count << 16 | OPCODES[opcode]}
        elif opcode == OP_EXT_INST and words[start + 3] == glsl:
            if words[start + 4] in FUNCTIONS:
                yield {start + 4: FUNCTIONS[words[start + 4]]}
            elif words[start + 4] in ORDERED_FUNCTIONS:
                yield {start + 5: words[start + 6], start + 6: words[start + 5]}


def mutants(module, count, seed):
    """Up to `count` copies of a module, each with another instruction changed.

    Optimize the module first, so that no fault lands in dead code."""
    words = unpack(module)
    faults = list(_faults(words))
    for fault in random.Random(seed).sample(faults, min(count, len(faults))):
        yield pack([fault.get(index, word) for index, word in enumerate(words)])
