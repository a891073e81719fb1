/* Specialization constants that share an id. Equal ones merge as any constants do. Others clash
 * only where one entry point reaches both, since the host gives values to each stage apart. */
#include "analysis/layout.h"
#include "analysis/resources.h"
#include "analysis/spec_keys.h"
#include "base/numerals.h"
#include "jobs/link/linker.h"
#include "jobs/link/names.h"

typedef struct Checker {
    Linker *l;
    Module *m;
    BitSet contested;  /* constants whose id another input gives to a different one */
    KeyTable declared; /* whether a unit declares a constant */
    BitSet used;       /* by any entry point */

    IndexMap stamps; /* the walk that last met each id */
    uint32_t stamp;
    IdVec work;
} Checker;

void link_note_spec_constants(Linker *l)
{
    uint32_t spec_id;
    ir_foreach(l->m, SECTION_GLOBALS, id)
        if (find_spec_id(l->m, id, &spec_id))
            vec_push(l->arena, &l->spec_constants, id);
}

static bool same_default(const Module *m, Id a, Id b)
{
    const Inst *x = ir_inst(m, a), *y = ir_inst(m, b);
    return ir_same_words(x, y) && ir_same_words(ir_inst(m, x->type), ir_inst(m, y->type));
}

static void note_spec_constant(const Linker *l, Id constant)
{
    const Module *m = l->m;
    uint64_t bits = 0;
    constant_default_bits(m, constant, &bits);
    Text value = {.arena = l->arena};
    Id type = ir_type_of(m, constant);
    uint32_t width = ir_scalar_width(m, type);
    if (ir_is_ieee_float(m, type) && float_classify(float_format(width), bits) < FLOAT_INFINITE)
        numeral_put_shortest(&value, float_format(width), bits);
    else if (ir_op(m, type) == OpTypeFloat)
        text_printf(&value, "0x%llx", (unsigned long long)bits);
    else if (ir_op(m, type) == OpTypeBool)
        text_put(&value, bits ? "true" : "false");
    else if (OPERAND_OR_ZERO(m, type, IntType, is_signed))
        text_printf(&value, "%lld", (long long)sign_extend(bits, width));
    else
        text_put_unsigned(&value, bits);
    link_report(l, SPK_NOTE, constant, "declared here as %s = %s",
                symbol_signature(m, constant, STYLE_GLSL), text_string(&value));
}

static uint32_t *declaration(Checker *c, const Unit *unit, Id constant)
{
    keys_put(&c->declared, WORDS(unit->first, constant));
    return keys_find(&c->declared);
}

/* glslang repeats an id for a workgroup size, and what a program does with its own ids is its own
 * affair. But two names in a library come from an earlier link, which could only warn. */
static bool may_share_id(Checker *c, Id a, Id b)
{
    if (same_default(c->m, a, b))
        return true;
    bool are_named = ir_name(c->m, a, IR_NO_MEMBER) && ir_name(c->m, b, IR_NO_MEMBER);
    vec_foreach(const Unit, unit, &c->l->units)
        if ((unit->has_entry_points || !are_named) && *declaration(c, unit, a) &&
            *declaration(c, unit, b))
            return true;
    return false;
}

/* The first constant with this one's id that the table has met. */
static Id first_with_id(const Checker *c, KeyTable *table, Id constant)
{
    uint32_t spec_id = 0;
    find_spec_id(c->m, constant, &spec_id);
    keys_put(table, &spec_id, 1);
    return keys_first(table, constant);
}

/* Returns whether there is any. */
static bool find_contested(Checker *c)
{
    KeyTable by_spec_id = keys_make(c->l->arena);
    bool has_any = false;
    vec_foreach(const Id, original, &c->l->spec_constants) {
        Id constant = ir_resolve(c->m, *original), first = first_with_id(c, &by_spec_id, constant);
        *declaration(c, link_unit_of(c->l, *original), constant) = true;
        if (!same_default(c->m, first, constant)) {
            bitset_add(&c->contested, first);
            has_any = true;
        }
    }
    vec_foreach(const Id, original, &c->l->spec_constants) {
        Id constant = ir_resolve(c->m, *original);
        if (bitset_has(&c->contested, first_with_id(c, &by_spec_id, constant)))
            bitset_add(&c->contested, constant);
    }
    return has_any;
}

static void visit(Checker *c, Id id)
{
    Id parent = ir_parent(c->m, id);
    if ((parent == SECTION_GLOBALS || parent == SECTION_FUNCTIONS) &&
        map_get(&c->stamps, id) != c->stamp) {
        map_set(&c->stamps, id, c->stamp);
        vec_push(c->l->arena, &c->work, id);
    }
}

static void visit_operands(Checker *c, Id id)
{
    const Inst *inst = ir_inst(c->m, id);
    if (ir_is_debug_info(c->m, inst))
        return;
    visit(c, inst->type);
    ir_foreach_id(inst, ref)
        visit(c, *ref);
}

/* Adds to `work` all that its members use, through types too. */
static void visit_all(Checker *c)
{
    for (uint32_t i = 0; i < c->work.count; i++) {
        Id owner = c->work.data[i];
        visit_operands(c, owner);
        if (ir_op(c->m, owner) == OpFunction)
            ir_foreach_in_function(c->m, owner, id)
                visit_operands(c, id);
    }
}

static void report_clash(Checker *c, spk_severity severity, Id first, Id second)
{
    uint32_t spec_id = 0;
    find_spec_id(c->m, second, &spec_id);
    if (!bitset_add(&c->l->reported, second))
        return;
    link_report(c->l, severity, second,
                "specialization id clash: id %u has another type or default in %s", spec_id,
                link_unit_of(c->l, first)->name);
    note_spec_constant(c->l, second);
    note_spec_constant(c->l, first);
}

/* Checks what the roots that were just visited use together, and ends the walk. */
static void check_walk(Checker *c, spk_severity severity)
{
    KeyTable by_spec_id = keys_make(c->l->arena);
    visit_all(c);
    vec_foreach(const Id, id, &c->work) {
        if (!bitset_has(&c->contested, *id))
            continue;
        bitset_add(&c->used, *id);
        Id first = first_with_id(c, &by_spec_id, *id);
        if (!may_share_id(c, first, *id))
            report_clash(c, severity, MIN(first, *id), MAX(first, *id));
    }
    c->work.count = 0;
    c->stamp++;
}

static void visit_entry_point(Checker *c, Id entry_point)
{
    EntryPointView view = ir_view_entry_point(c->m, entry_point);
    visit_operands(c, entry_point);
    if (!link_has_workgroups(view.model))
        return;
    visit(c, workgroup_size_constant(c->m));
    ir_foreach(c->m, SECTION_EXECUTION_MODES, mode)
        if (ir_as_mode(c->m, mode)->function == view.function)
            visit_operands(c, mode);
}

void link_check_spec_ids(Linker *l, bool is_complete)
{
    Checker c = {.l = l,
                 .m = l->m,
                 .contested = bitset_make(l->arena, 0),
                 .declared = keys_make(l->arena),
                 .used = bitset_make(l->arena, 0),
                 .stamps = {.arena = l->arena},
                 .stamp = 1};
    if (!find_contested(&c))
        return;
    ir_foreach(l->m, SECTION_ENTRY_POINTS, id) {
        visit_entry_point(&c, id);
        check_walk(&c, SPK_ERROR);
    }
    if (link_has_flag(l, SPK_LINK_CREATE_LIBRARY)) {
        vec_foreach(const Id, definition, &l->definitions)
            visit(&c, *definition);
        check_walk(&c, SPK_WARNING);
    }
    /* Or reflection would show the id twice, and --spec would have to suit both. */
    vec_foreach(const Id, id, &l->spec_constants)
        if (is_complete && bitset_has(&c.contested, *id) && !bitset_has(&c.used, *id) &&
            !link_unit_of(l, *id)->has_entry_points)
            ir_remove_decoration(l->m, *id, IR_NO_MEMBER, DecorationSpecId);
}
