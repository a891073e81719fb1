"""Reads a module's interfaces and checks that stages match, sharing no code with spvkit."""

from collections import defaultdict, namedtuple

from harness.words import instructions, unpack

VERTEX, CONTROL, EVALUATION, GEOMETRY, FRAGMENT, TASK, MESH = 0, 1, 2, 3, 4, 5364, 5365
ORDER = [VERTEX, CONTROL, EVALUATION, GEOMETRY, TASK, MESH, FRAGMENT]
INPUT, OUTPUT = 1, 3
BUILT_IN, LOCATION, COMPONENT = 11, 30, 31
FLAGS = {13: "noperspective", 14: "flat", 15: "patch", 16: "centroid", 17: "sample"}
FLAGS |= {
    0: "relaxed",
    18: "invariant",
    5250: "passthrough",
    5271: "perprimitive",
    5285: "pervertex",
}
INTERPOLATION = {"noperspective", "flat", "centroid", "sample", "pervertex"}
OP_ENTRY_POINT, OP_INT, OP_FLOAT, OP_VECTOR, OP_MATRIX, OP_ARRAY = 15, 21, 22, 23, 24, 28
OP_STRUCT, OP_CONSTANT, OP_SPEC_CONSTANT, OP_VARIABLE = 30, 43, 50, 59
OP_DECORATE, OP_MEMBER_DECORATE = 71, 72
TYPE_OPCODES = range(19, 33)  # OpTypeVoid to OpTypePointer

# One 32-bit word of a location. `lanes` is the length of the vector that it is in.
Word = namedtuple("Word", "location component scalar lanes flags")


class Stage:
    """An entry point, with the words and built-ins of its inputs and outputs."""

    def __init__(self, module, model, variables):
        self.module, self.model = module, model
        self.words = {INPUT: [], OUTPUT: []}
        self.built_ins = {INPUT: set(), OUTPUT: set()}
        for variable in dict.fromkeys(variables):
            pointer, storage = module.variables.get(variable, (None, None))
            if storage in self.words:
                self._add_variable(storage, variable, module.types[pointer][2])
        self.inputs, self.outputs = self.words[INPUT], self.words[OUTPUT]
        self.outputs += [word for word in self.inputs if "passthrough" in word.flags]

    def _add_variable(self, storage, variable, type_id):
        types, decorations = self.module.types, self.module.decorations
        element = type_id
        while types[element][0] == OP_ARRAY:
            element = types[element][1]
        flags = {FLAGS.get(kind) for kind in (*decorations[variable], *decorations[element, 0])}
        arrayed = {
            INPUT: self.model in (CONTROL, EVALUATION, GEOMETRY) or "pervertex" in flags,
            OUTPUT: self.model in (CONTROL, MESH),
        }[storage]
        if arrayed and "patch" not in flags and types[type_id][0] == OP_ARRAY:
            type_id = types[type_id][1]
        self._place(storage, type_id, decorations[variable], None, frozenset())

    def _place(self, storage, type_id, decorations, location, flags):
        """Returns the next location."""
        if BUILT_IN in decorations:
            self.built_ins[storage].add(decorations[BUILT_IN])
            return location
        flags |= {FLAGS[kind] for kind in decorations if kind in FLAGS}
        location, component = decorations.get(LOCATION, location), decorations.get(COMPONENT, 0)
        opcode, *operands = self.module.types[type_id]
        if opcode == OP_STRUCT:
            for index, member in enumerate(operands):
                inner = self.module.decorations[type_id, index]
                location = self._place(storage, member, inner, location, flags)
            return location
        if opcode in (OP_ARRAY, OP_MATRIX):
            for _ in range(self.module.values[operands[1]] if opcode == OP_ARRAY else operands[1]):
                location = self._place(
                    storage, operands[0], {COMPONENT: component}, location, flags
                )
            return location
        element, lanes = operands if opcode == OP_VECTOR else (type_id, 1)
        scalar = self.module.types[element]
        end = component + lanes * (2 if scalar[1] == 64 else 1)
        for word in range(component, end):
            self.words[storage].append(Word(location + word // 4, word % 4, scalar, lanes, flags))
        return location + (end + 3) // 4


class Module:
    def __init__(self, data):
        self.types, self.values, self.variables = {}, {}, {}
        self.decorations = defaultdict(dict)
        words, self.entry_points = unpack(data), []
        for start, opcode, count in instructions(words):
            operands = tuple(words[start + 1 : start + count])
            if opcode == OP_ENTRY_POINT and operands[0] in ORDER:
                name_end = next(i for i in range(2, len(operands)) if operands[i] >> 24 == 0)
                self.entry_points.append((operands[0], operands[name_end + 1 :]))
            else:
                self._note(opcode, operands)

    def stages(self):
        return [Stage(self, *entry_point) for entry_point in self.entry_points]

    def _note(self, opcode, operands):
        if opcode in TYPE_OPCODES:
            self.types[operands[0]] = (opcode, *operands[1:])
        elif opcode in (OP_CONSTANT, OP_SPEC_CONSTANT):
            self.values[operands[1]] = operands[2]
        elif opcode == OP_VARIABLE:
            self.variables[operands[1]] = (operands[0], operands[2])
        elif opcode == OP_DECORATE:
            self.decorations[operands[0]][operands[1]] = operands[-1]
        elif opcode == OP_MEMBER_DECORATE:
            self.decorations[operands[:2]][operands[2]] = operands[-1]


def read_stages(paths):
    """The stages in the order that they run."""
    stages = [stage for path in paths for stage in Module(path.read_bytes()).stages()]
    return sorted(stages, key=lambda stage: ORDER.index(stage.model))


def locations(words):
    return sorted({word.location for word in words})


def has_components(paths):
    """Whether any variable or member starts in the middle of a location."""
    modules = [Module(path.read_bytes()) for path in paths]
    return any(found.get(COMPONENT) for module in modules for found in module.decorations.values())


def _by_place(words):
    return {(word.location, word.component, "patch" in word.flags): word for word in words}


def mismatches(stages, same_vectors=False):
    """What breaks Vulkan's rules. With `same_vectors`, also what would need maintenance4."""
    faults = []
    for producer, consumer in zip(stages, stages[1:]):
        outputs, inputs = _by_place(producer.outputs), _by_place(consumer.inputs)
        if len(outputs) != len(producer.outputs) or len(inputs) != len(consumer.inputs):
            faults.append("variables overlap")
        for place, word in inputs.items():
            output = outputs.get(place)
            if not output or output.scalar[:2] != word.scalar[:2]:
                faults.append(f"{word} meets {output}")
            elif "perprimitive" in output.flags ^ word.flags:
                faults.append(f"{word} has not the rate of {output}")
            elif same_vectors and (output.scalar, output.lanes) != (word.scalar, word.lanes):
                faults.append(f"{word} has not the type of {output}")
        for location in locations(consumer.inputs) if consumer.model == FRAGMENT else ():
            sharing = [word for word in consumer.inputs if word.location == location]
            if len({(word.flags & INTERPOLATION, word.scalar[:2]) for word in sharing}) > 1:
                faults.append(f"location {location} mixes types or interpolation")
    return faults
