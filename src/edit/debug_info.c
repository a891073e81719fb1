#include "edit/debug_info.h"

/* The args of DebugGlobalVariable, DebugScope and DebugInlinedAt. */
enum {
    GLOBAL_ARG_LINKAGE_NAME = 8,
    GLOBAL_ARG_VARIABLE = 9,
    GLOBAL_ARG_FLAGS = 10,
    SCOPE_ARG_SCOPE = 2,
    SCOPE_ARG_INLINED_AT = 3,
    INLINED_ARG_OUTER = 4
};

void debug_emit_value(Builder *b, Id declare, Id value)
{
    Module *m = b->m;
    Id id = ir_clone(m, ir_inst(m, declare));
    Inst *inst = ir_inst(m, id);
    as_ext_inst(inst)->number = ExtDebugValue;
    inst->args[DEBUG_ARG_VALUE] = value;
    if (b->location)
        inst->location = b->location;
    ir_insert(m, b->block, b->before, id);
}

/* A copy of `id`, in no list, whose args end with `value` at `index`. */
static Id copy_with_arg(Module *m, Id id, uint32_t index, uint32_t value)
{
    const Inst *inst = ir_inst(m, id);
    WordVec args = {0};
    words_append(m->arena, &args, inst->args, MIN(inst->count, index));
    vec_push(m->arena, &args, value);
    Id copy = ir_create(m, inst->op, inst->type, args.data, args.count);
    ir_inst(m, copy)->location = inst->location;
    return copy;
}

void debug_declare_element(Module *m, Id declare, Id variable, uint32_t index)
{
    const Inst *inst = ir_inst(m, declare);
    if (ir_ext_set(m, inst) != EXT_SET_SHADER_DEBUG_INFO)
        return; /* the other sets' DebugDeclare takes no indices */
    Id copy = copy_with_arg(m, declare, inst->count, ir_const_uint(m, index));
    ir_inst(m, copy)->args[DEBUG_ARG_VALUE] = variable;
    ir_insert_before(m, declare, copy);
}

Id debug_described_global(const Module *m, const Inst *inst)
{
    bool describes =
        ir_is_debug_op(m, inst, ExtDebugGlobalVariable) && inst->count > GLOBAL_ARG_FLAGS;
    return describes && ir_arg_is_id(inst, GLOBAL_ARG_VARIABLE) ? inst->args[GLOBAL_ARG_VARIABLE]
                                                                : 0;
}

void debug_declare_former_global(Module *m, Id description, Id local)
{
    const Inst *global = ir_inst(m, description);
    Id set = as_ext_inst(global)->set, place = ir_block_body(m, ir_parent(m, local));
    while (ir_next(m, place) && !m->locations.data[ir_inst(m, place)->location].scope)
        place = ir_next(m, place);

    /* The two agree from the name to the parent scope. */
    uint32_t args[GLOBAL_ARG_LINKAGE_NAME + 1];
    memcpy(args, global->args, sizeof args);
    args[OPERAND_INDEX(ExtInstOperands, number)] = ExtDebugLocalVariable;
    args[GLOBAL_ARG_LINKAGE_NAME] = global->args[GLOBAL_ARG_FLAGS];
    Id variable = ir_add(m, SECTION_GLOBALS, OpExtInst, global->type, args, COUNT_OF(args));
    Id expression =
        ir_add(m, SECTION_GLOBALS, OpExtInst, global->type, WORDS(set, ExtDebugExpression));
    Builder b = builder_before(m, ir_block_body(m, ir_parent(m, local)));
    b.location = ir_inst(m, place)->location;
    build(&b, OpExtInst, global->type, WORDS(set, ExtDebugDeclare, variable, local, expression));
}

bool debug_is_imported(const Module *m)
{
    ir_foreach(m, SECTION_IMPORTS, id)
        if (ext_set_is_debug_info((ExtSet)ir_inst(m, id)->ext_set))
            return true;
    return false;
}

void debug_forget_erased(Module *m)
{
    if (!debug_is_imported(m))
        return;

    Id none = 0;
    ir_foreach(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        if (!ir_is_debug_info(m, inst))
            continue;
        if (as_ext_inst(inst)->number == ExtDebugInfoNone)
            none = id;
        ir_foreach_id(inst, ref) {
            *ref = ir_resolve(m, *ref);
            bool became_local = ir_op(m, *ref) == OpVariable && ir_function_of(m, *ref);
            if (!ir_is_erased(m, *ref) && !became_local)
                continue;
            if (!none || ir_as_ext_inst(m, none)->set != as_ext_inst(inst)->set) {
                none = ir_create(m, OpExtInst, inst->type,
                                 WORDS(as_ext_inst(inst)->set, ExtDebugInfoNone));
                ir_insert_before(m, id, none);
            }
            *ref = none;
        }
    }
}

InlineSite debug_inline_sites(Module *m)
{
    return (InlineSite){.m = m, .locations = {.arena = m->arena}, .scopes = {.arena = m->arena}};
}

void debug_enter_inline_site(InlineSite *site, Id call)
{
    site->call = call;
    site->inlined_at = 0;
    site->first_new_id = site->m->id_count;
    site->first_new_location = site->m->locations.count;
}

static Id call_scope(const InlineSite *site)
{
    return site->m->locations.data[ir_inst(site->m, site->call)->location].scope;
}

static Id inlined_at_call(InlineSite *site)
{
    Module *m = site->m;
    if (site->inlined_at)
        return site->inlined_at;
    const Inst *scope = ir_inst(m, call_scope(site));
    uint32_t line = ir_source_position(m, site->call).line;
    if (ir_ext_set(m, scope) == EXT_SET_SHADER_DEBUG_INFO)
        line = ir_const_uint(m, line);
    Id outer = ir_arg(m, call_scope(site), SCOPE_ARG_INLINED_AT);
    const uint32_t args[] = {as_ext_inst(scope)->set, ExtDebugInlinedAt, line,
                             scope->args[SCOPE_ARG_SCOPE], outer};
    site->inlined_at = ir_add(m, SECTION_GLOBALS, OpExtInst, scope->type, args, outer ? 5 : 4);
    return site->inlined_at;
}

static Id copy_at_site(const InlineSite *site, Id original)
{
    Id copy = map_get(&site->scopes, original);
    return copy >= site->first_new_id ? copy : 0;
}

/* A copy of a chain of DebugInlinedAt that goes on to this call where the original ended. */
static Id extend_chain(InlineSite *site, Id chain)
{
    Module *m = site->m;
    IdVec links = {0};
    while (ir_is_debug_op(m, ir_inst(m, chain), ExtDebugInlinedAt) && !copy_at_site(site, chain)) {
        vec_push(m->arena, &links, chain);
        Id outer = ir_arg(m, chain, INLINED_ARG_OUTER);
        chain = outer < chain ? outer : 0; /* a bad input's chain could be a cycle */
    }
    Id extended = copy_at_site(site, chain) ? copy_at_site(site, chain) : inlined_at_call(site);
    while (links.count) {
        Id link = vec_pop(&links);
        extended = copy_with_arg(m, link, INLINED_ARG_OUTER, extended);
        ir_append(m, SECTION_GLOBALS, extended);
        map_set(&site->scopes, link, extended);
    }
    return extended;
}

static bool names_a_scope(const Module *m, Id mark)
{
    return ir_inst(m, mark)->count > SCOPE_ARG_SCOPE;
}

uint32_t debug_inlined_location(InlineSite *site, uint32_t location)
{
    Module *m = site->m;
    Location copy = m->locations.data[location];
    if (!names_a_scope(m, copy.scope) || !names_a_scope(m, call_scope(site)))
        return location;
    if (map_get(&site->locations, location) >= site->first_new_location)
        return map_get(&site->locations, location);

    if (!copy_at_site(site, copy.scope)) {
        Id chain = extend_chain(site, ir_arg(m, copy.scope, SCOPE_ARG_INLINED_AT));
        map_set(&site->scopes, copy.scope,
                copy_with_arg(m, copy.scope, SCOPE_ARG_INLINED_AT, chain));
    }
    copy.scope = copy_at_site(site, copy.scope);
    copy.verbatim = 0;
    vec_push(m->arena, &m->locations, copy);
    map_set(&site->locations, location, m->locations.count - 1);
    return m->locations.count - 1;
}

static bool refers_forward(const Module *m, const Inst *inst, const BitSet *earlier)
{
    ir_foreach_id(inst, ref) {
        Id section = ir_parent(m, *ref);
        /* Either opcode may name a function. */
        if ((section == SECTION_FUNCTIONS && inst->op != OpExtInst) ||
            (section == SECTION_GLOBALS && !bitset_has(earlier, *ref)))
            return true;
    }
    return false;
}

bool debug_mark_forward_references(Module *m)
{
    static const char extension[] = "SPV_KHR_relaxed_extended_instruction";
    if (!debug_is_imported(m))
        return false;
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    BitSet earlier = bitset_make(scratch, m->id_count);
    bool changed = false, is_needed = false;
    ir_foreach(m, SECTION_GLOBALS, id) {
        Inst *inst = ir_inst(m, id);
        if (ir_is_debug_info(m, inst) && ext_set_is_non_semantic(ir_ext_set(m, inst))) {
            Op op = refers_forward(m, inst, &earlier) ? OpExtInstWithForwardRefsKHR : OpExtInst;
            changed |= inst->op != op;
            inst->op = (uint16_t)op;
            is_needed |= op != OpExtInst;
        }
        bitset_add(&earlier, id);
    }
    arena_release(scratch, mark);
    if (is_needed && !ir_find_extension(m, extension)) {
        ir_add_extension(m, extension);
        changed = true;
    }
    if (changed)
        m->pristine = false;
    return changed;
}
