"""Writes a shader of growth_shaders.py as DXIL bitcode, so that the benchmark needs no compiler.

It knows what most axes use: 32-bit integers in local variables and arrays, the one buffer,
branches, switches and calls. Like DXC's unoptimized output, it has no phis.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from growth_shaders import Shader

MODULE, CONSTANTS, FUNCTION, SYMBOLS, METADATA, TYPES = 8, 11, 12, 14, 15, 17
ABBREVIATION_BITS = 2

# Types, in the order of FIXED_TYPES.
VOID, I1, I8, I32, BYTES, LOCAL, HANDLE, LOADED, BUFFER, BUFFER_POINTER = range(10)
ENTRY, HELPER, CREATE, LOAD, STORE = range(10, 15)
FIXED_TYPES = [
    (2, []),
    (7, [1]),
    (7, [8]),
    (7, [32]),
    (8, [I8, 0]),
    (8, [I32, 0]),
    (19, list(b"dx.types.Handle")),
    (20, [0, BYTES]),
    (19, list(b"dx.types.ResRet.i32")),
    (20, [0, *[I32] * 5]),
    (19, list(b"struct.RWByteAddressBuffer")),
    (20, [0, I32]),
    (8, [BUFFER, 0]),
    (21, [0, VOID]),
    (21, [0, I32, LOCAL]),
    (21, [0, HANDLE, I32, I8, I32, I32, I1]),
    (21, [0, LOADED, I32, HANDLE, I32, I32]),
    (21, [0, VOID, I32, HANDLE, *[I32] * 6, I8]),
]
OPERATIONS = {"createHandle": CREATE, "bufferLoad.i32": LOAD, "bufferStore.i32": STORE}
CREATE_HANDLE, BUFFER_LOAD, BUFFER_STORE = 57, 68, 69
BINARY = {"OpIAdd": 0, "OpISub": 1, "OpIMul": 2, "OpBitwiseXor": 12}
UNSIGNED_LESS, EXTERNAL, INTERNAL = 36, 0, 3
WORD_ALIGNED, OF_ELEMENTS, NAMES_SIGNATURE = 3, 1 << 6, 1 << 15
UAV, RAW_BUFFER, STAGE, COMPUTE, GROUP_SIZE = 1, 11, 8, 5, 4


class NoDxilError(Exception):
    """The shader has something that this writer does not know."""


class Bitstream:
    def __init__(self) -> None:
        self.data = bytearray(b"BC\xc0\xde")
        self.bits = self.count = 0

    def put(self, value: int, width: int) -> None:
        self.bits |= value << self.count
        self.count += width
        if self.count >= 32:
            self.data += (self.bits & 0xFFFFFFFF).to_bytes(4, "little")
            self.bits >>= 32
            self.count -= 32

    def put_variable(self, value: int, width: int) -> None:
        more = 1 << (width - 1)
        while value >= more:
            self.put(value % more | more, width)
            value >>= width - 1
        self.put(value, width)

    def record(self, code: int, fields: Iterable[int]) -> None:
        values = list(fields)
        self.put(3, ABBREVIATION_BITS)
        for value in (code, len(values), *values):
            self.put_variable(value, 6)

    @contextmanager
    def block(self, kind: int) -> Iterator[None]:
        self.put(1, ABBREVIATION_BITS)
        self.put_variable(kind, 8)
        self.put_variable(ABBREVIATION_BITS, 4)
        self.put(0, -self.count % 32)
        self.put(0, 32)
        start = len(self.data)
        yield
        self.put(0, ABBREVIATION_BITS)
        self.put(0, -self.count % 32)
        self.data[start - 4 : start] = ((len(self.data) - start) // 4).to_bytes(4, "little")


def parse(line: str) -> tuple[str, str, list[str]]:
    words = line.split()
    return (words[0], words[2], words[3:]) if "=" in words else ("", words[0], words[1:])


class Writer:
    def __init__(self, shader: Shader) -> None:
        self.shader = shader
        self.out = Bitstream()
        self.values: dict[str, int] = {}
        self.value_count = self.node_count = 0
        self.words: dict[str, str] = {}  # from a pointer into the buffer to its offset
        self.blocks: dict[str, int] = {}
        self.types = {"%local": I32}  # from a pointer type to what it points to
        self.pointees: dict[str, int] = {}
        self.bodies: list[list[tuple[str, str, list[str]]]] = []
        for line in shader.functions:
            if " = OpFunction " in line:
                self.bodies.append([])
            self.bodies[-1].append(parse(line))

    def define(self, name: str) -> None:
        self.values[name] = self.value_count
        self.value_count += 1

    def relative(self, *names: str) -> list[int]:
        if any(name not in self.values for name in names):
            raise NoDxilError
        return [self.value_count - self.values[name] for name in names]

    def emit(self, result: str, code: int, *fields: int) -> None:
        self.out.record(code, fields)
        if result:
            self.define(result)

    def call(self, result: str, signature: int, *operands: str) -> None:
        self.emit(result, 34, 0, NAMES_SIGNATURE, signature, *self.relative(*operands))

    def write_types(self) -> None:
        count = STORE + 1
        with self.out.block(TYPES):
            for code, fields in FIXED_TYPES:
                self.out.record(code, fields)
            for result, op, args in map(parse, self.shader.globals):
                if op == "OpTypeArray" and args[1].startswith("%c"):
                    self.out.record(11, [int(args[1][2:]), I32])
                    self.types[result], count = count, count + 1
                elif op == "OpTypePointer" and args[1] in self.types:
                    self.types[result] = self.types[args[1]]
                elif op != "OpConstant":
                    raise NoDxilError

    def write_constants(self) -> None:
        numbers = {0, 1, 2, 6, CREATE_HANDLE, BUFFER_LOAD, BUFFER_STORE, *self.shader.constants}
        numbers |= {RAW_BUFFER, STAGE, COMPUTE, GROUP_SIZE}
        for body in self.bodies:
            for _, op, args in body:
                if op == "OpSwitch":
                    numbers.update(map(int, args[2::2]))
                elif op == "OpAccessChain" and args[1] == "%buffer":
                    numbers.add(4 * int(args[3][2:]))
        with self.out.block(CONSTANTS):
            for number in sorted(numbers):
                self.emit(f"%c{number}", 4, 2 * number)
            self.emit("undefined", 3)
            for name, kind, code, *fields in (
                ("false", I1, 2),
                ("one byte", I8, 4, 2 * UAV),
                ("buffer", BUFFER_POINTER, 3),
            ):
                self.out.record(1, [kind])
                self.emit(name, code, *fields)

    def node(self, code: int, fields: Iterable[int]) -> int:
        self.out.record(code, fields)
        self.node_count += 1
        return self.node_count

    def list_of(self, *items: object) -> int:
        """Of numbers, texts, None, lists, and (type, value) pairs."""
        nodes = []
        for item in items:
            if isinstance(item, int):
                nodes.append(self.node(2, [I32, self.values[f"%c{item}"]]))
            elif isinstance(item, tuple):
                nodes.append(self.node(2, [item[0], self.values[item[1]]]))
            elif isinstance(item, str):
                nodes.append(self.node(1, item.encode()))
            else:
                nodes.append(self.list_of(*item) if isinstance(item, list) else 0)
        return self.node(3, nodes)

    def write_metadata(self) -> None:
        entries = self.shader.entries
        buffer = [0, (BUFFER_POINTER, "buffer"), "buffer", 0, 0, 1, RAW_BUFFER, 0, 0, 0, None]
        properties = [STAGE, COMPUTE, GROUP_SIZE, [1, 1, 1]]
        with self.out.block(METADATA):
            named = {
                "dx.shaderModel": [self.list_of("lib" if len(entries) > 1 else "cs", 6, 0)],
                "dx.resources": [self.list_of(None, [buffer], None, None)],
                "dx.entryPoints": [
                    self.list_of((ENTRY, entry), entry[1:], None, None, properties)
                    for entry in entries
                ],
            }
            for name, nodes in named.items():
                self.out.record(4, name.encode())
                self.out.record(10, [node - 1 for node in nodes])

    def write_access(self, result: str, pointer: str, value: str = "") -> None:
        if pointer not in self.words and value:
            self.emit("", 44, *self.relative(pointer, value), WORD_ALIGNED, 0)
        elif pointer not in self.words:
            self.emit(result, 20, *self.relative(pointer), I32, WORD_ALIGNED, 0)
        elif value:
            place = ["handle", self.words[pointer], "undefined"]
            data = [value, *["undefined"] * 3, "one byte"]
            self.call("", STORE, "bufferStore.i32", f"%c{BUFFER_STORE}", *place, *data)
        else:
            place = ["handle", self.words[pointer], "undefined"]
            self.call("loaded", LOAD, "bufferLoad.i32", f"%c{BUFFER_LOAD}", *place)
            self.emit(result, 26, *self.relative("loaded"), 0)

    def write_terminator(self, op: str, args: list[str]) -> None:
        if op == "OpBranch":
            self.emit("", 11, self.blocks[args[0]])
        elif op == "OpBranchConditional":
            self.emit("", 11, self.blocks[args[1]], self.blocks[args[2]], *self.relative(args[0]))
        elif op == "OpSwitch":
            fields = [I32, *self.relative(args[0]), self.blocks[args[1]]]
            for literal, target in zip(args[2::2], args[3::2]):
                fields += [self.values[f"%c{literal}"], self.blocks[target]]
            self.emit("", 12, *fields)
        elif op in ("OpReturn", "OpReturnValue"):
            self.emit("", 10, *self.relative(*args))
        elif op not in ("OpLabel", "OpSelectionMerge", "OpLoopMerge", "OpFunctionEnd"):
            raise NoDxilError

    def write_instruction(self, result: str, op: str, args: list[str]) -> None:
        if op == "OpVariable":
            self.pointees[result] = self.types[args[0]]
            size = self.values["%c1"]
            self.emit(result, 19, self.types[args[0]], I32, size, WORD_ALIGNED | OF_ELEMENTS)
        elif op == "OpAccessChain" and args[1] == "%buffer":
            self.words[result] = f"%c{4 * int(args[3][2:])}"
        elif op == "OpAccessChain":
            operands = self.relative(args[1], "%c0", args[2])
            self.emit(result, 43, 1, self.pointees[args[1]], *operands)
        elif op == "OpLoad":
            self.write_access(result, args[1])
        elif op == "OpStore":
            self.write_access("", *args)
        elif op in BINARY:
            self.emit(result, 2, *self.relative(*args[1:]), BINARY[op])
        elif op == "OpULessThan":
            self.emit(result, 28, *self.relative(*args[1:]), UNSIGNED_LESS)
        elif op == "OpFunctionCall":
            self.call(result, HELPER, *args[1:])
        else:
            self.write_terminator(op, args)

    def write_function(self, body: list[tuple[str, str, list[str]]]) -> None:
        module_values = self.value_count
        labels = [result for result, op, _ in body if op == "OpLabel"]
        self.blocks = {label: index for index, label in enumerate(labels)}
        has_parameter = body[1][1] == "OpFunctionParameter"
        if has_parameter:
            self.define(body[1][0])
        with self.out.block(FUNCTION):
            self.emit("", 1, len(labels))
            place = ["one byte", "%c0", "%c0", "false"]
            self.call("handle", CREATE, "createHandle", f"%c{CREATE_HANDLE}", *place)
            for instruction in body[1 + has_parameter :]:
                self.write_instruction(*instruction)
        self.value_count = module_values

    def write(self) -> bytes:
        entries = set(self.shader.entries)
        names = {name: f"dx.op.{name}" for name in OPERATIONS}
        with self.out.block(MODULE):
            self.emit("", 1, 1)
            self.write_types()
            for name, signature in OPERATIONS.items():
                self.emit(name, 8, signature, 0, 1, EXTERNAL, 0)
            for (name, _, _), *_ in self.bodies:
                signature, linkage = (ENTRY, EXTERNAL) if name in entries else (HELPER, INTERNAL)
                self.emit(name, 8, signature, 0, 0, linkage, 0)
                names[name] = name[1:]
            self.write_constants()
            self.write_metadata()
            with self.out.block(SYMBOLS):
                for name, symbol in names.items():
                    self.out.record(1, [self.values[name], *symbol.encode()])
            for body in self.bodies:
                self.write_function(body)
        return bytes(self.out.data)


def to_dxil(shader: Shader) -> bytes:
    return Writer(shader).write()
