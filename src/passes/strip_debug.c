/* Removes names, source text, line marks and debug information. Other non-semantic instructions,
 * such as debugPrintf, stay with the strings that they use. */
#include "passes/pass.h"

typedef struct Strip {
    Module *m;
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
        inst->location = 0;
        if (ir_is_debug_info(s->m, inst))
            erase(s, id);
        if (inst->op != IR_ERASED)
            ir_foreach_id(inst, ref)
                bitset_add(&s->used, *ref);
    }
}

static void strip_imports(Strip *s)
{
    Module *m = s->m;
    bool non_semantic_left = false;
    ir_foreach(m, SECTION_IMPORTS, id) {
        ExtSet set = (ExtSet)ir_inst(m, id)->ext_set;
        if (ext_set_is_debug_info(set) && !bitset_has(&s->used, id))
            erase(s, id);
        non_semantic_left |= ext_set_is_non_semantic(set) && !ir_is_erased(m, id);
    }
    Id extension = ir_find_extension(m, "SPV_KHR_non_semantic_info");
    if (extension && !non_semantic_left)
        erase(s, extension);
}

Changes pass_strip_debug(Pass *pass)
{
    Module *m = pass->m;
    Strip s = {m, bitset_make(pass->scratch, m->id_count), 0};
    if (m->locations.count > 1) {
        m->locations.count = 1;
        m->pristine = false;
        s.changes = CHANGED_USES;
    }
    strip_list(&s, SECTION_GLOBALS);
    strip_list(&s, SECTION_FUNCTIONS);
    ir_foreach_function(m, function) {
        strip_list(&s, ir_params(m, function));
        strip_list(&s, function);
        ir_foreach(m, function, block)
            strip_list(&s, block);
    }
    ir_foreach(m, SECTION_SOURCES, id)
        if (!bitset_has(&s.used, id))
            erase(&s, id);
    ir_foreach(m, SECTION_NAMES, id)
        erase(&s, id);
    ir_foreach(m, SECTION_PROCESSES, id)
        erase(&s, id);
    strip_imports(&s);
    return s.changes;
}
