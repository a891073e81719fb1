/* From a module in which all is merged to one that holds only what it needs. */
#include "driver/recipe.h"
#include "edit/entry_lists.h"
#include "jobs/link/linker.h"

static bool is_library_variable(const Linker *l, Id id)
{
    return op_is_variable(ir_op(l->m, id)) && !link_unit_of(l, id)->has_entry_points;
}

/* A program's own bindings stay, used or not, but a library's are no part of its layout. */
static void release_unused_library_bindings(Linker *l)
{
    Module *m = l->m;
    IdVec roots = {0}, variables = {0};
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        vec_push(l->arena, &roots, ir_view_entry_point(m, id).function);
    global_uses_reach(&l->uses, roots.data, roots.count, &variables);
    BitSet used = bitset_make(l->arena, m->id_count);
    vec_foreach(const Id, variable, &variables)
        bitset_add(&used, *variable);
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (is_library_variable(l, id) && !bitset_has(&used, id)) {
            ir_remove_decoration(m, id, IR_NO_MEMBER, DecorationDescriptorSet);
            ir_remove_decoration(m, id, IR_NO_MEMBER, DecorationBinding);
        }
    }
}

/* Leaves the linkage of function declarations, which are unused and go next, and of a kernel's
 * built-ins. */
void link_remove_linkage(Module *m)
{
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_is_structured(m) || !ir_has_decoration(m, id, DecorationBuiltIn))
            ir_remove_decoration(m, id, IR_NO_MEMBER, DecorationLinkageAttributes);
    ir_foreach_function(m, function)
        if (ir_entry_block(m, function))
            ir_remove_decoration(m, function, IR_NO_MEMBER, DecorationLinkageAttributes);
}

void link_remove_linkage_capability(Module *m)
{
    Id extension = ir_find_extension(m, "SPV_KHR_linkonce_odr");
    if (extension)
        ir_erase(m, extension);
    for (Section section = SECTION_GLOBALS; section <= SECTION_FUNCTIONS; section++)
        ir_foreach(m, section, id)
            if (ir_has_decoration(m, id, DecorationLinkageAttributes))
                return;
    extension = ir_find_extension(m, "SPV_AMD_weak_linkage");
    if (extension)
        ir_erase(m, extension);
    ir_foreach(m, SECTION_CAPABILITIES, id)
        if (ir_op(m, id) == OpCapability &&
            (ir_as_capability(m, id)->capability == CapabilityLinkage ||
             ir_as_capability(m, id)->capability == CapabilityWeakLinkageAMD))
            ir_erase(m, id);
    ir_refresh_capabilities(m);
}

void link_finish(Linker *l, bool is_complete)
{
    Module *m = l->m;
    const PassSettings keep_all = {true, true, true};
    const Recipe *recipe = l->options->recipe;
    entry_lists_update_from(m, &l->uses, keep_all);
    if (!is_complete) {
        ir_add_capability(m, CapabilityLinkage);
    } else {
        link_remove_linkage(m);
        if (!recipe || !recipe->settings.preserve_bindings)
            release_unused_library_bindings(l);
    }
    recipe_run_flag(m, "--dead-code", keep_all);
    if (is_complete) {
        link_remove_linkage_capability(m);
        /* The result's version, or a stage that a library did not know, can call for that. */
        if (l->units.count > 1)
            recipe_run_flag(m, "--spread-volatile-semantics", keep_all);
        if (ir_is_structured(m))
            recipe_run_flag(m, "--trim-capabilities", keep_all);
    }
}
