"""Turns some local variables into phis, naively: redundant and cyclic phis stay in."""

from assembly import Instruction


def find_accesses(module, function, chosen):
    """Maps each pointer into a promotable variable to that variable and the literal indices."""
    pointers = {variable.id: (variable.id, []) for variable in chosen}
    escaped = set()
    for instruction in function.instructions():
        for position, arg in enumerate(instruction.args):
            if arg not in pointers:
                continue
            variable, path = pointers[arg]
            if instruction.op == "AccessChain":
                indices = [module.literal(index) for index in instruction.args[2:]]
                pointers[instruction.id] = variable, path + indices
                if None in indices:
                    escaped.add(variable)
            elif (instruction.op, position) not in (("Load", 1), ("Store", 0)):
                escaped.add(variable)
    return {pointer: found for pointer, found in pointers.items() if found[0] not in escaped}


class Promoter:
    def __init__(self, module, function, pointers):
        self.module = module
        self.function = function
        self.pointers = pointers
        self.predecessors = function.predecessors()
        self.current = {}  # by block and variable
        self.replaced = {}
        self.incomplete = []
        self.phis = {block: [] for block in function.blocks}

    def read(self, block, variable):
        if (block, variable) not in self.current:
            self.current[block, variable] = self.value_on_entry(block, variable)
        return self.current[block, variable]

    def value_on_entry(self, block, variable):
        predecessors = self.predecessors[block.label]
        type_ = self.module.pointee(variable)
        if not predecessors:
            return self.module.declare("Undef", type_)
        if len(predecessors) == 1 and not block.is_loop:
            return self.read(predecessors[0], variable)
        phi = self.module.make("Phi", type_)
        self.phis[block].append(phi)
        self.incomplete.append((phi, block, variable))
        return phi.id

    def rewrite(self, block, instruction):
        """What takes the place of an instruction."""
        pointer = {"Load": 1, "Store": 0, "AccessChain": 1}.get(instruction.op)
        if pointer is None or instruction.args[pointer] not in self.pointers:
            return [instruction]
        variable, path = self.pointers[instruction.args[pointer]]
        if instruction.op == "Load" and path:
            args = [instruction.args[0], self.read(block, variable), *path]
            return [Instruction("CompositeExtract", args, instruction.id)]
        if instruction.op == "Load":
            self.replaced[instruction.id] = self.read(block, variable)
        elif instruction.op == "Store" and path:
            old = self.read(block, variable)
            type_ = self.module.pointee(variable)
            insert = self.module.make("CompositeInsert", type_, instruction.args[1], old, *path)
            self.current[block, variable] = insert.id
            return [insert]
        elif instruction.op == "Store":
            self.current[block, variable] = instruction.args[1]
        return []

    def resolve(self, value):
        while value in self.replaced:
            value = self.replaced[value]
        return value

    def run(self):
        for block in self.function.blocks:
            block.body = [new for old in block.body for new in self.rewrite(block, old)]
        while self.incomplete:
            phi, block, variable = self.incomplete.pop()
            for predecessor in self.predecessors[block.label]:
                phi.args += [self.read(predecessor, variable), predecessor.label]
        for block, phis in self.phis.items():
            block.body[:0] = phis
        for instruction in self.function.instructions():
            instruction.args = [self.resolve(arg) for arg in instruction.args]
        self.function.variables = [v for v in self.function.variables if v.id not in self.pointers]
        self.module.forget({*self.pointers, *self.replaced})


def promote_variables(module, function, rng):
    share = rng.choice([0.3, 0.7, 1])
    chosen = [v for v in function.variables if len(v.args) == 2 and rng.random() < share]
    Promoter(module, function, find_accesses(module, function, chosen)).run()
