"""Exceptions and mistakes in a pass end as exceptions, and leave the interpreter well."""

import contextlib
import copy
import gc
import inspect
import os
import random
import signal
import traceback
import weakref
from concurrent.futures import ThreadPoolExecutor

import spvkit
import support
from spvkit.spirv import Decoration, Glsl, Op, StorageClass
from support import FADE, compute, run


def power_of(module):
    return next(module.instructions(Glsl.Pow))


def members_of(value):
    return [name for name in dir(type(value)) if not name.startswith("_")]


class Exceptions(support.TestCase):
    def test_they_come_back_whole(self):
        def failing(module):
            try:
                {}["key"]
            except KeyError as cause:
                raise error from cause

        for error in (RuntimeError("mine"), KeyboardInterrupt(), SystemExit(3), StopIteration()):
            later, said = [], []
            try:
                spvkit.optimize(
                    FADE,
                    "-O",
                    passes={"start": failing, "end": later.append},
                    on_diagnostic=said.append,
                )
            except BaseException as caught:
                self.assertIs(caught, error)
            self.assertIsInstance(error.__cause__, KeyError)
            self.assertEqual(traceback.extract_tb(error.__traceback__)[-1].name, "failing")
            self.assertEqual((later, said), ([], []))

    def test_a_signal_that_arrives_in_c(self):
        """Python raises it on entering the next callback, before any `try` there."""
        source = """
            #include <signal.h>
            #include <spvkit/plugin.h>
            static void run(spk_pass *pass) {
                raise(SIGINT);
                if (pass->input_name)
                    pass->report(pass, SPK_REPORT_NOTE, 0, "note");
            }
            SPK_PLUGIN_ENTRY(interrupting) {
                static const spk_pass_info pass = {sizeof pass, "interrupt", "", run};
                static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "t", 0, &pass, 1};
                return &plugin;
            }"""
        recipe = spvkit.Recipe("--interrupt", plugins=[self.plugin(source)])
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        later = []
        for steps, name in [
            ([], None),
            ([], "noted"),
            ([later.append], None),
            ([later.append], "noted"),
        ]:
            self.assertRaises(KeyboardInterrupt, spvkit.optimize, FADE, recipe, *steps, name=name)
        self.assertEqual(later, [])
        spvkit.validate(FADE)

    def test_jobs_inside_a_pass(self):
        def outer(module):
            with self.assertRaises(ZeroDivisionError):
                spvkit.optimize(module.binary(), lambda _: 1 / 0)
            spvkit.optimize(FADE, lambda _: module.note("from inside"))

        said = []
        run(outer, on_diagnostic=said.append)
        self.assertEqual([each.message for each in said], ["from inside [under_test]"])

    def test_a_pass_that_would_not_run(self):
        def generator(module):
            yield

        async def coroutine(module):
            pass

        for function in (generator, coroutine, 4, lambda: None):
            self.assertRaises(TypeError, spvkit.optimize, FADE, passes={"end": function})

    def test_a_recipe_frees_its_passes(self):
        def function(module):
            kept.append(module.functions)

        kept, reference = [], weakref.ref(function)
        spvkit.optimize(FADE, function)
        del function, kept[:]
        gc.collect()
        self.assertIsNone(reference())


class Handles(support.TestCase):
    def test_after_the_pass(self):
        def keep(module):
            power = power_of(module)
            kept.update(module=module, power=power, walk=module.instructions(), place=power.before)
            kept.update(operands=power.operands, function=power.function)
            if fails:
                raise KeyError

        def use_in_another(module):
            with self.assertRaises(spvkit.StaleHandleError):
                power_of(module).replace(kept["power"])
            self.assertRaises(spvkit.StaleHandleError, str, kept["power"])

        for fails in (False, True):
            kept = {}
            with self.assertRaises(KeyError) if fails else contextlib.nullcontext():
                spvkit.optimize(FADE, keep, use_in_another)
            for use in (
                lambda k: k["module"].functions,
                lambda k: k["power"].opcode,
                lambda k: k["operands"][0],
                lambda k: next(k["walk"]),
                lambda k: k["place"].build(Op.Nop),
                lambda k: list(k["function"]),
            ):
                self.assertRaisesRegex(spvkit.StaleHandleError, "ended", use, kept)
            self.assertFalse(kept["power"].exists)
            self.assertEqual(repr(kept["power"]), "<stale Instruction>")

    def test_after_erasing_and_the_job_goes_on(self):
        def edit(module):
            power = power_of(module)
            x, fade = power.operands[2], power.function
            power.replace(x)
            self.assertRaisesRegex(spvkit.StaleHandleError, "erased", getattr, power, "type")
            self.assertRaises(
                spvkit.StaleHandleError, x.after.build, Op.FNegate, power, type=x.type
            )
            module.run("-O")
            self.assertRaises(spvkit.StaleHandleError, getattr, fade, "name")

        self.assertNotIn("Pow", spvkit.disassemble(run(edit, FADE)))

    def test_another_thread_and_copies(self):
        def check(module):
            with ThreadPoolExecutor(1) as pool:
                self.assertRaisesRegex(RuntimeError, "thread", pool.submit(str, module).result)
            self.assertRaises(TypeError, copy.copy, power_of(module))

        run(check)

    def test_a_debugger_may_read_every_property(self):
        def check(module):
            parts = [module, *module.globals, *module.entry_points, *module.section("decorations")]
            for function in module.functions:
                parts += [function, *function.parameters, *function, *function.instructions()]
            for part in parts:
                for name in members_of(part):
                    repr(getattr(part, name))

        self.assertEqual(run(check), spvkit.optimize(compute()))


class WrongCalls(support.TestCase):
    def assert_fails(self, kind, pattern, mistake):
        """It raises at once, and the job fails even so."""

        def careless(module):
            self.assertRaisesRegex(kind, pattern, mistake, power_of(module))

        self.assertRaisesRegex(kind, pattern, spvkit.optimize, FADE, careless)

    def test_what_the_library_refuses(self):
        refused = spvkit.InvalidOutputError
        self.assert_fails(refused, "needs a result type", lambda p: p.before.build(Op.FNegate, p))
        self.assert_fails(refused, "--dead-code", lambda p: p.module.run("--dead-cod"))
        with self.assertRaisesRegex(refused, "left the module invalid"):
            spvkit.optimize(FADE, lambda module: power_of(module).erase())

    def test_a_number_is_never_taken_for_an_instruction(self):
        def negate(number):
            return lambda p: p.after.build(Op.FNegate, number(p), type=p.type)

        self.assert_fails(spvkit.InvalidOutputError, r"constant\(", negate(lambda _: 1))
        self.assert_fails(TypeError, r"constant\(", negate(hash))
        for width in (lambda p: p, lambda _: " "):
            self.assert_fails(TypeError, "an int", lambda p, w=width: p.module.float_type(w(p)))

    def test_what_is_refused_before_the_call(self):
        def check(module):
            power = power_of(module)
            for mistake in (
                lambda: power.operands.__setitem__(2, 1),
                lambda: power.operands.__setitem__(2, 1.0),
                lambda: power.operands.__setitem__(1, power),
                lambda: power.operands.__setitem__(1, "a"),
                lambda: power.before.build(Glsl.FAbs, 1, type=power.type),
                lambda: power.block.before.build(Op.Nop),
                lambda: power.move(power.block.before),
                lambda: power.before.add_block(),
                lambda: power.replace(None),
                lambda: list(module.instructions("OpLoad")),
            ):
                self.assertRaises(TypeError, mistake)

        self.assertEqual(run(check, FADE), spvkit.optimize(FADE))

    def test_random_calls(self):
        """Any method with any arguments: the job gives a valid module, or raises."""

        def stumble(module):
            parts = [module, *module.entry_points, *module.functions, *module.instructions()]
            parts += [
                *dice.sample(module.globals, 8),
                *module.functions[1],
                power_of(module).before,
            ]
            plain = [
                None,
                0,
                1,
                -1,
                2**32,
                0.5,
                "",
                "-O",
                b"",
                Op.FAdd,
                Op.Phi,
                Op.Branch,
                Glsl.FAbs,
            ]
            plain += [Decoration.Location, StorageClass.Input]
            for _ in range(dice.randrange(40)):
                part = dice.choice(parts)
                with contextlib.suppress(
                    TypeError, ValueError, OverflowError, spvkit.StaleHandleError
                ):
                    result = getattr(part, dice.choice(members_of(part)))
                    if callable(result):
                        wanted = inspect.signature(result).parameters.values()
                        count = sum(p.kind is not p.KEYWORD_ONLY for p in wanted)
                        result = result(
                            *(dice.choice(dice.choice([parts, plain])) for _ in range(count))
                        )
                    if type(result).__module__.startswith("spvkit._") and not isinstance(
                        result, (tuple, int)
                    ):
                        parts.append(result)

        outcomes = []
        for seed in range(int(os.environ.get("SPVKIT_PYTHON_SEEDS", 150))):
            dice = random.Random(seed)
            with self.subTest(seed):
                try:
                    spvkit.validate(
                        spvkit.optimize(FADE, stumble, on_diagnostic=id), on_diagnostic=id
                    )
                    outcomes.append("valid")
                except (spvkit.InvalidOutputError, TypeError):
                    outcomes.append("refused")
                except spvkit.InvalidInputError as error:
                    self.assertRegex(str(error), r"error: .*\[stumble\]")
        self.assertEqual(set(outcomes), {"valid", "refused"})
