"""Shaders that grow along one axis each, by a count of its unit.

Where SPIR-V limits the count, as it does cases, members, levels and the variables of an entry
point, each unit is long enough for 10 MB to fit.
"""

from contextlib import ExitStack
from typing import Callable

from growth_shaders import Shader

Axis = Callable[[Shader, int], None]
AXES: dict[str, Axis] = {}
DEEPEST_NEST = 1000


def axis(function: Axis) -> Axis:
    AXES[function.__name__] = function
    return function


def generate(name: str, count: int, model: str = "GLCompute") -> Shader:
    shader = Shader(model)
    AXES[name](shader, count)
    return shader


@axis
def straight(shader: Shader, count: int) -> None:
    shader.begin_entry()
    for index in range(count):
        shader.work(4)
        shader.store(shader.word(index * 7), shader.load(shader.total))
    shader.end_entry()


@axis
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


@axis
def calls(shader: Shader, count: int) -> None:
    helpers = [shader.helper() for _ in range(count)]
    shader.begin_entry()
    for helper in helpers:
        shader.call(helper)
    shader.end_entry()


@axis
def cases(shader: Shader, count: int) -> None:
    shader.begin_entry()
    blocks, merge = shader.begin_switch(count)
    for block in blocks:
        shader.label(block)
        shader.work(8)
        shader.branch(merge)
    shader.label(merge)
    shader.end_entry()


@axis
def loops(shader: Shader, count: int) -> None:
    shader.begin_entry()
    for _ in range(count):
        with shader.loop() as (counter, _, _):
            shader.work()
            shader.mix(shader.load(counter))
    shader.end_entry()


@axis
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


@axis
def nesting(shader: Shader, count: int) -> None:
    shader.begin_entry()
    merges = []
    for _ in range(count):
        merges.append(shader.begin_if())
        shader.work(60)
    for merge in reversed(merges):
        shader.end_if(merge)
        shader.work(60)
    shader.end_entry()


@axis
def constants(shader: Shader, count: int) -> None:
    vector = shader.define(shader.globals, "OpTypeVector %uint 4")
    shader.begin_entry()
    for index in range(count):
        parts = " ".join(shader.constant(4 * index + part + 2000) for part in range(4))
        constant = shader.define(shader.globals, f"OpConstantComposite {vector} {parts}")
        lane = shader.value(f"OpBitwiseAnd %uint {shader.load(shader.total)} {shader.constant(3)}")
        shader.mix(shader.value(f"OpVectorExtractDynamic %uint {constant} {lane}"))
    shader.end_entry()


@axis
def entries(shader: Shader, count: int) -> None:
    helper = shader.helper()
    for _ in range(count):
        shader.begin_entry()
        shader.work(8)
        shader.call(helper)
        shader.end_entry()


@axis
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


@axis
def stores(shader: Shader, count: int) -> None:
    """Each to a word of its own."""
    shader.begin_entry()
    value, zero = shader.load(shader.total), shader.constant(0)
    for index in range(count):
        indices = f"{zero} {shader.constant(index)}"
        shader.store(shader.value(f"OpAccessChain %word_pointer %buffer {indices}"), value)
    shader.end_entry()


@axis
def call_chain(shader: Shader, count: int) -> None:
    callee = ""
    for _ in range(count):
        shader.begin_helper()
        shader.work()
        if callee:
            shader.call(callee)
        callee = shader.end_helper()
    shader.begin_entry()
    shader.call(callee)
    shader.end_entry()


@axis
def call_tree(shader: Shader, count: int) -> None:
    """As many entry points as there are functions in the one tree that they all call."""
    functions = [""] * count
    for index in reversed(range(count)):
        shader.begin_helper()
        shader.work()
        for callee in functions[2 * index + 1 : 2 * index + 3]:
            shader.call(callee)
        functions[index] = shader.end_helper("DontInline")
    for _ in range(count):
        shader.begin_entry()
        shader.call(functions[0])
        shader.end_entry()


@axis
def functions(shader: Shader, count: int) -> None:
    """They stay functions, and each has work for most passes."""
    scalar = shader.type("Float 32")
    texel = shader.type(f"Vector {scalar} 4")
    image = shader.type(f"Image {scalar} 2D 0 0 0 1 Unknown")
    texture = shader.resource(image, "UniformConstant")
    place = shader.define(shader.globals, f"OpConstantNull {shader.type('Vector %uint 2')}")
    helpers = []
    for _ in range(count):
        small = shader.helper(early_returns=1)
        shader.begin_helper()
        handle, array = shader.value(f"OpLoad {image} {texture}"), shader.local_array(2)
        with shader.loop(trips=2, control="Unroll") as (counter, _, _):
            shader.store(shader.element(array, shader.load(counter)), shader.load(shader.total))
            shader.call(small)
        merge = shader.begin_if()
        level = shader.load(shader.element(array, shader.constant(1)))
        color = shader.value(f"OpImageFetch {texel} {handle} {place} Lod {level}")
        red = shader.value(f"OpCompositeExtract {scalar} {color} 0")
        shader.mix(shader.value(f"OpBitcast %uint {red}"))
        shader.end_if(merge)
        helpers.append(shader.end_helper("DontInline"))
    shader.begin_entry()
    for helper in helpers:
        shader.call(helper)
    shader.end_entry()


@axis
def call_sites(shader: Shader, count: int) -> None:
    helper = shader.helper()
    shader.begin_entry()
    for _ in range(count):
        shader.work(6)
        shader.call(helper)
    shader.end_entry()


@axis
def returns(shader: Shader, count: int) -> None:
    helper = shader.helper(early_returns=count)
    shader.begin_entry()
    shader.call(helper)
    shader.end_entry()


@axis
def decorations(shader: Shader, count: int) -> None:
    """On one buffer and one local variable, which are used as often."""
    shader.begin_entry()
    other = shader.resource("%Buffer", "StorageBuffer")
    zero = shader.constant(0)
    for index in range(count):
        for target in ("%buffer", shader.total):
            shader.decorations.append(f'OpDecorateString {target} UserSemantic "s{index}"')
        merge = shader.begin_if()
        shader.work()
        word = shader.value(f"OpAccessChain %word_pointer {other} {zero} {zero}")
        shader.store(word, shader.load(shader.total))
        shader.end_if(merge)
    shader.end_entry()


@axis
def array(shader: Shader, count: int) -> None:
    """A local one, written and then read at constant indices."""
    shader.begin_entry()
    local = shader.local_array(count)
    for index in range(count):
        shader.store(shader.element(local, shader.constant(index)), shader.load(shader.word(index)))
    for index in range(count):
        shader.mix(shader.load(shader.element(local, shader.constant(index))))
    shader.end_entry()


@axis
def inserts(shader: Shader, count: int) -> None:
    """A chain of them builds an array, and each element is then extracted."""
    shader.begin_entry()
    whole = shader.type(f"Array %uint {shader.constant(count)}")
    value = shader.define(shader.globals, f"OpConstantNull {whole}")
    for index in range(count):
        part = shader.load(shader.word(index))
        value = shader.value(f"OpCompositeInsert {whole} {part} {value} {index}")
    for index in range(count):
        shader.mix(shader.value(f"OpCompositeExtract %uint {value} {index}"))
    shader.end_entry()


def preset_variables(shader: Shader, count: int) -> list[str]:
    variables = [shader.variable() for _ in range(count)]
    for variable in variables:
        shader.store(variable, shader.constant(3))  # a zero would fold products away
    return variables


def end_by_reading(shader: Shader, variables: list[str]) -> None:
    for variable in variables:
        shader.mix(shader.load(variable))
    shader.end_entry()


@axis
def case_locals(shader: Shader, count: int) -> None:
    """A switch in which each case sets a variable of its own."""
    shader.begin_entry()
    variables = preset_variables(shader, count)
    blocks, merge = shader.begin_switch(count)
    for block, variable in zip(blocks, variables):
        shader.label(block)
        shader.work(6, variable)
        shader.branch(merge)
    shader.label(merge)
    end_by_reading(shader, variables)


@axis
def exits(shader: Shader, count: int) -> None:
    """One loop with many breaks and continues, each of which sets a variable of its own."""
    shader.begin_entry()
    variables = preset_variables(shader, count)
    with shader.loop() as (_, *targets):
        for index, variable in enumerate(variables):
            merge = shader.begin_if()
            shader.work(1, variable)
            shader.branch(targets[index % 2])
            shader.label(merge)
            shader.work()
    end_by_reading(shader, variables)


@axis
def fallthrough(shader: Shader, count: int) -> None:
    shader.begin_entry()
    blocks, merge = shader.begin_switch(count)
    for block, following in zip(blocks, [*blocks[1:], merge]):
        shader.label(block)
        shader.work(8)
        shader.branch(following)
    shader.label(merge)
    shader.end_entry()


@axis
def deep_locals(shader: Shader, count: int) -> None:
    """Nests of loops and selections, each level of which sets variables of its own."""
    shader.begin_entry()
    variables = preset_variables(shader, 16 * count)
    for first in range(0, count, DEEPEST_NEST):
        with ExitStack() as levels:
            for level in range(first, min(count, first + DEEPEST_NEST)):
                if level % 2:
                    levels.enter_context(shader.loop())
                else:
                    levels.callback(shader.end_if, shader.begin_if())
                for variable in variables[16 * level : 16 * level + 16]:
                    shader.work(1, variable)
    end_by_reading(shader, variables)


@axis
def carried(shader: Shader, count: int) -> None:
    """One loop that hands each of many variables on to the next."""
    shader.begin_entry()
    variables = preset_variables(shader, count)
    with shader.loop():
        for variable, source in zip(variables, [*variables[1:], shader.total]):
            shader.store(variable, shader.load(source))
        shader.work()
    end_by_reading(shader, variables)


@axis
def unrolled(shader: Shader, count: int) -> None:
    shader.begin_entry()
    for _ in range(count):
        local = shader.local_array(3)
        with shader.loop(trips=3, control="Unroll") as (counter, _, _):
            shader.work()
            shader.store(shader.element(local, shader.load(counter)), shader.load(shader.total))
        shader.mix(shader.load(shader.element(local, shader.constant(1))))
    shader.end_entry()


@axis
def decided(shader: Shader, count: int) -> None:
    """Branches on constants, which leave a chain of blocks."""
    truth = shader.define(shader.globals, "OpConstantTrue %bool")
    shader.begin_entry()
    for _ in range(count):
        body, merge = shader.new_id(), shader.new_id()
        shader.code.append(f"OpSelectionMerge {merge} None")
        shader.code.append(f"OpBranchConditional {truth} {body} {merge}")
        shader.label(body)
        shader.work()
        shader.end_if(merge)
    shader.end_entry()


@axis
def bindings(shader: Shader, count: int) -> None:
    """Buffers of one entry point, each of a type of its own, and as many Private variables."""
    shader.begin_entry()
    zero = shader.constant(0)
    for _ in range(count):
        block = shader.define(shader.globals, "OpTypeStruct %words")
        shader.decorations += [f"OpDecorate {block} Block", f"OpMemberDecorate {block} 0 Offset 0"]
        variable = shader.resource(block, "StorageBuffer")
        shader.names += [f'OpName {block} "Block"', f'OpName {variable} "data"']
        private = shader.shared_variable("%uint", "Private")
        shader.store(private, shader.load(shader.total))
        word = shader.value(f"OpAccessChain %word_pointer {variable} {zero} {zero}")
        shader.mix(shader.load(word), private)
        shader.store(word, shader.load(private))
    shader.end_entry()


@axis
def uniforms(shader: Shader, count: int) -> None:
    """Uniform blocks of one type, which has as many members."""
    block = shader.define(shader.globals, "OpTypeStruct" + " %uint" * count)
    shader.decorations.append(f"OpDecorate {block} Block")
    pointer = shader.type("Pointer Uniform %uint")
    shader.begin_entry()
    for index in range(count):
        shader.decorations.append(f"OpMemberDecorate {block} {index} Offset {4 * index}")
        variable = shader.resource(block, "Uniform")
        member = shader.value(f"OpAccessChain {pointer} {variable} {shader.constant(index)}")
        for _ in range(12):
            shader.mix(shader.load(member))
    shader.end_entry()


@axis
def own_bindings(shader: Shader, count: int) -> None:
    """Entry points that have a buffer and a Private variable each."""
    zero = shader.constant(0)
    for _ in range(count):
        entry = shader.begin_entry()
        variable = shader.resource("%Buffer", "StorageBuffer", entry)
        private = shader.shared_variable("%uint", "Private", entry)
        shader.store(private, shader.load(shader.total))
        word = shader.value(f"OpAccessChain %word_pointer {variable} {zero} {zero}")
        shader.store(word, shader.load(private))
        shader.end_entry()


@axis
def members(shader: Shader, count: int) -> None:
    """Of a uniform block and of a local struct, with names."""
    block, struct = (shader.define(shader.globals, "OpTypeStruct" + " %uint" * count) for _ in "ab")
    shader.decorations.append(f"OpDecorate {block} Block")
    uniforms, pointer = shader.resource(block, "Uniform"), shader.type("Pointer Uniform %uint")
    shader.begin_entry()
    local = shader.variable(shader.type(f"Pointer Function {struct}"))
    for index in range(count):
        shader.names += [f'OpMemberName {t} {index} "member{index}"' for t in (block, struct)]
        shader.decorations.append(f"OpMemberDecorate {block} {index} Offset {4 * index}")
        member = shader.value(f"OpAccessChain {pointer} {uniforms} {shader.constant(index)}")
        shader.store(shader.element(local, shader.constant(index)), shader.load(member))
        shader.work(5)
    for index in range(count):
        shader.mix(shader.load(shader.element(local, shader.constant(index))))
    shader.end_entry()


@axis
def specialized(shader: Shader, count: int) -> None:
    """Specialization constants, a chain of sums of them, and an array as long as each sum."""
    shader.begin_entry()
    total = shader.constant(1)
    for index in range(count):
        constant = shader.define(shader.globals, "OpSpecConstant %uint 1")
        shader.decorations.append(f"OpDecorate {constant} SpecId {index}")
        total = shader.define(shader.globals, f"OpSpecConstantOp %uint IAdd {total} {constant}")
        pointer = shader.type(f"Pointer Function {shader.type(f'Array %uint {total}')}")
        element = shader.element(shader.variable(pointer), shader.load(shader.word(index)))
        shader.store(element, total)
        shader.work(1, element)
        shader.mix(shader.load(element))
    shader.end_entry()


@axis
def lanes(shader: Shader, count: int) -> None:
    """One vector, changed a lane at a time."""
    vector = shader.type("Vector %uint 4")
    value = shader.define(shader.globals, f"OpConstantNull {vector}")
    shader.begin_entry()
    for index in range(count):
        lane = shader.value(f"OpCompositeExtract %uint {value} {index % 3}")
        lane = shader.value(f"OpIAdd %uint {lane} {shader.load(shader.word(index))}")
        value = shader.value(f"OpCompositeInsert {vector} {lane} {value} {index % 4}")
        value = shader.value(f"OpVectorShuffle {vector} {value} {value} 1 2 3 0")
    for index in range(4):
        shader.mix(shader.value(f"OpCompositeExtract %uint {value} {index}"))
    shader.end_entry()


@axis
def lines(shader: Shader, count: int) -> None:
    """OpLine in many files, and locals that all have one name."""
    shader.begin_entry()
    for index in range(count):
        file, variable = shader.define(shader.strings, f'OpString "{index}.h"'), shader.variable()
        shader.names.append(f'OpName {variable} "local"')
        shader.code.append(f"OpLine {file} {index} 0")
        shader.store(variable, shader.load(shader.word(index)))
        shader.mix(shader.load(variable))
    shader.end_entry()
