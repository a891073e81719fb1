/* The function table, and the guards that stop a failure before it reaches a plugin's frames. */
#include "driver/plugin/host.h"

_Static_assert((int)SPK_CAPABILITIES == SECTION_CAPABILITIES &&
                   (int)SPK_IMPORTS == SECTION_IMPORTS &&
                   (int)SPK_ENTRY_POINTS == SECTION_ENTRY_POINTS &&
                   (int)SPK_SOURCES == SECTION_SOURCES && (int)SPK_NAMES == SECTION_NAMES &&
                   (int)SPK_DECORATIONS == SECTION_DECORATIONS &&
                   (int)SPK_GLOBALS == SECTION_GLOBALS && (int)SPK_FUNCTIONS == SECTION_END - 1 &&
                   (int)SPK_NO_MEMBER == IR_NO_MEMBER,
               "plugins hold these numbers, so a change to the IR's needs a translation here");

static const Id no_ids[] = {0};

/* While a plugin runs, the context's way out is the host's `escape`. Each guard aims that at its
 * own frame. */
#define ENTER(name, fallback)                                                                      \
    if (host_of(pass)->status)                                                                     \
        return fallback;                                                                           \
    host_of(pass)->call = #name;                                                                   \
    if (setjmp(host_of(pass)->escape)) {                                                           \
        host_of(pass)->status = host_of(pass)->m->context->failure;                                \
        return fallback;                                                                           \
    }

#define UNWRAP(...) __VA_ARGS__

#define GUARD(Result, name, parameters, arguments, fallback)                                       \
    static Result guard_##name(spk_pass *pass, UNWRAP parameters)                                  \
    {                                                                                              \
        ENTER(name, fallback)                                                                      \
        return host_##name(host_of(pass), UNWRAP arguments);                                       \
    }

#define GUARD_VOID(name, parameters, arguments)                                                    \
    static void guard_##name(spk_pass *pass, UNWRAP parameters)                                    \
    {                                                                                              \
        ENTER(name, )                                                                              \
        host_##name(host_of(pass), UNWRAP arguments);                                              \
    }

typedef const uint32_t *Operands;

GUARD(const char *, option, (const char *name), (name), NULL)
GUARD(void *, allocate, (size_t size), (size), NULL)
GUARD(bool, run_builtin, (const char *flag), (flag), false)
GUARD(uint32_t, use_count, (Id id), (id), 0)
GUARD(bool, next_use, (Id id, spk_use *use), (id, use), false)
GUARD(const Id *, annotations, (Id target), (target), no_ids)
GUARD(bool, has_extension, (const char *name), (name), false)
GUARD(const Id *, successors, (Id block), (block), no_ids)
GUARD(const Id *, predecessors, (Id block), (block), no_ids)
GUARD(const Id *, callees, (Id function), (function), no_ids)
GUARD(const Id *, callers, (Id function), (function), no_ids)
GUARD(const Id *, reached_functions, (Id function), (function), no_ids)
GUARD(bool, is_reachable, (Id id), (id), false)
GUARD(bool, dominates, (Id a, Id b), (a, b), false)
GUARD(Id, immediate_dominator, (Id id), (id), 0)
GUARD(Id, loop, (Id id), (id), 0)
GUARD(Id, outer_loop, (Id id), (id), 0)
GUARD(Id, build, (Id where, uint32_t op, Id type, Operands words, size_t count),
      (where, op, type, words, count), 0)
GUARD(Id, build_glsl, (Id where, uint32_t op, Id type, Operands words, size_t count),
      (where, op, type, words, count), 0)
GUARD(Id, declare, (uint32_t op, Id type, Operands words, size_t count), (op, type, words, count),
      0)
GUARD(Id, constant, (Id type, uint64_t bits), (type, bits), 0)
GUARD(Id, add_function, (Id type, uint32_t control), (type, control), 0)
GUARD(Id, add_block, (Id where), (where), 0)
GUARD(Id, add_string, (const char *text), (text), 0)
GUARD(Id, add_import, (const char *name), (name), 0)
GUARD(Id, split_block, (Id at), (at), 0)
GUARD(Id, add_phi, (const spk_if *made, Id a, Id b), (made, a, b), 0)
GUARD_VOID(report, (uint32_t level, Id at, const char *format, va_list arguments),
           (level, at, format, arguments))
GUARD_VOID(add_capability, (uint32_t capability), (capability))
GUARD_VOID(add_extension, (const char *name), (name))
GUARD_VOID(add_to_interface, (Id entry_point, Id variable), (entry_point, variable))
GUARD_VOID(decorate, (Id target, uint32_t member, uint32_t kind, Operands words, size_t count),
           (target, member, kind, words, count))
GUARD_VOID(set_name, (Id target, uint32_t member, const char *name), (target, member, name))
GUARD_VOID(set_operand, (Id id, uint32_t index, uint32_t word), (id, index, word))
GUARD_VOID(append_operands, (Id id, Operands words, size_t count), (id, words, count))
GUARD_VOID(rewrite, (Id id, uint32_t op, Id type, Operands words, size_t count),
           (id, op, type, words, count))
GUARD_VOID(copy_source, (Id id, Id from), (id, from))
GUARD_VOID(move, (Id id, Id where), (id, where))
GUARD_VOID(replace_uses, (Id id, Id replacement), (id, replacement))
GUARD_VOID(replace, (Id id, Id replacement), (id, replacement))
GUARD_VOID(erase, (Id id), (id))
GUARD_VOID(add_if, (Id at, Id condition, bool with_else, spk_if *made),
           (at, condition, with_else, made))

static void report_formatted(spk_pass *pass, uint32_t level, Id at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    guard_report(pass, level, at, format, arguments);
    va_end(arguments);
}

static void clear_and_add_if(spk_pass *pass, Id at, Id condition, bool with_else, spk_if *made)
{
    if (made)
        *made = (spk_if){0};
    guard_add_if(pass, at, condition, with_else, made);
}

const spk_pass host_table = {
    .size = sizeof(spk_pass),
    .option = guard_option,
    .report = report_formatted,
    .failed = query_failed,
    .allocate = guard_allocate,
    .run_builtin = guard_run_builtin,
    .first = query_first,
    .last = query_last,
    .first_parameter = query_first_parameter,
    .next = query_next,
    .previous = query_previous,
    .parent = query_parent,
    .function_of = query_function_of,
    .id_bound = query_id_bound,
    .exists = query_exists,
    .opcode = query_opcode,
    .glsl_opcode = query_glsl_opcode,
    .traits = query_traits,
    .type = query_type,
    .operand_count = query_operand_count,
    .operand = query_operand,
    .operands = query_operands,
    .operand_is_id = query_operand_is_id,
    .string = query_string,
    .source = query_source,
    .use_count = guard_use_count,
    .next_use = guard_next_use,
    .pointee_type = query_pointee_type,
    .element_type = query_element_type,
    .element_count = query_element_count,
    .scalar_type = query_scalar_type,
    .constant_value = query_constant_value,
    .name = query_name,
    .decoration = query_decoration,
    .annotations = guard_annotations,
    .has_capability = query_has_capability,
    .has_extension = guard_has_extension,
    .execution_mode = query_execution_mode,
    .successors = guard_successors,
    .predecessors = guard_predecessors,
    .callees = guard_callees,
    .callers = guard_callers,
    .reached_functions = guard_reached_functions,
    .is_reachable = guard_is_reachable,
    .dominates = guard_dominates,
    .immediate_dominator = guard_immediate_dominator,
    .loop = guard_loop,
    .outer_loop = guard_outer_loop,
    .build = guard_build,
    .build_glsl = guard_build_glsl,
    .declare = guard_declare,
    .constant = guard_constant,
    .add_function = guard_add_function,
    .add_block = guard_add_block,
    .add_string = guard_add_string,
    .add_capability = guard_add_capability,
    .add_extension = guard_add_extension,
    .add_import = guard_add_import,
    .add_to_interface = guard_add_to_interface,
    .decorate = guard_decorate,
    .set_name = guard_set_name,
    .set_operand = guard_set_operand,
    .append_operands = guard_append_operands,
    .rewrite = guard_rewrite,
    .copy_source = guard_copy_source,
    .move = guard_move,
    .replace_uses = guard_replace_uses,
    .replace = guard_replace,
    .erase = guard_erase,
    .split_block = guard_split_block,
    .add_if = clear_and_add_if,
    .add_phi = guard_add_phi,
};
