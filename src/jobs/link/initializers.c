/* Compilers run a global's initializer in the entry point, which a library does not have. Its code
 * then reads a variable that nothing has stored to.
 *
 * Control flow alone finds such reads, but some do no harm: a flag may rule one out, or the value
 * may be overwritten unseen. So each suspect is put to a trial. In a copy of the module it starts
 * with the value of an import, the marker, and is guilty if the optimizer cannot get rid of that.
 */
#include "analysis/uses.h"
#include "driver/recipe.h"
#include "edit/builder.h"
#include "format/binary/binary.h"
#include "jobs/link/first_reads.h"
#include "jobs/link/linker.h"
#include "jobs/link/names.h"

typedef struct Trial {
    const Linker *l;
    uint32_t entry_index;
    FirstReadVec suspects;
    IdVec guilty;
} Trial;

/* From each global variable of `m` to the one in its place in `copy`. */
static IndexMap pair_variables(const Module *m, const Module *copy)
{
    IndexMap twins = {.arena = m->arena};
    Id twin = ir_first(copy, SECTION_GLOBALS);
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (ir_op(m, id) != OpVariable)
            continue;
        while (ir_op(copy, twin) != OpVariable)
            twin = ir_next(copy, twin);
        map_set(&twins, id, twin);
        twin = ir_next(copy, twin);
    }
    return twins;
}

/* Returns its function. */
static Id leave_one_entry_point(Module *m, uint32_t index)
{
    Id function = 0;
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        if (index-- == 0)
            function = ir_view_entry_point(m, id).function;
        else
            ir_erase(m, id);
    }
    ir_foreach(m, SECTION_EXECUTION_MODES, id)
        if (ir_as_mode(m, id)->function != function)
            ir_erase(m, id);
    /* Exports would keep the variables global. */
    for (Section section = SECTION_GLOBALS; section <= SECTION_FUNCTIONS; section++)
        ir_foreach(m, section, id)
            if (ir_is_exported(m, id))
                ir_remove_decoration(m, id, IR_NO_MEMBER, DecorationLinkageAttributes);
    return function;
}

static Id plant_marker(Module *m, Id function, Id variable)
{
    Id marker = ir_add_global(m, StorageClassPrivate, ir_pointee_of(m, variable), 0);
    ir_decorate(m, marker, IR_NO_MEMBER, DecorationLinkageAttributes, WORDS(0, LinkageTypeImport));
    Builder b = builder_before(m, ir_block_body(m, ir_entry_block(m, function)));
    build_store(&b, variable, build_load(&b, marker));
    return marker;
}

static bool is_used(const Module *m, const Uses *uses, Id marker)
{
    uses_foreach(uses, marker, use)
        if (ir_function_of(m, use->user) && !ir_is_debug_info(m, ir_inst(m, use->user)))
            return true;
    return false;
}

/* A choice between values is the marker's only if each of them is. */
static bool comes_from(const Inst *inst, const BitSet *marked)
{
    if (inst->op == OpSelect)
        return bitset_has(marked, as_select(inst)->if_true) &&
               bitset_has(marked, as_select(inst)->if_false);
    bool any = false, all = true;
    for (uint32_t i = 0; i < inst->count; i += inst->op == OpPhi ? 2 : 1) {
        bool is_marked = ir_arg_is_id(inst, i) && bitset_has(marked, inst->args[i]);
        any |= is_marked;
        all &= is_marked;
    }
    return inst->op == OpPhi ? all : any;
}

/* Takes all that may depend on the marker, and strikes out what need not. What a loop makes from
 * nothing but the marker thereby stays. */
static bool is_surely_computed_with(const Module *m, const Uses *uses, Id marker)
{
    BitSet marked = bitset_make(m->arena, m->id_count);
    IdVec values = {0}, doubtful = {0};
    bitset_add(&marked, marker);
    vec_push(m->arena, &values, marker);
    for (uint32_t i = 0; i < values.count; i++)
        uses_foreach(uses, values.data[i], use)
            if (ir_function_of(m, use->user) && bitset_add(&marked, use->user))
                vec_push(m->arena, &values, use->user);

    words_append(m->arena, &doubtful, values.data + 1, values.count - 1);
    while (doubtful.count) {
        Id id = vec_pop(&doubtful);
        if (!bitset_has(&marked, id) || comes_from(ir_inst(m, id), &marked))
            continue;
        bitset_remove(&marked, id);
        uses_foreach(uses, id, use)
            vec_push(m->arena, &doubtful, use->user);
    }
    for (uint32_t i = 1; i < values.count; i++)
        if (bitset_has(&marked, values.data[i]) &&
            !first_reads_is_move(m, ir_inst(m, values.data[i])))
            return true;
    return false;
}

static void hold_trial(Context *context, void *argument)
{
    Trial *trial = argument;
    context->flags = SPK_SKIP_VALIDATION;
    Module *copy = binary_read(context, binary_write(trial->l->m));
    IndexMap twins = pair_variables(trial->l->m, copy);
    Id function = leave_one_entry_point(copy, trial->entry_index);
    IdVec markers = {0};
    ir_add_capability(copy, CapabilityLinkage);
    vec_foreach(const FirstRead, suspect, &trial->suspects) {
        Id marker = plant_marker(copy, function, map_get(&twins, suspect->variable));
        vec_push(copy->arena, &markers, marker);
    }
    recipe_run_flag(copy, "-O", (PassSettings){0});

    Uses uses = uses_build(copy, copy->arena);
    for (uint32_t i = 0; i < markers.count; i++) {
        const FirstRead *suspect = &trial->suspects.data[i];
        if (suspect->may_be_copy ? is_surely_computed_with(copy, &uses, markers.data[i])
                                 : is_used(copy, &uses, markers.data[i]))
            vec_push(copy->arena, &trial->guilty, suspect->variable);
    }
}

static void check_entry_point(Linker *l, Id entry_point, uint32_t index, const FirstReadVec *reads)
{
    Trial trial = {.l = l, .entry_index = index};
    vec_foreach(const FirstRead, read, reads)
        if (link_unit_of(l, read->variable) != link_unit_of(l, entry_point) &&
            !bitset_has(&l->reported, read->variable))
            vec_push(l->arena, &trial.suspects, *read);
    if (trial.suspects.count)
        context_try_quietly(l->m->context, hold_trial, &trial);
    vec_foreach(const Id, variable, &trial.guilty) {
        bitset_add(&l->reported, *variable);
        link_report(l, SPK_ERROR, *variable, "%s is read before '%s' stores anything to it",
                    symbol_signature(l->m, *variable, STYLE_GLSL),
                    ir_view_entry_point(l->m, entry_point).name);
        link_report(l, SPK_NOTE, *variable,
                    "a library has no entry point to run initializers; make the variable const, "
                    "set it in a function that is called first, or keep a constant initializer "
                    "with a main and 'spvkit lib --drop-entry-points'");
    }
}

void link_check_initializers(Linker *l)
{
    const Module *m = l->m;
    IdVec variables = {0};
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_op(m, id) == OpVariable && ir_storage_of(m, id) == StorageClassPrivate &&
            ir_inst(m, id)->count == 1 && link_unit_of(l, id)->is_imported_from &&
            ir_linkage(m, id, NULL) != LinkageTypeImport)
            vec_push(l->arena, &variables, id);
    if (!variables.count || !ir_first(m, SECTION_ENTRY_POINTS))
        return;
    const FirstReadVec *reads = first_reads_find(m, &variables, l->arena);
    uint32_t index = 0;
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        check_entry_point(l, id, index, &reads[index]);
        index++;
    }
}
