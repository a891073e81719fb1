"""Writing SPIR-V assembly with types and constants made on demand.

A type is the name of a scalar, or a tuple: ("vector" | "matrix" | "array", element, count) or
("struct", serial number, members)."""

SCALARS = {
    "f32": ("OpTypeFloat 32", None),
    "i32": ("OpTypeInt 32 1", None),
    "u32": ("OpTypeInt 32 0", None),
    "f16": ("OpTypeFloat 16", "Float16"),
    "f64": ("OpTypeFloat 64", "Float64"),
    "i64": ("OpTypeInt 64 1", "Int64"),
    "bool": ("OpTypeBool", None),
    "void": ("OpTypeVoid", None),
}
SECTIONS = ("capabilities", "extensions", "entry_points", "modes", "decorations", "globals", "code")


def vector(scalar, lanes):
    return scalar if lanes == 1 else ("vector", scalar, lanes)


def is_leaf(kind):
    return isinstance(kind, str) or kind[0] == "vector"


def elements(kind):
    if isinstance(kind, str):
        return []
    return list(kind[2]) if kind[0] == "struct" else [kind[1]] * kind[2]


def part(kind, path):
    for index in path:
        kind = elements(kind)[index]
    return kind


def scalar_paths(kind, prefix=()):
    if isinstance(kind, str):
        return [prefix]
    return [p for i, inner in enumerate(elements(kind)) for p in scalar_paths(inner, (*prefix, i))]


class Assembly:
    def __init__(self, version):
        self.version = version
        self.sections = {name: {} for name in SECTIONS[:5]} | {"globals": [], "code": []}
        self.made = {}
        self.count = 0
        self.require("Shader")

    def new_id(self):
        self.count += 1
        return f"%v{self.count}"

    def declare(self, section, line):
        self.sections[section][line] = None

    def require(self, capability):
        self.declare("capabilities", f"OpCapability {capability}")

    def decorate(self, target, *decorations, member=None):
        start = f"OpDecorate {target}" if member is None else f"OpMemberDecorate {target} {member}"
        for decoration in decorations:
            self.declare("decorations", f"{start} {decoration}")

    def intern(self, text, key=None):
        if (text, key) not in self.made:
            self.made[text, key] = self.new_id()
            self.sections["globals"].append(f"{self.made[text, key]} = {text}")
        return self.made[text, key]

    def type(self, kind):
        if isinstance(kind, str):
            if SCALARS[kind][1]:
                self.require(SCALARS[kind][1])
            return self.intern(SCALARS[kind][0])
        if kind[0] == "struct":
            return self.intern(f"OpTypeStruct {' '.join(map(self.type, kind[2]))}", kind[1])
        count = self.constant("u32", kind[2]) if kind[0] == "array" else kind[2]
        return self.intern(f"OpType{kind[0].title()} {self.type(kind[1])} {count}")

    def pointer(self, storage, kind):
        return self.intern(f"OpTypePointer {storage} {self.type(kind)}")

    def constant(self, kind, value):
        return self.intern(f"OpConstant {self.type(kind)} {value}")

    def variable(self, storage, kind, initializer=""):
        text = f"OpVariable {self.pointer(storage, kind)} {storage} {initializer}"
        return self.intern(text, self.count)

    def do(self, *words):
        self.sections["code"].append(" ".join(map(str, words)))

    def value(self, opcode, kind, *operands):
        result = self.new_id()
        self.do(result, "=", opcode, kind if kind[0] == "%" else self.type(kind), *operands)
        return result

    def text(self):
        lines = [line for name in SECTIONS for line in self.sections[name]]
        at = len(self.sections["capabilities"]) + len(self.sections["extensions"])
        lines[at:at] = ['%glsl = OpExtInstImport "GLSL.std.450"', "OpMemoryModel Logical GLSL450"]
        return "\n".join(["; SPIR-V", f"; Version: 1.{self.version}", *lines, ""])
