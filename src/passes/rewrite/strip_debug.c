/* Removing what does not affect execution. --strip-debug takes names, source text, line marks and
 * debug information, and leaves other non-semantic instructions, such as debugPrintf, with the
 * strings that they use. --strip-nonsemantic takes all non-semantic sets and HLSL's reflection. */
#include "passes/pass.h"

typedef struct Strip {
    Module *m;
    bool (*strips)(ExtSet set);
    BitSet used; /* by what stays */
    Changes changes;
} Strip;

static void erase(Strip *s, Id id)
{
    if (ir_is_pinned(s->m, id))
        return;
    ir_erase(s->m, id);
    s->changes = CHANGED_USES;
}

static void strip_list(Strip *s, Id container)
{
    ir_foreach(s->m, container, id) {
        Inst *inst = ir_inst(s->m, id);
        if (s->m->locations.count == 1)
            inst->location = 0;
        if (s->strips(ir_ext_set(s->m, inst)))
            erase(s, id);
        if (inst->op != IR_ERASED)
            ir_foreach_id(inst, ref)
                bitset_add(&s->used, *ref);
    }
}

static void strip_code(Strip *s)
{
    const Module *m = s->m;
    strip_list(s, SECTION_GLOBALS);
    strip_list(s, SECTION_FUNCTIONS);
    ir_foreach_function(m, function) {
        strip_list(s, ir_params(m, function));
        strip_list(s, function);
        ir_foreach(m, function, block)
            strip_list(s, block);
    }
}

static void erase_extension(Strip *s, const char *name)
{
    Id extension = ir_find_extension(s->m, name);
    if (extension)
        erase(s, extension);
}

static void strip_imports(Strip *s)
{
    Module *m = s->m;
    bool non_semantic_left = false;
    ir_foreach(m, SECTION_IMPORTS, id) {
        ExtSet set = (ExtSet)ir_inst(m, id)->ext_set;
        if (s->strips(set) && !bitset_has(&s->used, id))
            erase(s, id);
        non_semantic_left |= ext_set_is_non_semantic(set) && !ir_is_erased(m, id);
    }
    if (non_semantic_left)
        return;
    erase_extension(s, "SPV_KHR_non_semantic_info");
    erase_extension(s, "SPV_KHR_relaxed_extended_instruction");
}

/* What the host can see: the interface's variables with their types, and specialization constants.
 */
static BitSet find_reflected(const Module *m, Arena *arena)
{
    BitSet reflected = bitset_make(arena, m->id_count);
    IdVec types = {0};
    ir_foreach(m, SECTION_GLOBALS, id) {
        bool is_visible = op_is_variable(ir_op(m, id)) && !ir_is_own_memory(m, id) &&
                          ir_storage_of(m, id) != StorageClassWorkgroup;
        if (is_visible || ir_has_decoration(m, id, DecorationSpecId))
            bitset_add(&reflected, id);
        if (is_visible)
            vec_push(arena, &types, variable_data_type(m, id));
    }
    while (types.count) {
        Id type = vec_pop(&types);
        if (op_is_type(ir_op(m, type)) && bitset_add(&reflected, type))
            ir_foreach_id(ir_inst(m, type), ref)
                vec_push(arena, &types, *ref);
    }
    return reflected;
}

const ValueType kept_names_value = {"keep-reflection", CHOICE_FIELD({"keep-reflection", true}),
                                    .is_optional = true};

Changes pass_strip_debug(Pass *pass)
{
    Module *m = pass->m;
    Strip s = {m, ext_set_is_debug_info, bitset_make(pass->scratch, m->id_count), 0};
    if (m->locations.count > 1) {
        m->locations.count = 1;
        m->pristine = false;
        s.changes = CHANGED_USES;
    }
    strip_code(&s);
    ir_foreach(m, SECTION_SOURCES, id)
        if (!bitset_has(&s.used, id))
            erase(&s, id);
    BitSet kept = pass->value->parts[0].number ? find_reflected(m, pass->scratch) : (BitSet){0};
    ir_foreach(m, SECTION_NAMES, id)
        if (!bitset_has(&kept, ir_as_annotation(m, id)->target))
            erase(&s, id);
    ir_foreach(m, SECTION_PROCESSES, id)
        erase(&s, id);
    strip_imports(&s);
    return s.changes;
}

static void strip_reflection(Strip *s)
{
    bool strings_left = false;
    ir_foreach(s->m, SECTION_DECORATIONS, id) {
        DecorationView view;
        if (ir_view_decoration(s->m, id, &view) &&
            (view.kind == DecorationUserSemantic || view.kind == DecorationUserTypeGOOGLE ||
             view.kind == DecorationCounterBuffer))
            erase(s, id);
        strings_left |=
            ir_op(s->m, id) == OpDecorateString || ir_op(s->m, id) == OpMemberDecorateString;
    }
    erase_extension(s, "SPV_GOOGLE_user_type");
    if (!strings_left) {
        erase_extension(s, "SPV_GOOGLE_hlsl_functionality1");
        erase_extension(s, "SPV_GOOGLE_decorate_string");
    }
}

Changes pass_strip_non_semantic(Pass *pass)
{
    Module *m = pass->m;
    Strip s = {m, ext_set_is_non_semantic, bitset_make(pass->scratch, m->id_count), 0};
    vec_foreach(Location, location, &m->locations) {
        location->debug_line = 0;
        if (ext_set_is_non_semantic(ir_ext_set(m, ir_inst(m, location->scope))))
            location->scope = 0;
    }
    strip_code(&s);
    strip_reflection(&s);
    strip_imports(&s);
    return s.changes;
}
