"""What a pass in Python can read and do. test_surface.py requires these to call the whole table."""

import math

import harness
import spvkit
import support
from spvkit import Divergence
from spvkit.spirv import (
    BuiltIn,
    Capability,
    Decoration,
    ExecutionMode,
    ExecutionModel,
    FunctionControl,
    Glsl,
    Op,
    StorageClass,
)
from support import FADE, FRAGMENT, VERTEX, compute, function_named, run, variable_named


def at_ssa(function, source):
    calls = []
    spvkit.optimize(source, "-O", passes={"after-ssa": [calls.append, function]})
    assert len(calls) == 1


class Reading(support.TestCase):
    def test_the_module(self):
        def check(module):
            self.assertEqual((module.name, module.target_env), ("a", "vulkan1.3"))
            self.assertEqual(module.version, (1, 6))
            self.assertTrue(module.has_capability(Capability.Shader))
            self.assertFalse(module.has_capability(Capability.Int64))
            self.assertFalse(module.has_extension("SPV_KHR_multiview"))
            self.assertEqual(module.section("imports").first.operands, ["GLSL.std.450"])
            self.assertEqual(module.binary(), spvkit.optimize(compute()))
            (entry,) = module.entry_points
            self.assertEqual((entry.name, entry.stage), ("main", ExecutionModel.GLCompute))
            self.assertIn(variable_named(module, "data"), entry.interface)
            size = entry.mode(ExecutionMode.LocalSize)
            self.assertEqual(size.operands[2:], [4, 1, 1])
            self.assertIsNone(entry.mode(ExecutionMode.OriginUpperLeft))
            use = next(u for u in entry.interface[0].uses if u.user is entry)
            self.assertEqual(use.operand, 3)

        run(check, name="a", target_env="vulkan1.3")

    def test_functions_and_instructions(self):
        def check(module):
            main, square = module.functions
            self.assertEqual((main.callees, square.callers), ([square], [main]))
            self.assertEqual(main.reached_functions, [main, square])
            self.assertEqual(square.entry_points, module.entry_points)
            (x,), (block,) = square.parameters, square.blocks
            self.assertEqual((x.name, x.parent, x.block, block.parent), ("x", square, None, square))
            load, power, leave = block
            self.assertEqual(list(reversed(block)), [leave, power, load])
            self.assertEqual((power.previous, power.next, block.last), (load, leave, leave))
            self.assertEqual(list(module.instructions(Glsl.Pow)), [power])
            self.assertEqual(list(square.instructions(Op.Load, Op.ReturnValue)), [load, leave])
            self.assertEqual(list(block.instructions(Op(Glsl.Pow))), [])
            self.assertIs(power.opcode, Op.ExtInst)
            self.assertIs(power.glsl_opcode, Glsl.Pow)
            self.assertEqual((power.block, power.function, power.module), (block, square, module))
            self.assertEqual((power.operands[2], power.operands[-1].value), (load, 2.0))
            self.assertEqual((power.uses, power.use_count), ([(leave, 0)], 1))
            self.assertIn((power, None), power.type.uses)
            self.assertEqual(power.location[:2], ("shader.comp", 9))
            self.assertRegex(str(power), r"^%\d+ = OpExtInst %\d+ %\d+ Pow")
            self.assertEqual((power.is_pure, load.is_pure, load.is_removable), (True, False, True))
            self.assertTrue(leave.is_terminator and power.type.is_type)
            self.assertRaises(IndexError, power.operands.__getitem__, 4)

        run(check)

    def test_types_and_decorations(self):
        def check(module):
            data = variable_named(module, "data")
            self.assertEqual(data.decoration(Decoration.Binding).value, 2)
            self.assertIsNone(data.decoration(Decoration.Location))
            self.assertIs(data.type.storage_class, StorageClass.StorageBuffer)
            tint, values = data.type.pointee.members
            self.assertEqual((tint.name, tint.size(), values.offset()), ("tint", 12, 12))
            self.assertEqual((data.type.pointee.size(), tint.type.offset_of(2)), (12, 8))
            self.assertEqual((tint.type.length, values.type.length), (3, None))
            self.assertIs(tint.type.scalar, values.type.element)
            self.assertEqual((tint.type.is_float, tint.type.scalar.width), (False, 32))
            offset = values.decoration(Decoration.Offset)
            self.assertEqual(
                (offset.target, offset.member, offset.values), (values.struct, 1, [12])
            )
            kinds = {each.kind: each.value for each in data.annotations}
            self.assertEqual(
                kinds, {None: "data", Decoration.Binding: 2, Decoration.DescriptorSet: 0}
            )
            scale = next(each for each in module.globals if each.name == "scale")
            self.assertEqual((scale.is_spec_constant, scale.value), (True, None))

        run(check)

    def test_control_flow(self):
        def check(module):
            main = module.entry_points[0].function
            (power,), (scaling,) = main.instructions(Glsl.Pow), main.instructions(Op.FMul)
            (store,) = main.instructions(Op.Store)
            inner = power.loop
            self.assertEqual((inner.trip_count(), inner.outer.trip_count()), (None, 3))
            self.assertEqual((inner.outer.outer, store.loop), (None, None))
            self.assertTrue(inner.header.dominates(power) and not power.dominates(store))
            self.assertTrue(store.post_dominates(scaling) and not scaling.post_dominates(power))
            (branch,) = scaling.controlling_branches
            self.assertEqual(scaling.block.predecessors, [branch.block])
            self.assertIs(scaling.immediate_dominator, branch.block)
            self.assertEqual(scaling.block.successors, [branch.immediate_post_dominator])
            self.assertTrue(scaling.is_reachable)
            self.assertIs(scaling.flow_divergence(), Divergence.DIVERGENT)
            self.assertIs(power.flow_divergence(), Divergence.UNIFORM)
            self.assertIs(power.divergence(), Divergence.UNIFORM)
            self.assertIs(branch.operands[0].divergence(at=branch), Divergence.DIVERGENT)
            self.assertGreater(power.cost(), scaling.cost())
            data, push = variable_named(module, "data"), variable_named(module, "push")
            self.assertIs(store.operands[0].root, data)
            self.assertEqual((data.is_read, data.is_written, data.escapes), (False, True, False))
            self.assertEqual((push.is_read, push.is_written), (True, False))

        at_ssa(check, compute())

    def test_derivatives_in_divergent_flow(self):
        source = """#version 450
            layout(binding = 0) uniform sampler2D map;
            layout(location = 0) in vec2 uv;
            layout(location = 0) out vec4 color;
            void main() {
                color = texture(map, uv);
                if (uv.x > 0.5)
                    color += texture(map, uv.yx) + textureLod(map, uv, 0);
            }"""
        lines = []

        def lint(module):
            for each in module.instructions():
                if each.takes_derivatives and each.flow_divergence() > Divergence.UNIFORM_IN_QUAD:
                    lines.append(each.location.line)

        at_ssa(lint, support.glsl(source, "-g", stage="frag"))
        self.assertEqual(lines, [8])


class Editing(support.TestCase):
    def assert_computes(self, module, source):
        self.use_lavapipe()
        with spvkit.Verifier(rounds=2) as verifier:
            self.assertTrue(verifier.compare(support.glsl(source, stage="frag"), module))
            self.assertEqual(verifier.compare(FADE, module).verdict, "different")

    def fade_with(self, expression):
        return (support.DEMO / "fade.frag").read_text().replace("pow(x, gamma)", expression)

    def test_constants(self):
        def check(module):
            module.add_capability(Capability.Int64)
            module.add_capability(Capability.Float16)
            real, half = module.float_type(), module.float_type(16)
            pair = module.struct_type(module.bool_type(), real.array(2))
            for type, value in [
                (module.int_type(), -(2**31)),
                (module.int_type(64, signed=False), 2**64 - 1),
                (module.bool_type(), True),
                (half, -0.375),
                (real, math.inf),
                (real.vector(2), (1.0, 2.0)),
                (pair, (False, (0.5, 3.0))),
            ]:
                self.assertEqual(repr(type.constant(value).value), repr(value))
            self.assertEqual(real.vector(3).constant(2).value, (2.0, 2.0, 2.0))
            self.assertIs(real.constant_from_bits(0x3F800000), real.constant(1))
            null = module.declare(Op.ConstantNull, type=real.vector(2))
            self.assertEqual(null.value, (0.0, 0.0))
            self.assertIs(real.array(None).opcode, Op.TypeRuntimeArray)
            self.assertRaises(OverflowError, module.int_type(signed=False).constant, -1)
            self.assertRaises(TypeError, module.int_type().constant, 0.5)
            self.assertRaises(TypeError, pair.constant, 1)
            self.assertRaises(ValueError, real.vector(2).constant, [1, 2, 3])

        run(check)

    def test_names_and_decorations(self):
        def edit(module):
            module.entry_points[0].name = "a_longer_name"
            module.add_extension("SPV_KHR_non_semantic_info")
            module.add_import("NonSemantic.Mine")
            module.add_string("é")
            data = variable_named(module, "data")
            data.name = "renamed"
            data.type.pointee.members[0].name = "shade"
            data.type.pointee.members[0].decorate(Decoration.NonWritable)
            data.decoration(Decoration.Binding).operands[2] = 7
            for _ in range(2):
                data.decorate(Decoration.UserSemantic, "FOUR")

        result = run(edit)
        reflection = spvkit.reflect(result)
        (data,) = reflection.entry_points[0].descriptors
        self.assertEqual(reflection.entry_points[0].name, "a_longer_name")
        self.assertEqual(
            (data.name, data.binding, data.type.struct.members[0].name), ("renamed", 7, "shade")
        )
        text = spvkit.disassemble(result)
        for line in ('UserSemantic "FOUR"', "0 NonWritable", 'OpString "é"', '"NonSemantic.Mine"'):
            self.assertEqual(text.count(line), 1, line)

    def test_building_and_replacing(self):
        def edit(module):
            for power in module.instructions(Glsl.Pow):
                _, _, x, gamma = power.operands
                total = power.before.build(Op.FAdd, x, gamma, type=x.type)
                power.rewrite(Glsl.FMax, total, x, type=x.type)
                doubled = power.after.build(Op.FMul, power, x.type.constant(2), type=x.type)
                power.replace_uses(doubled)
                root = doubled.after.build(Glsl.FAbs, power, type=x.type)
                root.move(doubled.before)
                root.copy_location(power)
                doubled.operands[0] = root
                doubled.type = x.type

        self.assert_computes(run(edit, FADE), self.fade_with("abs(max(x + gamma, x)) * 2.0"))

    def test_an_if_and_a_new_function(self):
        def edit(module):
            (power,) = module.instructions(Glsl.Pow)
            x, real = power.operands[2], power.type
            negate = module.add_function(real, real, control=FunctionControl.Pure)
            local = negate.add_variable(real)
            body = negate.first.end
            body.store(local, body.build(Op.FNegate, *negate.parameters, type=real))
            exit = negate.first.after.add_block()
            body.build(Op.Branch, exit)
            exit.end.build(Op.ReturnValue, exit.end.load(local))
            self.assertIs(exit.last.split_block(), negate.last)

            is_small = power.before.build(
                Op.FOrdLessThan, x, real.constant(0.5), type=module.bool_type()
            )
            choice = power.before.add_if(is_small, with_else=True)
            other = choice.otherwise.build(Op.FAdd, x, x, type=real)
            value = choice.phi(choice.then.call(negate, x), other)
            self.assertIs(power.block, choice.merge)
            again = choice.merge.end.build(Op.Phi, type=real)
            again.operands.append(*value.operands)
            power.replace(again)
            value.erase()

        self.assert_computes(run(edit, FADE), self.fade_with("(x < 0.5 ? -x : x + x)"))

    def test_a_loop_may_erase_what_is_ahead(self):
        def edit(module):
            for instruction in function_named(module, "main").instructions():
                visited.append(instruction.opcode)
                if instruction.opcode == Op.FunctionCall:
                    while not instruction.next.is_terminator:
                        instruction.block.last.previous.erase()
            self.assertTrue(module.run("-O"))
            self.assertFalse(module.run("--dead-code"))
            self.assertEqual([each.opcode for each in module.instructions()], [Op.Return])

        visited = []
        run(edit, FADE)
        self.assertEqual(visited[-2:], [Op.FunctionCall, Op.Return])

    def test_new_variables(self):
        def edit(module):
            (entry,) = module.entry_points
            real, end = module.float_type(), entry.function.last.end
            block = module.struct_type(real, real.vector(4).array(8))
            log = module.add_descriptor(StorageClass.StorageBuffer, block, set=3)
            self.assertEqual(module.free_binding(3), 1)
            position = end.load(entry.add_input(real.vector(4), BuiltIn.FragCoord))
            end.store(end.access_chain(log, 1, 5), position)
            end.store(entry.add_output(real), end.load(entry.add_input(real, 6)))
            private = StorageClass.Private
            entry.add_to_interface(module.declare(Op.Variable, private, type=real.pointer(private)))

        result = run(edit, FADE)
        harness.validate(result, env="vulkan1.3")
        (entry,) = spvkit.reflect(result).entry_points
        (log,) = entry.descriptors
        self.assertEqual(
            (log.set, log.binding, log.kind, log.access), (3, 0, "storage_buffer", "write")
        )
        self.assertEqual(log.type.struct.members[1].offset, 16)
        self.assertEqual({v.built_in or v.location for v in entry.inputs}, {0, 6, "FragCoord"})
        self.assertEqual({v.location for v in entry.outputs}, {0, 1})

    def test_injected_code(self):
        source = """#version 450
            layout(binding = 0) buffer Counter { uint calls; };
            float twice(float x) { return x + x; }
            void count() { atomicAdd(calls, 1); }
            void main() {}"""
        compiled = support.glsl(source, "--keep-uncalled", stage="frag")
        code = spvkit.make_library(compiled, exports=["twice", "count"], drop_entry_points=True)

        def double(module):
            (power,) = module.instructions(Glsl.Pow)
            power.replace(power.before.call(module.add_library(code)["twice"], power.operands[2]))

        def count(module):
            library = module.add_library(code, "counter")
            library.bind("Counter", set=2, binding=5)
            module.entry_points[0].function.last.end.call(library["count"])

        self.assert_computes(spvkit.optimize(FADE, double, "-O"), self.fade_with("x + x"))
        (counter,) = spvkit.reflect(run(count, FADE)).descriptors
        self.assertEqual((counter.set, counter.binding, counter.atomic), (2, 5, True))

    def test_neighbouring_stages(self):
        def look(module):
            (entry,) = module.entry_points
            other = entry.next_stage or entry.previous_stage
            self.assertIs(other, entry.next_stage or entry.previous_stage)
            self.assertRaisesRegex(ValueError, "another module", entry.function.dominates, other)
            seen.append((entry.stage.name, other.stage.name, other.module.name))
            kept.append(other)

        stages = {"v": VERTEX, "f": FRAGMENT}
        recipe = spvkit.Recipe("-O", passes={"after-packing": look})
        prepared = [spvkit.Prepared(data, recipe, name=name) for name, data in stages.items()]
        for arguments in ([stages, recipe], [prepared]):
            seen, kept = [], []
            spvkit.pipeline(*arguments)
            self.assertCountEqual(seen, [("Vertex", "Fragment", "f"), ("Fragment", "Vertex", "v")])
            self.assertRaises(spvkit.StaleHandleError, str, kept[0])


class Placement(support.TestCase):
    def test_places_and_order(self):
        def counting(label):
            return lambda module: seen.append(
                (label, len(list(module.instructions(Op.FunctionCall))))
            )

        seen = []
        passes = {"end": counting("c"), "start": [counting("a"), counting("b")]}
        spvkit.optimize(FADE, counting("first"), "-O", counting("last"), passes=passes)
        self.assertEqual(seen, [("first", 1), ("a", 1), ("b", 1), ("c", 0), ("last", 0)])
        with self.assertRaisesRegex(spvkit.InvalidArgumentError, "after-ssa"):
            spvkit.optimize(FADE, "-O", passes={"after-sa": print})

    def test_a_function_named_like_a_flag_hides_nothing(self):
        for name in ("inline", "insert", "stats", "werror", "größe"):
            seen = []
            function = lambda module, seen=seen: seen.append(1)  # noqa: E731
            function.__name__ = name
            result = spvkit.optimize(FADE, "--inline", function, passes={"end": function})
            self.assertEqual((result, seen), (spvkit.optimize(FADE, "--inline"), [1, 1]))

    def test_flags_name_a_pass_and_give_it_options(self):
        def budget(module, *, strict=False, limit=4, label="none"):
            """Checks the budget."""
            seen.append((strict, limit, label))

        seen = []
        flags = "-O", "--insert=budget@start", "--budget=strict,limit=9,label=x"
        recipe = spvkit.Recipe(*flags, plugins=[budget])
        spvkit.optimize(FADE, recipe)
        self.assertEqual(seen, [(False, 4, "none"), (True, 9, "x")])
        self.assertIn("Checks the budget.", spvkit.list_passes(recipe))
        with self.assertRaisesRegex(spvkit.InvalidArgumentError, "limit"):
            spvkit.Recipe("--budget=limt=1", plugins=[budget])
        with self.assertRaisesRegex(spvkit.InvalidArgumentError, "limit"):
            spvkit.optimize(FADE, spvkit.Recipe("--budget=limit=x", plugins=[budget]))

    def test_every_job_with_a_recipe_takes_passes(self):
        seen = []
        passes = {"after-ssa": lambda module: seen.append(module.entry_points[0].stage.name)}
        spvkit.link([VERTEX], "-O", passes=passes)
        spvkit.translate_dxil(support.DXIL, "-O", passes=passes)
        spvkit.Variants(compute(), passes=passes)
        spvkit.pipeline([VERTEX, FRAGMENT], passes=passes)
        self.assertEqual(seen, ["Vertex", "Fragment", "GLCompute", "Vertex", "Fragment"])

    def test_messages_have_their_place(self):
        def lint(module):
            (power,) = module.instructions(Glsl.Pow)
            power.note("a")
            power.warn("b")
            power.error("c")

        with self.assertRaises(spvkit.InvalidInputError) as caught:
            spvkit.optimize(compute(), lint)
        self.assertEqual(
            [(d.severity, d.message, d.file, d.line) for d in caught.exception.diagnostics],
            [
                (s, f"{m} [lint]", "shader.comp", 9)
                for s, m in zip(("note", "warning", "error"), "abc")
            ],
        )
