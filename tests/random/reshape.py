"""Rewrites glslang's output into valid forms that it never emits and other producers do.

The reshaped module is the reference that optimized modules are compared with, so a rewrite has to
keep the program well defined, not its meaning."""

import collections
import itertools
import random

from assembly import Block, Instruction, Module
from promote import promote_variables

ARITHMETIC = {"IAdd", "ISub", "IMul", "FAdd", "FSub", "FMul", "BitwiseAnd", "BitwiseOr", "Select"}
ARITHMETIC |= {"IEqual", "INotEqual", "ULessThan", "SLessThan", "CompositeConstruct"}
SIGNLESS = {"IAdd", "ISub", "IMul", "SDiv", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "IEqual"}
SIGNLESS |= {"ULessThan", "SLessThan", "ShiftLeftLogical", "ShiftRightArithmetic"}
CONSTANTS = {"Constant", "ConstantComposite", "ConstantTrue", "ConstantFalse"}


def replace_instructions(function, rng, rewrite, share=0.4):
    """Replaces a share of the instructions for which `rewrite` gives a list."""
    for block in function.blocks:
        body = []
        for instruction in block.body:
            body += (rng.random() < share and rewrite(instruction)) or [instruction]
        block.body = body


def rename_predecessor(blocks, block, old_label):
    """Tells the phis behind `block` that it has taken over the branch of another."""
    for label in block.successors():
        for phi in itertools.takewhile(lambda i: i.op == "Phi", blocks[label].body):
            phi.args = [block.label if arg == old_label else arg for arg in phi.args]


def branch_without_merge(module, function, rng):
    """`if (c) break;` becomes one conditional branch straight to the loop's merge or continue."""
    blocks = function.by_label()
    exits = {label for block in function.blocks if block.is_loop for label in block.declared()}
    for block in list(function.blocks):
        if not block.merge or block.is_loop or block.exit.op != "BranchConditional":
            continue
        _, taken, other = block.exit.args
        arm = blocks[taken]
        is_jump = not arm.body and not arm.merge and arm.exit.op == "Branch"
        if is_jump and other == block.merge.args[0] and arm.exit.args[0] in exits:
            block.merge = None
            block.exit.args[1] = arm.exit.args[0]
            function.blocks.remove(arm)


def fuse_blocks(module, function, rng):
    """Moves loop tests into headers, and makes single-block loops where the body is straight."""
    blocks, predecessors = function.by_label(), function.predecessors()
    declared = function.declared()
    for block in list(function.blocks):
        while block.label in blocks and block.exit.op == "Branch":
            label = block.exit.args[0]
            follower = blocks[label]
            is_own_continue = block.is_loop and label == block.merge.args[1]
            if (
                len(predecessors[label]) != 1
                or follower.has_phis
                or (block.merge and (follower.merge or not follower.successors()))
                or (label in declared and not is_own_continue)
                or (is_own_continue and block.label not in follower.successors())
                or (follower.merge and block.label in declared)
            ):
                break
            if is_own_continue:
                block.merge.args[1] = block.label
                declared.add(block.label)
            block.body += follower.body
            block.merge, block.exit = block.merge or follower.merge, follower.exit
            function.blocks.remove(blocks.pop(label))
            rename_predecessor(blocks, block, label)


def split_blocks(module, function, rng):
    blocks = function.by_label()
    for block in list(function.blocks):
        if block.is_loop or block.has_phis or rng.random() < 0.7:
            continue
        at = rng.randint(0, len(block.body))
        tail = Block(module.fresh_id(), block.body[at:], block.merge, block.exit)
        block.body, block.merge = block.body[:at], None
        block.exit = Instruction("Branch", [tail.label])
        function.blocks.insert(function.blocks.index(block) + 1, tail)
        rename_predecessor(blocks, tail, block.label)


def restate_branches(module, function, rng):
    """Negates conditions, adds branch weights, and turns selections into switches."""
    has_switch = any(block.exit.op == "Switch" for block in function.blocks)  # would catch breaks
    for block in function.blocks:
        if block.exit.op != "BranchConditional" or rng.random() < 0.5:
            continue
        condition, taken, other = block.exit.args
        if block.merge and not block.is_loop and not has_switch and rng.random() < 0.4:
            uint = module.declare("TypeInt", "32", "0")
            numbers = [module.declare("Constant", uint, number) for number in "59"]
            block.body.append(module.make("Select", uint, condition, *numbers))
            block.exit = Instruction("Switch", [block.body[-1].id, other, "5", taken])
        else:
            block.body.append(module.make("LogicalNot", module.type_of(condition), condition))
            block.exit.args = [block.body[-1].id, other, taken, *rng.choice([[], ["1", "7"]])]


def add_unreachable_blocks(module, function, rng):
    merges = [block.merge.args[0] for block in function.blocks if block.merge]
    dominators = function.dominators(structural=True)
    blocks = function.by_label()
    continue_targets = {block.merge.args[1] for block in function.blocks if block.is_loop}
    targets = [
        label
        for label in merges
        if not blocks[label].has_phis and not dominators.get(label, {label}) & continue_targets
    ]
    for _ in range(rng.randint(1, 2)):
        block = Block(module.fresh_id(), exit=Instruction("Unreachable", []))
        if targets and rng.random() < 0.7:
            block.exit = Instruction("Branch", [rng.choice(targets)])
        function.blocks.append(block)


def use_initializers(module, function, rng):
    """The first constant stored in the entry block becomes the variable's initializer."""
    untouched = {variable.id: variable for variable in function.variables}
    if function is module.functions[0]:
        untouched.update((g.id, g) for g in module.globals if g.args[1:] == ["Private"])
    entry = function.blocks[0]
    for instruction in list(entry.body):
        if instruction.op == "FunctionCall":
            break
        pointer, value = [*instruction.args, None][:2]
        is_constant = instruction.op == "Store" and module.definitions[value].op in CONSTANTS
        if is_constant and pointer in untouched:
            variable = untouched[pointer]
            variable.args.append(value)
            entry.body.remove(instruction)
            if variable in module.globals:  # it has to follow the constant
                module.globals.remove(variable)
                module.globals.append(variable)
        for arg in instruction.args:
            untouched.pop(arg, None)
    for variable in function.variables:
        holds_pointer = module.definitions[module.pointee(variable.id)].op == "TypePointer"
        if len(variable.args) == 2 and not holds_pointer and rng.random() < 0.2:
            variable.args.append(module.declare("ConstantNull", module.pointee(variable.id)))


def copy_memory(module, function, rng):
    uses = collections.Counter(arg for i in function.instructions() for arg in i.args)
    for block in function.blocks:
        for load, store in list(zip(block.body, block.body[1:])):
            is_copy = load.op == "Load" and store.op == "Store" and store.args[1] == load.id
            if is_copy and uses[load.id] == 1 and len(load.args) == len(store.args) == 2:
                store.op, store.args = "CopyMemory", [store.args[0], load.args[1]]
                block.body.remove(load)
                module.forget({load.id})


def copy_objects(module, function, rng):
    """Passes values and pointers through OpCopyObject."""

    def rewrite(instruction):
        if instruction.op not in {*ARITHMETIC, "Load", "Store", "AccessChain"}:
            return None
        operand = instruction.args[1]
        copy = module.make("CopyObject", module.type_of(operand), operand)
        instruction.args[1] = copy.id
        if module.is_non_uniform(operand):
            module.decorate(copy.id, "NonUniform")
        return [copy, instruction]

    replace_instructions(function, rng, rewrite, 0.15)


def nest_access_chains(module, function, rng):
    def rewrite(chain):
        if chain.op != "AccessChain":
            return None
        result_type, base, *indices = chain.args
        at = rng.randint(0, len(indices))
        type_ = module.pointee(base)
        for index in indices[:at]:
            type_ = module.part_type(type_, index)
        pointer = module.declare("TypePointer", module.definitions[result_type].args[0], type_)
        if not at:
            pointer = module.type_of(base)
        op = rng.choice(["AccessChain", "InBoundsAccessChain"])
        first = module.make(op, pointer, base, *indices[:at])
        chain.args = [result_type, first.id, *indices[at:]]
        return [first, chain]

    replace_instructions(function, rng, rewrite)


def is_zero(module, value):
    definition = module.definitions[value]
    if definition.op == "ConstantComposite":
        return all(is_zero(module, part) for part in definition.args[1:])
    return definition.op == "ConstantFalse" or module.literal(value) == "0"


def use_null_constants(module, function, rng):
    for instruction in function.instructions():
        if instruction.op in ARITHMETIC or instruction.op == "Store":
            for position, arg in enumerate(instruction.args):
                if position and arg[0] == "%" and is_zero(module, arg):
                    instruction.args[position] = module.declare("ConstantNull", module.type_of(arg))


def use_undefined_values(module, function, rng):
    """Constructs by inserting into OpUndef, and extracts through partly undefined shuffles."""

    def construct_by_inserts(instruction):
        type_, *pieces = instruction.args
        shape = module.definitions[type_]
        if shape.op == "TypeVector" and len(pieces) != int(shape.args[1]):
            return None
        steps = [module.make("Undef", type_)]
        for index in rng.sample(range(len(pieces)), len(pieces)):
            insert = module.make("CompositeInsert", type_, pieces[index], steps[-1].id, str(index))
            steps.append(insert)
        steps[-1].id = instruction.id
        return steps

    def extract_by_shuffle(instruction):
        scalar, vector, index, *deeper = instruction.args
        shape = module.definitions[module.type_of(vector)]
        if shape.op != "TypeVector" or deeper:
            return None
        undefined = module.declare("Undef", shape.id)
        lanes = ["0", "4294967295", "1", "4294967295"][: int(shape.args[1])]
        lanes[-1] = str(int(shape.args[1]) + int(index))
        shuffle = module.make("VectorShuffle", shape.id, undefined, vector, *lanes)
        instruction.args = [scalar, shuffle.id, str(len(lanes) - 1)]
        return [shuffle, instruction]

    rewrites = {"CompositeConstruct": construct_by_inserts, "CompositeExtract": extract_by_shuffle}
    replace_instructions(function, rng, lambda i: i.op in rewrites and rewrites[i.op](i))


def use_sibling_opcodes(module, function, rng):
    """These agree where operands are not NaN, and where those of a remainder are positive."""
    for instruction in function.instructions():
        if rng.random() < 0.5:
            instruction.op = instruction.op.replace("FOrd", "FUnord").replace("SMod", "SRem")
            if instruction.op == "ExtInst" and instruction.args[2] in ("FMin", "FMax", "FClamp"):
                instruction.args[2] = "N" + instruction.args[2][1:]


def kind_and_width(module, value):
    type_ = module.definitions[module.type_of(value)]
    scalar = module.definitions[type_.args[0]] if type_.op == "TypeVector" else type_
    return scalar.op, scalar.args[0]


def mix_signedness(module, function, rng):
    """Most integer operations take operands of either signedness, with no OpBitcast."""
    for instruction in function.instructions():
        if instruction.op not in SIGNLESS:
            continue
        for position in (1, 2):
            cast = module.definitions[instruction.args[position]]
            if cast.op != "Bitcast":
                continue
            if kind_and_width(module, cast.id) == kind_and_width(module, cast.args[1]):
                instruction.args[position] = cast.args[1]


def forbid_contraction(module, function, rng):
    """`precise` would do this in GLSL, but on some programs glslang never finishes with it."""
    for instruction in function.instructions():
        if instruction.op in ("FAdd", "FSub", "FMul") and rng.random() < 0.5:
            module.decorate(instruction.id, "NoContraction")


def forbid_inlining(module, function, rng):
    if function is not module.functions[0] and rng.random() < 0.5:
        function.header[0].args[1] = "DontInline"


def shuffle_blocks(module, function, rng):
    """Any order in which each block follows its dominators."""
    before = function.dominators(structural=True)
    for label, dominators in function.dominators(structural=False).items():
        before[label] = before[label] | dominators
    waiting = [block for block in function.blocks if block.label in before]
    unreachable = [block for block in function.blocks if block.label not in before]
    placed, function.blocks = set(), []
    while waiting:
        block = rng.choice([b for b in waiting if before[b.label] - placed == {b.label}])
        waiting.remove(block)
        placed.add(block.label)
        function.blocks.append(block)
    for block in unreachable:
        function.blocks.insert(rng.randint(1, len(function.blocks)), block)


# In this order: the first ones expect glslang's shapes, and promotion expects its block order.
RESHAPES = {
    branch_without_merge: 0.5,
    fuse_blocks: 0.5,
    split_blocks: 0.2,
    restate_branches: 0.3,
    add_unreachable_blocks: 0.3,
    use_initializers: 0.3,
    promote_variables: 0.6,
    copy_memory: 0.4,
    copy_objects: 0.2,
    nest_access_chains: 0.3,
    use_null_constants: 0.3,
    use_undefined_values: 0.3,
    use_sibling_opcodes: 0.3,
    mix_signedness: 0.5,
    forbid_contraction: 0.2,
    forbid_inlining: 0.15,
    shuffle_blocks: 0.4,
}
KERNEL_RESHAPES = [promote_variables, copy_objects, forbid_inlining, shuffle_blocks]
GRAPH_RESHAPES = [split_blocks, *KERNEL_RESHAPES]


def reshape(text, seed, allowed=RESHAPES):
    """Each rewrite has its own random numbers for each function, so that leaving out a rewrite or
    a program changes no other."""
    module = Module(text)
    for rewrite in allowed:
        rng = random.Random(f"{rewrite.__name__} {seed}")
        if rng.random() < RESHAPES[rewrite]:
            for function in module.functions:
                id_ = function.header[0].id
                rng.seed(f"{rewrite.__name__} {seed} {module.names.get(id_, id_)}")
                rewrite(module, function, rng)
    return str(module)
