"""Compute shaders that grow along one axis each, as SPIR-V assembly.

They look like a front end's unoptimized output: values live in variables. Each takes a count of
its unit, and computes from a buffer into that buffer, so that nothing folds away.
"""

from typing import Callable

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
OPERATORS = ["OpIAdd", "OpBitwiseXor", "OpIMul", "OpISub", "OpBitwiseXor"]

# Every entry point's name holds this, so that a twin to link with is one replacement away.
ENTRY_PREFIX = "entry_a"


class Shader:
    def __init__(self) -> None:
        self.imports: list[str] = []
        self.entries: list[str] = []
        self.strings: list[str] = []
        self.names: list[str] = []
        self.globals: list[str] = []
        self.functions: list[str] = []
        self.variables: list[str] = []
        self.code: list[str] = []
        self.constants: set[int] = set()
        self.last_id = 0
        self.steps = 0
        self.total = ""  # the variable that the current function accumulates in

    def text(self) -> str:
        return "\n".join(
            [
                "OpCapability Shader",
                *self.imports,
                "OpMemoryModel Logical GLSL450",
                *(
                    f'OpEntryPoint GLCompute {e} "{ENTRY_PREFIX}{e[1:]}" %buffer'
                    for e in self.entries
                ),
                *(f"OpExecutionMode {entry} LocalSize 1 1 1" for entry in self.entries),
                *self.strings,
                *self.names,
                DECORATIONS,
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

    def end_function(self, name: str, header: list[str]) -> str:
        self.functions += [f"{name} = {header[0]}", *header[1:], f"{self.new_id()} = OpLabel"]
        self.functions += [*self.variables, *self.code, "OpFunctionEnd"]
        self.variables, self.code = [], []
        return name

    def begin_entry(self) -> str:
        self.entries.append(self.new_id())
        self.total = self.variable()
        self.store(self.total, self.load(self.word(0)))
        return self.entries[-1]

    def end_entry(self) -> None:
        self.store(self.word(0), self.load(self.total))
        self.code.append("OpReturn")
        self.end_function(self.entries[-1], ["OpFunction %void None %void_function"])

    def helper(self) -> str:
        """A function of one variable, with two early returns."""
        self.total = self.new_id()
        for _ in range(2):
            merge = self.begin_if()
            self.work()
            self.code.append(f"OpReturnValue {self.load(self.total)}")
            self.label(merge)
            self.work()
        self.code.append(f"OpReturnValue {self.load(self.total)}")
        header = [
            "OpFunction %uint None %uint_function",
            f"{self.total} = OpFunctionParameter %local",
        ]
        return self.end_function(self.new_id(), header)

    def call(self, function: str) -> None:
        argument = self.variable()
        self.store(argument, self.load(self.total))
        self.mix(self.value(f"OpFunctionCall %uint {function} {argument}"))


def straight(shader: Shader, count: int) -> None:
    shader.begin_entry()
    for index in range(count):
        shader.work(4)
        shader.store(shader.word(index * 7), shader.load(shader.total))
    shader.end_entry()


def branches(shader: Shader, count: int) -> None:
    """Each branch has a variable of its own, and half of those are read again at the very end."""
    shader.begin_entry()
    variables = [shader.variable() for _ in range(count)]
    for variable in variables:
        shader.store(variable, shader.load(shader.total))
        merge = shader.begin_if()
        shader.work(1, variable)
        shader.store(shader.word(shader.steps * 7), shader.load(variable))
        shader.end_if(merge)
        shader.mix(shader.load(variable))
    for variable in variables[::2]:
        shader.mix(shader.load(variable))
    shader.end_entry()


def calls(shader: Shader, count: int) -> None:
    helpers = [shader.helper() for _ in range(count)]
    shader.begin_entry()
    for helper in helpers:
        shader.call(helper)
    shader.end_entry()


def cases(shader: Shader, count: int) -> None:
    """One switch. Its cases are long enough for 10 MB to fit in SPIR-V's limit of 16,383."""
    shader.begin_entry()
    merge, blocks = shader.new_id(), [shader.new_id() for _ in range(count)]
    selector = shader.load(shader.total)
    targets = " ".join(f"{index} {block}" for index, block in enumerate(blocks))
    shader.code += [f"OpSelectionMerge {merge} None", f"OpSwitch {selector} {merge} {targets}"]
    for block in blocks:
        shader.label(block)
        shader.work(8)
        shader.branch(merge)
    shader.label(merge)
    shader.end_entry()


def loops(shader: Shader, count: int) -> None:
    shader.begin_entry()
    for index in range(count):
        counter = shader.variable()
        header, test, body, step, merge = (shader.new_id() for _ in range(5))
        shader.store(counter, shader.constant(0))
        shader.branch(header)
        shader.label(header)
        shader.code.append(f"OpLoopMerge {merge} {step} None")
        shader.branch(test)
        shader.label(test)
        bound = shader.load(shader.word(index))
        more = shader.value(f"OpULessThan %bool {shader.load(counter)} {bound}")
        shader.code.append(f"OpBranchConditional {more} {body} {merge}")
        shader.label(body)
        shader.work()
        shader.mix(shader.load(counter))
        shader.branch(step)
        shader.label(step)
        following = shader.value(f"OpIAdd %uint {shader.load(counter)} {shader.constant(1)}")
        shader.store(counter, following)
        shader.branch(header)
        shader.label(merge)
    shader.end_entry()


def structs(shader: Shader, count: int) -> None:
    """A chain of copies of a struct, with one member changed in each."""
    array = shader.define(shader.globals, f"OpTypeArray %uint {shader.constant(4)}")
    struct = shader.define(shader.globals, f"OpTypeStruct %uint %uint %uint %uint {array}")
    pointer = shader.define(shader.globals, f"OpTypePointer Function {struct}")
    shader.begin_entry()
    previous = shader.variable(pointer)
    shader.store(previous, shader.define(shader.globals, f"OpConstantNull {struct}"))
    for index in range(count):
        copy = shader.variable(pointer)
        shader.store(copy, shader.value(f"OpLoad {struct} {previous}"))
        path = [index % 4] if index % 8 < 4 else [4, index % 4]
        indices = " ".join(map(shader.constant, path))
        member = shader.value(f"OpAccessChain %local {copy} {indices}")
        shader.work(1, member)
        shader.mix(shader.load(member))
        previous = copy
    shader.end_entry()


def nesting(shader: Shader, count: int) -> None:
    """Each level is long enough for 10 MB to fit in SPIR-V's limit of 1,023 levels."""
    shader.begin_entry()
    merges = []
    for _ in range(count):
        merges.append(shader.begin_if())
        shader.work(60)
    for merge in reversed(merges):
        shader.end_if(merge)
        shader.work(60)
    shader.end_entry()


def constants(shader: Shader, count: int) -> None:
    vector = shader.define(shader.globals, "OpTypeVector %uint 4")
    shader.begin_entry()
    for index in range(count):
        parts = " ".join(shader.constant(4 * index + part + 2000) for part in range(4))
        constant = shader.define(shader.globals, f"OpConstantComposite {vector} {parts}")
        lane = shader.value(f"OpBitwiseAnd %uint {shader.load(shader.total)} {shader.constant(3)}")
        shader.mix(shader.value(f"OpVectorExtractDynamic %uint {constant} {lane}"))
    shader.end_entry()


def entries(shader: Shader, count: int) -> None:
    helper = shader.helper()
    for _ in range(count):
        shader.begin_entry()
        shader.work(8)
        shader.call(helper)
        shader.end_entry()


def debug(shader: Shader, count: int) -> None:
    """NonSemantic.Shader.DebugInfo.100, with a scope, a variable and a line for each statement."""
    shader.imports.append('%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"')

    def info(section: list[str], name: str, *operands: object) -> str:
        words = [shader.constant(o) if isinstance(o, int) else str(o) for o in operands]
        return shader.define(section, f"OpExtInst %void %debug Debug{name} {' '.join(words)}")

    def string(text: str) -> str:
        return shader.define(shader.strings, f'OpString "{text}"')

    main = string("main")
    source = info(shader.globals, "Source", string("growth.comp"))
    unit = info(shader.globals, "CompilationUnit", 1, 4, source, 2)
    uint = info(shader.globals, "TypeBasic", string("uint"), 32, 6, 0)
    kind = info(shader.globals, "TypeFunction", 3, "%void")
    function = info(shader.globals, "Function", main, kind, source, 1, 0, unit, main, 3, 1)
    expression = info(shader.globals, "Expression")
    info(shader.code, "FunctionDefinition", function, shader.begin_entry())
    for line in range(2, count + 2):
        variable, name = shader.variable(), f"local{line}"
        shader.names.append(f'OpName {variable} "{name}"')
        scope = info(shader.globals, "LexicalBlock", source, line, 0, function)
        local = info(shader.globals, "LocalVariable", string(name), uint, source, line, 0, scope, 4)
        info(shader.code, "Scope", scope)
        info(shader.code, "Line", source, line, line, 0, 0)
        info(shader.code, "Declare", local, variable, expression)
        shader.store(variable, shader.load(shader.total))
        shader.work(1, variable)
        shader.mix(shader.load(variable))
    shader.end_entry()


AXES: dict[str, Callable[[Shader, int], None]] = {
    axis.__name__: axis
    for axis in (
        straight,
        branches,
        calls,
        cases,
        loops,
        structs,
        nesting,
        constants,
        entries,
        debug,
    )
}


def generate(axis: str, count: int) -> str:
    shader = Shader()
    AXES[axis](shader, count)
    return shader.text()
