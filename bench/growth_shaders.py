"""Builds shaders as SPIR-V assembly, for growth_axes.py.

They look like a front end's unoptimized output: values live in variables. Each computes from a
buffer into that buffer, so that nothing folds away.
"""

from collections.abc import Iterator
from contextlib import contextmanager

PRELUDE = """\
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%void_function = OpTypeFunction %void
%local = OpTypePointer Function %uint
%uint_function = OpTypeFunction %uint %local
%words = OpTypeRuntimeArray %uint
%Buffer = OpTypeStruct %words
%buffer_pointer = OpTypePointer StorageBuffer %Buffer
%word_pointer = OpTypePointer StorageBuffer %uint
%buffer = OpVariable %buffer_pointer StorageBuffer
"""
DECORATIONS = """\
OpDecorate %words ArrayStride 4
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
"""
MODES = {"GLCompute": "LocalSize 1 1 1", "Vertex": "", "Fragment": "OriginUpperLeft"}
OPERATORS = ["OpIAdd", "OpBitwiseXor", "OpIMul", "OpISub", "OpBitwiseXor"]

# Every entry point's name holds this, so that a twin to link with is one replacement away.
ENTRY_PREFIX = "entry_a"


class Shader:
    def __init__(self, model: str) -> None:
        self.model = model
        self.capabilities = ["Shader"]
        self.interface = ["%buffer"]  # of every entry point
        self.own_interface: dict[str, list[str]] = {}
        self.decorations: list[str] = []
        self.imports: list[str] = []
        self.entries: list[str] = []
        self.strings: list[str] = []
        self.names: list[str] = []
        self.globals: list[str] = []
        self.functions: list[str] = []
        self.variables: list[str] = []
        self.code: list[str] = []
        self.constants: set[int] = set()
        self.types: dict[str, str] = {}
        self.bindings = 1
        self.last_id = 0
        self.steps = 0
        self.total = ""  # the variable that the current function accumulates in

        self.varying = ""  # what a vertex shader hands to its fragment shader
        if model != "GLCompute":
            storage = "Output" if model == "Vertex" else "Input"
            self.varying = self.shared_variable("%uint", storage)
            self.decorations.append(f"OpDecorate {self.varying} Location 0")
            self.decorations.append(f"OpDecorate {self.varying} Flat")

    def entry_point(self, index: int, entry: str) -> str:
        variables = " ".join(self.interface + self.own_interface.get(entry, []))
        return f'OpEntryPoint {self.model} {entry} "{ENTRY_PREFIX}{index}" {variables}'

    def text(self) -> str:
        mode = MODES[self.model]
        return "\n".join(
            [
                *(f"OpCapability {capability}" for capability in self.capabilities),
                *self.imports,
                "OpMemoryModel Logical GLSL450",
                *(self.entry_point(index, entry) for index, entry in enumerate(self.entries)),
                *(f"OpExecutionMode {entry} {mode}" for entry in self.entries if mode),
                *self.strings,
                *self.names,
                DECORATIONS,
                *self.decorations,
                PRELUDE,
                *self.globals,
                *self.functions,
                "",
            ]
        )

    def new_id(self) -> str:
        self.last_id += 1
        return f"%v{self.last_id}"

    def define(self, section: list[str], instruction: str) -> str:
        result = self.new_id()
        section.append(f"{result} = {instruction}")
        return result

    def value(self, instruction: str) -> str:
        return self.define(self.code, instruction)

    def constant(self, number: int) -> str:
        if number not in self.constants:
            self.constants.add(number)
            self.globals.append(f"%c{number} = OpConstant %uint {number}")
        return f"%c{number}"

    def type(self, declaration: str) -> str:
        if declaration not in self.types:
            self.types[declaration] = self.define(self.globals, f"OpType{declaration}")
        return self.types[declaration]

    def shared_variable(self, pointee: str, storage: str, entry: str = "") -> str:
        """A global that one entry point lists, or else all."""
        pointer = self.type(f"Pointer {storage} {pointee}")
        variable = self.define(self.globals, f"OpVariable {pointer} {storage}")
        (self.own_interface.setdefault(entry, []) if entry else self.interface).append(variable)
        return variable

    def resource(self, pointee: str, storage: str, entry: str = "") -> str:
        variable = self.shared_variable(pointee, storage, entry)
        self.decorations.append(f"OpDecorate {variable} DescriptorSet 0")
        self.decorations.append(f"OpDecorate {variable} Binding {self.bindings}")
        self.bindings += 1
        return variable

    def local_array(self, length: int) -> str:
        array = self.type(f"Array %uint {self.constant(length)}")
        return self.variable(self.type(f"Pointer Function {array}"))

    def element(self, array: str, index: str) -> str:
        return self.value(f"OpAccessChain %local {array} {index}")

    def variable(self, pointer_type: str = "%local") -> str:
        return self.define(self.variables, f"OpVariable {pointer_type} Function")

    def load(self, pointer: str) -> str:
        return self.value(f"OpLoad %uint {pointer}")

    def store(self, pointer: str, value: str) -> None:
        self.code.append(f"OpStore {pointer} {value}")

    def word(self, index: int) -> str:
        indices = f"{self.constant(0)} {self.constant(index % 1024)}"
        return self.value(f"OpAccessChain %word_pointer %buffer {indices}")

    def label(self, block: str) -> None:
        self.code.append(f"{block} = OpLabel")

    def branch(self, block: str) -> None:
        self.code.append(f"OpBranch {block}")

    def mix(self, operand: str, variable: str = "") -> None:
        """variable = variable OP operand, on the total by default."""
        variable = variable or self.total
        self.steps += 1
        operator = OPERATORS[self.steps % len(OPERATORS)]
        self.store(variable, self.value(f"{operator} %uint {self.load(variable)} {operand}"))

    def work(self, statements: int = 1, variable: str = "") -> None:
        for _ in range(statements):
            self.mix(self.load(self.word(self.steps)), variable)

    def begin_if(self) -> str:
        """Opens a branch on the total, and returns the block for `end_if`."""
        body, merge = self.new_id(), self.new_id()
        bound = self.load(self.word(self.steps))
        condition = self.value(f"OpULessThan %bool {self.load(self.total)} {bound}")
        self.code.append(f"OpSelectionMerge {merge} None")
        self.code.append(f"OpBranchConditional {condition} {body} {merge}")
        self.label(body)
        return merge

    def end_if(self, merge: str) -> None:
        self.branch(merge)
        self.label(merge)

    def begin_switch(self, count: int) -> tuple[list[str], str]:
        """Switches on the total, and returns the cases' blocks and the merge block."""
        merge, blocks = self.new_id(), [self.new_id() for _ in range(count)]
        selector = self.load(self.total)
        targets = " ".join(f"{index} {block}" for index, block in enumerate(blocks))
        self.code += [f"OpSelectionMerge {merge} None", f"OpSwitch {selector} {merge} {targets}"]
        return blocks, merge

    @contextmanager
    def loop(self, trips: int = 0, control: str = "None") -> Iterator[tuple[str, str, str]]:
        """Yields the counter, the continue target and the merge block. The buffer says how often
        it runs, unless `trips` does."""
        counter = self.variable()
        header, test, body, step, merge = (self.new_id() for _ in range(5))
        self.store(counter, self.constant(0))
        self.branch(header)
        self.label(header)
        self.code.append(f"OpLoopMerge {merge} {step} {control}")
        self.branch(test)
        self.label(test)
        bound = self.constant(trips) if trips else self.load(self.word(self.steps))
        more = self.value(f"OpULessThan %bool {self.load(counter)} {bound}")
        self.code.append(f"OpBranchConditional {more} {body} {merge}")
        self.label(body)
        yield counter, step, merge
        self.branch(step)
        self.label(step)
        self.store(counter, self.value(f"OpIAdd %uint {self.load(counter)} {self.constant(1)}"))
        self.branch(header)
        self.label(merge)

    def end_function(self, name: str, header: list[str]) -> str:
        self.functions += [f"{name} = {header[0]}", *header[1:], f"{self.new_id()} = OpLabel"]
        self.functions += [*self.variables, *self.code, "OpFunctionEnd"]
        self.variables, self.code = [], []
        return name

    def begin_entry(self) -> str:
        self.entries.append(self.new_id())
        self.total = self.variable()
        self.store(self.total, self.load(self.word(0)))
        if self.model == "Fragment":
            self.mix(self.load(self.varying))
        return self.entries[-1]

    def end_entry(self) -> None:
        self.store(self.word(0), self.load(self.total))
        if self.model == "Vertex":
            self.store(self.varying, self.load(self.total))
        self.code.append("OpReturn")
        self.end_function(self.entries[-1], ["OpFunction %void None %void_function"])

    def begin_helper(self) -> None:
        """Starts a function of one variable, which is its total."""
        self.total = self.new_id()

    def give_total(self) -> None:
        self.code.append(f"OpReturnValue {self.load(self.total)}")

    def end_helper(self, control: str = "None") -> str:
        self.give_total()
        header = [
            f"OpFunction %uint {control} %uint_function",
            f"{self.total} = OpFunctionParameter %local",
        ]
        return self.end_function(self.new_id(), header)

    def helper(self, early_returns: int = 2) -> str:
        self.begin_helper()
        for _ in range(early_returns):
            merge = self.begin_if()
            self.work()
            self.give_total()
            self.label(merge)
            self.work()
        return self.end_helper()

    def call(self, function: str) -> None:
        argument = self.variable()
        self.store(argument, self.load(self.total))
        self.mix(self.value(f"OpFunctionCall %uint {function} {argument}"))
