/* Gives each element of an array or struct of resources a variable and a binding of its own, one
 * level a round. Bindings are numbered on from that of the whole. */
#include "analysis/layout.h"
#include "analysis/uses.h"
#include "passes/rewrite/resources.h"
#include "passes/rewrite/unused_globals.h"

enum {
    MOST_MADE_UNUSED = 4096 /* in larger ones, only what is used gets a variable */
};

typedef struct Splitter {
    Pass *pass;
    Module *m;
    bool arrays, structs;
    Uses uses;
    IndexMap sizes; /* for each type, the bindings that it takes */

    Id variable;
    uint32_t first_binding;
    HashTable elements; /* by index, which is its own hash */
    BitSet left_whole;

    IndexMap indices; /* from an element's variable to its index plus one */
    IndexMap rows;    /* from a row's variable to the count of rows before it, plus one */
    IndexMap tables;  /* from a variable that was split to its place in `all_elements` plus one */
    VEC(HashTable) all_elements;
} Splitter;

static bool is_struct_of_resources(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeStruct && !ir_has_decoration(m, type, DecorationBlock) &&
           !ir_has_decoration(m, type, DecorationBufferBlock) &&
           !ir_find_decoration(m, type, 0, DecorationOffset);
}

/* The result saturates. */
static uint32_t bindings_before(const Splitter *s, Id type, uint32_t index)
{
    uint64_t total = 0;
    if (ir_op(s->m, type) == OpTypeArray)
        total = (uint64_t)index * map_get(&s->sizes, ir_element_type(s->m, type, 0));
    else
        for (uint32_t i = 0; i < index; i++)
            total += map_get(&s->sizes, ir_element_type(s->m, type, i));
    return (uint32_t)MIN(total, UINT32_MAX);
}

static void inherit_member_decorations(Module *m, Id type, uint32_t member, Id variable)
{
    ir_foreach_decoration_of(m, type, view)
        if (view.member == member && !view.value_count && view.kind != DecorationRowMajor &&
            view.kind != DecorationColMajor)
            ir_add_decoration(m, variable, view.kind);
}

/* The elements of an array of input attachments have consecutive indices. */
static void advance_attachment_index(Module *m, Id variable, uint32_t steps)
{
    Id decoration = ir_find_decoration(m, variable, IR_NO_MEMBER, DecorationInputAttachmentIndex);
    DecorationView view;
    if (ir_view_decoration(m, decoration, &view))
        view.values[0] += steps;
}

static Id add_array_element(Splitter *s, Id type, uint32_t index)
{
    Module *m = s->m;
    Id element = ir_element_type(m, type, index);
    /* Engines know the parts of `S s[2][3]` by the names that DXC gives, which flattens first. */
    uint32_t row = map_get(&s->rows, s->variable);
    bool is_flat = s->pass->takes_raw_hlsl && (row || !map_get(&s->indices, s->variable));
    bool is_row = is_flat && type_is_array(m, element);
    index += row ? (row - 1) * ir_element_count(m, type) : 0;
    Id variable = resource_add_variable(m, s->variable, element,
                                        is_row ? "" : arena_printf(m->arena, "[%u]", index));
    if (is_row)
        map_set(&s->rows, variable, index + 1);
    return variable;
}

static Id add_member(Splitter *s, Id type, uint32_t index)
{
    Module *m = s->m;
    const char *name = ir_name(m, type, index);
    return resource_add_variable(m, s->variable, ir_element_type(m, type, index),
                                 name ? arena_printf(m->arena, ".%s", name)
                                      : arena_printf(m->arena, ".%u", index));
}

static Id element_variable(Splitter *s, uint32_t index)
{
    Module *m = s->m;
    HashSlot *slot = hash_first(&s->elements, index);
    if (slot->value)
        return slot->value;
    Id type = ir_pointee_of(m, s->variable);
    Id variable = ir_op(m, type) == OpTypeArray ? add_array_element(s, type, index)
                                                : add_member(s, type, index);
    uint32_t before = bindings_before(s, type, index);
    if (before == UINT32_MAX || before > UINT32_MAX - s->first_binding)
        ir_fail(m, SPK_UNSUPPORTED, s->variable,
                "%s cannot be split, since its bindings would not fit in 32 bits",
                ir_describe(m, s->variable));
    resource_set_binding(m, variable, s->first_binding + before);
    advance_attachment_index(m, variable, before);
    inherit_member_decorations(m, type, index, variable);
    hash_fill(&s->elements, slot, index, variable);
    map_set(&s->indices, variable, index + 1);
    return variable;
}

static void split_chain(Splitter *s, Id id, Inst *chain)
{
    Module *m = s->m;
    uint32_t index;
    if (!ir_index_count(chain) || !ir_const_index(m, as_chain(chain)->indices[0], &index) ||
        index >= ir_element_count(m, ir_pointee_of(m, s->variable)))
        ir_fail(m, SPK_UNSUPPORTED, id,
                "%s cannot be split, since this index is no constant within it; try "
                "--replace-desc-array-access-using-var-index first",
                ir_describe(m, s->variable));
    Id *element = as_chain(chain)->indices; /* which becomes the base of a shorter chain */
    *element = element_variable(s, index);
    if (ir_index_count(chain) == 1 && chain->type == ir_type_of(m, *element) &&
        !ir_is_pinned(m, id))
        ir_replace(m, id, *element);
    else
        ir_rewrite(m, id, chain->op, element, chain->count - 1u);
}

/* The part keeps the whole's memory operands, but for its alignment. */
static Id load_element(Splitter *s, Builder *b, Id whole, uint32_t index)
{
    Module *m = s->m;
    Id load = build_load(b, element_variable(s, index));
    const Inst *model = ir_inst(m, whole);
    if (HAS_OPERAND(model, LoadOperands, access)) {
        WordVec args = {0};
        uint32_t access = as_load(model)->access, aligned = access & MemoryAccessAlignedMask;
        uint32_t rest = OPERAND_INDEX(LoadOperands, access) + (aligned ? 2 : 1);
        words_append(m->arena, &args, WORDS(ir_as_load(m, load)->pointer, access ^ aligned));
        words_append(m->arena, &args, model->args + rest, model->count - rest);
        ir_rewrite(m, load, OpLoad, args.data, args.count);
    }
    return load;
}

/* Each extract from the loaded whole gets a load of its own: handles in the block that wants them,
 * and buffers, which may change, where the whole was loaded. */
static void split_load(Splitter *s, Id load)
{
    Module *m = s->m;
    bool needed_whole = ir_is_pinned(m, load);
    uses_foreach(&s->uses, load, use) {
        Inst *user = ir_inst(m, use->user);
        if (user->op != OpCompositeExtract || !ir_is_editable(m, ir_function_of(m, load))) {
            needed_whole |= !ir_is_debug_info(m, user);
            continue;
        }
        bool is_handle = ir_storage_of(m, s->variable) == StorageClassUniformConstant;
        Builder b = builder_before(m, is_handle ? use->user : load);
        uint32_t *element = as_extract(user)->indices; /* at first its index, then its value */
        *element = load_element(s, &b, load, *element);
        if (ir_index_count(user) == 1)
            ir_replace(m, use->user, *element);
        else
            ir_rewrite(m, use->user, OpCompositeExtract, element, user->count - 1u);
    }
    uint32_t count = ir_element_count(m, ir_type_of(m, load));
    if (!needed_whole) {
        ir_erase(m, load);
        return;
    }
    if (count > MOST_MADE_UNUSED)
        ir_fail(m, SPK_UNSUPPORTED, load, "%s cannot be split, since it is large and used whole",
                ir_describe(m, s->variable));
    Id *parts = arena_array(s->pass->scratch, Id, count);
    Builder b = builder_before(m, load);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = load_element(s, &b, load, i);
    ir_rewrite(m, load, OpCompositeConstruct, parts, count);
}

static void split_variable(Splitter *s)
{
    Module *m = s->m;
    s->elements = hash_make(s->pass->scratch, 0);
    Id type = ir_pointee_of(m, s->variable);
    if (map_get(&s->sizes, type) <= MOST_MADE_UNUSED)
        for (uint32_t i = 0; i < ir_element_count(m, type); i++)
            element_variable(s, i);
    uses_foreach(&s->uses, s->variable, use) {
        Inst *user = ir_inst(m, use->user);
        if (op_is_access_chain(user->op))
            split_chain(s, use->user, user);
        else if (user->op == OpLoad)
            split_load(s, use->user);
        else if (user->op != OpEntryPoint && !ir_is_debug_info(m, user))
            ir_fail(m, SPK_UNSUPPORTED, use->user,
                    "%s cannot be split, since it is used whole here; try --inline first",
                    ir_describe(m, s->variable));
    }
    ir_erase(m, s->variable);
    vec_push(s->pass->scratch, &s->all_elements, s->elements);
    map_set(&s->tables, s->variable, s->all_elements.count);
}

/* Each element of an array of buffers counts in the same element of the array of counters. */
static void pair_counters(const Splitter *s)
{
    const Module *m = s->m;
    ir_foreach_decoration(m, view) {
        if (view.kind != DecorationCounterBuffer)
            continue;
        uint32_t index = map_get(&s->indices, view.target);
        uint32_t table = map_get(&s->tables, view.values[0]);
        Id counter =
            index && table ? hash_first(&s->all_elements.data[table - 1], index - 1)->value : 0;
        if (counter)
            view.values[0] = counter;
    }
}

static bool should_split(Splitter *s, Id variable)
{
    const Module *m = s->m;
    Slot slot;
    if (!resource_slot(m, variable, &slot))
        return false;
    Id type = variable_data_type(m, variable);
    if (!(s->arrays && type_is_array(m, type)) &&
        !(s->structs && is_struct_of_resources(m, innermost_element(m, type))))
        return false;
    const char *obstacle = type_is_array(m, type) && !ir_element_count(m, type)
                               ? "its length is not a plain constant"
                               : resource_obstacle(m, variable);
    if (obstacle && bitset_add(&s->left_whole, variable))
        ir_report(m, SPK_WARNING, variable, "%s is not split, since %s", ir_describe(m, variable),
                  obstacle);
    return !obstacle && ir_element_count(m, type);
}

static bool split_one_level(Splitter *s)
{
    Module *m = s->m;
    IdVec variables = {0};
    ir_foreach(m, SECTION_GLOBALS, id) {
        bool composite = ir_op(m, id) == OpTypeArray || is_struct_of_resources(m, id);
        uint32_t size = composite ? bindings_before(s, id, type_default_length(m, id)) : 1;
        map_set(&s->sizes, id, MAX(size, 1));
        if (should_split(s, id))
            vec_push(s->pass->scratch, &variables, id);
    }
    if (!variables.count)
        return false;
    resources_skip_copies(m);
    s->uses = uses_build(m, s->pass->scratch);
    vec_foreach(Id, variable, &variables) {
        s->variable = *variable;
        ir_decoration_value(m, *variable, IR_NO_MEMBER, DecorationBinding, &s->first_binding);
        split_variable(s);
    }
    pair_counters(s);
    resources_settle(s->pass);
    return true;
}

static bool is_holder_type(const Pass *pass, Id id)
{
    const Module *m = pass->m;
    return (ir_op(m, id) == OpTypeStruct &&
            ir_op(m, ir_next(m, id)) != OpTypeStructContinuedINTEL) ||
           ir_op(m, id) == OpTypeArray || ir_op(m, id) == OpTypePointer;
}

static Changes split_descriptors(Pass *pass, bool arrays, bool structs)
{
    Splitter s = {.pass = pass,
                  .m = pass->m,
                  .arrays = arrays,
                  .structs = structs,
                  .sizes = ir_map(pass->m, pass->scratch),
                  .left_whole = {{.arena = pass->scratch}},
                  .indices = {.arena = pass->scratch},
                  .rows = {.arena = pass->scratch},
                  .tables = {.arena = pass->scratch}};
    Changes changes = 0;
    while (split_one_level(&s))
        changes = CHANGED_ALL;
    if (changes) /* Vulkan allows no struct of resources, used or not */
        unused_globals_remove(pass, is_holder_type);
    return changes;
}

Changes pass_split_descriptors(Pass *pass)
{
    return split_descriptors(pass, true, true);
}

Changes pass_split_descriptor_arrays(Pass *pass)
{
    return split_descriptors(pass, true, false);
}

Changes pass_split_descriptor_structs(Pass *pass)
{
    return split_descriptors(pass, false, true);
}
