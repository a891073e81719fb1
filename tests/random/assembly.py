"""A module as editable text: just enough structure for reshaping what glslang emits."""

import re
from dataclasses import dataclass, field
from typing import Optional

TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\S+')
EXITS = {"Branch", "BranchConditional", "Switch", "Return", "ReturnValue", "Unreachable", "Kill"}
EXITS.add("TerminateInvocation")


@dataclass(eq=False)
class Instruction:
    op: str  # without its "Op"
    args: list  # the result type, if there is one, comes first
    id: Optional[str] = None

    def __str__(self):
        text = f"Op{self.op} {' '.join(self.args)}"
        return f"{self.id} = {text}" if self.id else text


@dataclass(eq=False)
class Block:
    label: str
    body: list = field(default_factory=list)
    merge: Optional[Instruction] = None
    exit: Optional[Instruction] = None

    @property
    def is_loop(self):
        return self.merge is not None and self.merge.op == "LoopMerge"

    @property
    def has_phis(self):
        return bool(self.body) and self.body[0].op == "Phi"

    def successors(self):
        if self.exit.op not in ("Branch", "BranchConditional", "Switch"):
            return []
        targets = self.exit.args[self.exit.op != "Branch" :]
        return list(dict.fromkeys(target for target in targets if target[0] == "%"))

    def declared(self):
        """The merge block and continue target that this block names."""
        return [arg for arg in self.merge.args if arg[0] == "%"] if self.merge else []

    def instructions(self):
        return [*self.body, *filter(None, [self.merge]), self.exit]


@dataclass(eq=False)
class Function:
    header: list  # OpFunction and the parameters
    variables: list = field(default_factory=list)
    blocks: list = field(default_factory=list)

    def instructions(self):
        return [instruction for block in self.blocks for instruction in block.instructions()]

    def by_label(self):
        return {block.label: block for block in self.blocks}

    def predecessors(self):
        found = {block.label: [] for block in self.blocks}
        for block in self.blocks:
            for target in block.successors():
                found[target].append(block)
        return found

    def declared(self):
        return {label for block in self.blocks for label in block.declared()}

    def dominators(self, structural):
        """For the label of each reachable block, the labels of its dominators and its own."""
        edges = {b.label: b.successors() + b.declared() * structural for b in self.blocks}
        entry = self.blocks[0].label
        found, work = {entry: {entry}}, [entry]
        while work:
            label = work.pop(0)
            for target in edges[label]:
                common = found[label] | {target}
                common &= found.get(target, common)
                if common != found.get(target):
                    found[target] = common
                    work.append(target)
        return found


class Module:
    def __init__(self, text):
        self.globals = []
        self.functions = []
        self.definitions = {}
        self.fresh_ids = 0
        for line in text.splitlines():
            tokens = TOKEN.findall(line) if '"' in line else line.split()
            result = tokens[0] if tokens[0][0] == "%" else None
            op, *args = tokens[2:] if result else tokens
            self.definitions[result] = instruction = Instruction(op[2:], args, result)
            self.append(instruction)
        self.declared = {(i.op, *i.args): i.id for i in reversed(self.globals)}
        self.names = {i.args[0]: i.args[1] for i in self.globals if i.op == "Name"}
        self.forgotten = set()
        self.decorations = []

    def append(self, instruction):
        op = instruction.op
        function = self.functions[-1] if self.functions else None
        if op == "Function":
            self.functions.append(Function([instruction]))
        elif function is None:
            self.globals.append(instruction)
        elif op == "FunctionParameter":
            function.header.append(instruction)
        elif op == "Label":
            function.blocks.append(Block(instruction.id))
        elif op == "Variable":
            function.variables.append(instruction)
        elif op in ("SelectionMerge", "LoopMerge"):
            function.blocks[-1].merge = instruction
        elif op in EXITS:
            function.blocks[-1].exit = instruction
        elif op != "FunctionEnd":
            function.blocks[-1].body.append(instruction)

    def __str__(self):
        lines = [
            instruction
            for instruction in self.globals
            if instruction.op not in ("Name", "Decorate")
            or instruction.args[0] not in self.forgotten
        ]
        at = next(i for i, instruction in enumerate(lines) if instruction.op == "Decorate")
        lines[at:at] = self.decorations
        for function in self.functions:
            lines += function.header
            for block in function.blocks:
                lines.append(f"{block.label} = OpLabel")
                lines += function.variables if block is function.blocks[0] else []
                lines += block.instructions()
            lines.append("OpFunctionEnd")
        return "\n".join(map(str, lines))

    def fresh_id(self):
        self.fresh_ids += 1
        return f"%new{self.fresh_ids}"

    def make(self, op, *args):
        instruction = Instruction(op, list(args), self.fresh_id())
        self.definitions[instruction.id] = instruction
        return instruction

    def declare(self, op, *args):
        """The id of a type or constant, which is added if the module lacks it."""
        if (op, *args) not in self.declared:
            self.globals.append(self.make(op, *args))
            self.declared[(op, *args)] = self.globals[-1].id
        return self.declared[(op, *args)]

    def decorate(self, id_, decoration):
        self.decorations.append(Instruction("Decorate", [id_, decoration]))

    def is_non_uniform(self, id_):
        return ("Decorate", id_, "NonUniform") in self.declared

    def type_of(self, value):
        return self.definitions[value].args[0]

    def pointee(self, pointer):
        return self.definitions[self.type_of(pointer)].args[1]

    def literal(self, value):
        """The number of an OpConstant as text, or None."""
        definition = self.definitions[value]
        return definition.args[1] if definition.op == "Constant" else None

    def part_type(self, type_, index):
        definition = self.definitions[type_]
        return definition.args[int(self.literal(index)) if definition.op == "TypeStruct" else 0]

    def forget(self, ids):
        """Drops the names and decorations of ids that no longer exist."""
        self.forgotten.update(ids)
