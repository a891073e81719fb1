"""The contents of blocks in random graphs, and the module around them, as SPIR-V assembly.

Values pass between blocks through variables alone, so any graph is valid; reshaping makes phis of
them. Each block adds its number to a hash, which thus records the path taken."""

from kinds import LANES, PROGRAMS
from resources import CHANGING

VARIABLES = 3
WORDS = 8  # that an invocation has in each array; a pointer variable points at one of the first 4
NUMBERS = 40
CONSTANTS = "\n".join(f"%n{n} = OpConstant %uint {n}" for n in range(NUMBERS))

TYPES = f"""
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%uvec3 = OpTypeVector %uint 3
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
{CONSTANTS}
%minus_one = OpConstant %uint 4294967295
%golden = OpConstant %uint 2654435769
%slots = OpConstant %uint {LANES * PROGRAMS}
%Row = OpTypeArray %uint %n{WORDS}
%local = OpTypePointer Function %uint
%input = OpTypePointer Input %uvec3
%invocation = OpVariable %input Input
%workgroup = OpVariable %input Input"""
BUILT_INS = """
OpDecorate %invocation BuiltIn GlobalInvocationId
OpDecorate %workgroup BuiltIn WorkgroupId"""

SHADER_DECORATIONS = f"""
OpDecorate %Row ArrayStride 4
OpDecorate %Rows ArrayStride {4 * WORDS}
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0"""
SHADER_TYPES = """
%Rows = OpTypeArray %Row %slots
%Data = OpTypeStruct %Rows
%to_data = OpTypePointer StorageBuffer %Data
%global = OpTypePointer StorageBuffer %uint
%data = OpVariable %to_data StorageBuffer
%Main = OpTypeFunction %void
%Program = OpTypeFunction %uint %uint"""

POINTER_DECORATIONS = f"""
OpDecorate %global ArrayStride 4
OpDecorate %x Aliased
OpDecorate %y Aliased
OpDecorate %watched Volatile
OpDecorate %ticker DescriptorSet 0
OpDecorate %ticker Binding {CHANGING}"""
POINTER_TYPES = """
%ticker = OpVariable %to_data StorageBuffer
%holder = OpTypePointer Function %global
%Mix = OpTypeFunction %global %global %global
%Watch = OpTypeFunction %uint %global"""
MIX = """
%mix = OpFunction %global None %Mix
%x = OpFunctionParameter %global
%y = OpFunctionParameter %global
%mix_entry = OpLabel
%old = OpLoad %uint %x
%raised = OpIAdd %uint %old %n7
OpStore %y %raised
%new = OpLoad %uint %x
%same = OpIEqual %bool %old %new
%chosen = OpSelect %global %same %x %y
OpReturnValue %chosen
OpFunctionEnd"""
WATCH = """
%watch = OpFunction %uint None %Watch
%watched = OpFunctionParameter %global
%watch_entry = OpLabel
%before = OpLoad %uint %watched
%after = OpLoad %uint %watched
%both = OpIMul %uint %before %after
OpReturnValue %both
OpFunctionEnd"""

KERNEL_DECORATIONS = """
OpDecorate %copy FuncParamAttr ByVal"""
KERNEL_TYPES = """
%Box = OpTypeStruct %Row
%to_box = OpTypePointer Function %Box
%global = OpTypePointer CrossWorkgroup %uint
%holder = OpTypePointer Function %global
%Mix = OpTypeFunction %global %global %global
%Spoil = OpTypeFunction %uint %to_box
%Main = OpTypeFunction %void %global
%Program = OpTypeFunction %uint %uint %global"""
SPOIL = """
%spoil = OpFunction %uint None %Spoil
%copy = OpFunctionParameter %to_box
%spoil_entry = OpLabel
%member = OpInBoundsAccessChain %local %copy %n0 %n1
%was = OpLoad %uint %member
OpStore %member %n39
OpReturnValue %was
OpFunctionEnd"""


class Blocks:
    """Emits instructions into the current block of one program."""

    def __init__(self, rng, traits, number):
        self.rng, self.traits, self.prefix = rng, traits, f"%p{number}_"
        self.lines, self.variables, self.count = [], [], 0
        self.constant_share = rng.choice([0.1, 0.3, 0.6])
        self.converged = "reconvergence" in traits
        self.slot, self.out = self.new_id(), self.new_id()
        self.hash = self.variable()
        self.values = [self.variable() for _ in range(VARIABLES)]
        self.makers = [self.arithmetic] * 3 + [self.copy_value, self.access_word]
        self.holders, self.box = [], None
        if traits.kind != "structured":
            self.holders = [self.variable("%holder") for _ in range(2)]
            self.makers += [self.move_pointer, self.access_through_pointer] * 2
        if traits.kind == "variable-pointers":
            self.makers.append(self.watch)
        if traits.is_kernel and rng.random() < 0.5:
            self.box = self.variable("%to_box")
            self.makers += [self.access_neighbour] * 2 + [self.spoil] * rng.randrange(2)

    def pick(self, *choices):
        return choices[int(self.rng.random() * len(choices))]

    def chance(self, probability):
        return self.rng.random() < probability

    def number(self, limit=NUMBERS):
        return f"%n{self.rng.randrange(limit)}"

    def new_id(self):
        self.count += 1
        return f"{self.prefix}{self.count}"

    def variable(self, type_="%local"):
        id_ = self.new_id()
        self.variables.append(f"{id_} = OpVariable {type_} Function")
        return id_

    def emit(self, op, *args):
        self.lines.append(f"Op{op} {' '.join(args)}")

    def make(self, op, type_, *args):
        id_ = self.new_id()
        self.lines.append(f"{id_} = Op{op} {type_} {' '.join(args)}")
        return id_

    def label(self, id_):
        self.lines.append(f"{id_} = OpLabel")

    def load(self, pointer):
        return self.make("Load", "%uint", pointer)

    def value(self):
        return self.number() if self.chance(0.2) else self.load(self.pick(self.hash, *self.values))

    def masked(self, mask):
        """A number that has no bits but those of `mask`; often a constant."""
        if self.chance(self.constant_share):
            return self.number(mask + 1)
        return self.make("BitwiseAnd", "%uint", self.value(), f"%n{mask}")

    def condition(self):
        if self.chance(self.constant_share / 2):
            return self.pick("%true", "%false")
        test = self.pick("IEqual", "INotEqual", "ULessThan")
        return self.make(test, "%bool", self.masked(3), self.number(3))

    def observe(self, value):
        scaled = self.make("IMul", "%uint", self.load(self.hash), "%n31")
        self.emit("Store", self.hash, self.make("IAdd", "%uint", scaled, value))

    def count_up(self, counter):
        """Adds one to a variable, and returns the new value."""
        value = self.make("IAdd", "%uint", self.load(counter), "%n1")
        self.emit("Store", counter, value)
        return value

    def word(self, index):
        if self.traits.is_kernel:
            return self.make("InBoundsPtrAccessChain", "%global", self.out, index)
        return self.make("AccessChain", "%global", "%data", "%n0", self.slot, index)

    def box_word(self, index):
        return self.make("InBoundsAccessChain", "%local", self.box, "%n0", f"%n{index}")

    def arithmetic(self):
        op = self.pick("IAdd", "ISub", "IMul", "BitwiseXor")
        result = self.make(op, "%uint", self.value(), self.value())
        self.emit("Store", self.pick(*self.values), result)

    def copy_value(self):
        a, b = self.rng.sample(self.values, 2)
        first, second = self.load(a), self.value()
        self.emit("Store", a, second)
        self.emit("Store", b, first)

    def access(self, pointer):
        if self.chance(0.5):
            self.emit("Store", pointer, self.value())
        else:
            self.observe(self.load(pointer))

    def access_word(self):
        self.access(self.word(self.number(WORDS - 1)))

    def pointer(self):
        if self.chance(0.3):
            return self.word(self.masked(3))
        return self.make("Load", "%global", self.pick(*self.holders))

    def move_pointer(self):
        a, b = self.pointer(), self.pointer()
        if self.chance(0.4):
            a = self.make("Select", "%global", self.condition(), a, b)
        elif self.chance(0.4):
            a = self.make("FunctionCall", "%global", "%mix", a, b)
        self.emit("Store", self.pick(*self.holders), a)

    def access_through_pointer(self):
        pointer = self.pointer()
        if self.chance(0.4):
            pointer = self.make("PtrAccessChain", "%global", pointer, self.masked(3))
        self.access(pointer)

    def watch(self):
        pointer = self.make("AccessChain", "%global", "%ticker", "%n0", "%n0", "%n1")
        self.observe(self.make("FunctionCall", "%uint", "%watch", pointer))

    def access_neighbour(self):
        """Steps from one element of a local array to another."""
        pointer = self.box_word(self.rng.randint(1, 2))
        if self.chance(0.7):
            op = self.pick("PtrAccessChain", "InBoundsPtrAccessChain")
            pointer = self.make(op, "%local", pointer, self.pick("%minus_one", self.masked(1)))
        self.access(pointer)

    def spoil(self):
        self.observe(self.make("FunctionCall", "%uint", "%spoil", self.box))
        self.observe(self.load(self.box_word(1)))

    def fill(self):
        """A few blocks stay empty."""
        if self.chance(0.75):
            self.observe(self.number())
            for _ in range(self.pick(0, 1, 1, 2)):
                self.pick(*self.makers)()
            if self.converged and self.chance(0.4):
                self.observe(
                    self.make("GroupNonUniformIAdd", "%uint", "%n3", "Reduce", self.value())
                )

    def start(self):
        self.label(self.new_id())
        salt = self.make("IAdd", "%uint", self.load(self.word("%n0")), self.slot)
        noise = self.make("IMul", "%uint", salt, "%golden")
        self.emit("Store", self.hash, salt)
        for variable in self.values:
            first = self.make("ShiftRightLogical", "%uint", noise, self.number(24))
            self.emit("Store", variable, self.number() if self.chance(0.3) else first)
        for holder in self.holders:
            self.emit("Store", holder, self.word(self.number(4)))
        for index in range(4 if self.box else 0):
            self.emit("Store", self.box_word(index), self.value())

    def finish(self):
        for variable in self.values:
            if self.chance(0.6):
                self.observe(self.load(variable))
        self.emit("ReturnValue", self.load(self.hash))

    def function(self):
        header = [
            f"{self.prefix} = OpFunction %uint None %Program",
            f"{self.slot} = OpFunctionParameter %uint",
            *[f"{self.out} = OpFunctionParameter %global"] * self.traits.is_kernel,
        ]
        return "\n".join(
            [*header, self.lines[0], *self.variables, *self.lines[1:], "OpFunctionEnd"]
        )


def entry_point(traits, numbers):
    """Calls the program of the workgroup, and stores its hash in the invocation's last word."""
    lines = ["%main = OpFunction %void None %Main"]
    lines += ["%out = OpFunctionParameter %global"] * traits.is_kernel
    lines += [
        "%entry = OpLabel",
        "%id = OpLoad %uvec3 %invocation",
        "%slot = OpCompositeExtract %uint %id 0",
        "%group = OpLoad %uvec3 %workgroup",
        "%program = OpCompositeExtract %uint %group 0",
    ]
    if traits.is_kernel:
        lines.append(f"%start = OpIMul %uint %slot %n{WORDS}")
        lines.append("%row = OpInBoundsPtrAccessChain %global %out %start")
        lines.append(f"%result = OpInBoundsPtrAccessChain %global %row %n{WORDS - 1}")
    else:
        lines.append(f"%result = OpAccessChain %global %data %n0 %slot %n{WORDS - 1}")
        lines.append("OpSelectionMerge %end None")
    lines.append("OpSwitch %program %end " + " ".join(f"{n} %case{n}" for n in numbers))
    for n in numbers:
        call = f"%hash{n} = OpFunctionCall %uint %p{n}_ %slot" + " %row" * traits.is_kernel
        lines += [f"%case{n} = OpLabel", call, f"OpStore %result %hash{n}", "OpBranch %end"]
    return "\n" + "\n".join([*lines, "%end = OpLabel", "OpReturn", "OpFunctionEnd"])


def combine(traits, programs):
    """The assembly of a module that runs each of `programs`, a dictionary by number."""
    has_pointers, reconverges = "variable-pointers" in traits, "reconvergence" in traits
    interface = "%invocation %workgroup"
    if traits.is_kernel:
        parts = [
            "OpCapability Addresses\nOpCapability Kernel\nOpMemoryModel Physical32 OpenCL",
            f'\nOpEntryPoint Kernel %main "main" {interface}',
            BUILT_INS + KERNEL_DECORATIONS + TYPES + KERNEL_TYPES,
        ]
    else:
        interface += (" %data" + " %ticker" * has_pointers) * (traits.version >= 4)
        parts = [
            "OpCapability Shader",
            "\nOpCapability VariablePointersStorageBuffer" * has_pointers,
            "\nOpCapability GroupNonUniformArithmetic" * reconverges,
            '\nOpExtension "SPV_KHR_maximal_reconvergence"' * reconverges,
            "\nOpMemoryModel Logical GLSL450",
            f'\nOpEntryPoint GLCompute %main "main" {interface}',
            f"\nOpExecutionMode %main LocalSize {LANES} 1 1",
            "\nOpExecutionMode %main MaximallyReconvergesKHR" * reconverges,
            BUILT_INS + SHADER_DECORATIONS + POINTER_DECORATIONS * has_pointers,
            TYPES + SHADER_TYPES + POINTER_TYPES * has_pointers,
        ]
    parts.append(entry_point(traits, programs))
    parts.append(MIX + SPOIL if traits.is_kernel else (MIX + WATCH) * has_pointers)
    return "\n".join(["".join(parts), *programs.values()])
