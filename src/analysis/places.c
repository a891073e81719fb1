#include "analysis/places.h"

#include "analysis/decorations.h"
#include "analysis/layout.h"
#include "analysis/memory.h"

enum {
    DEEPEST_SUM = 6,
    LONGEST_CHAIN = 32
};

/* Fills in the last places of `indices`, and returns the base or zero. */
static Id gather_indices(const Module *m, Id pointer, Id *indices, uint32_t *count)
{
    *count = 0;
    for (uint32_t links = 0; links < LONGEST_CHAIN; links++) {
        const Inst *chain = ir_inst(m, pointer);
        if (!op_is_access_chain(chain->op) && chain->op != OpCopyObject)
            return pointer;
        if (ir_index_count(chain) > DEEPEST_PLACE - *count ||
            effects_on(m, pointer) & DECORATION_FORBIDS_EDITS)
            return 0;
        *count += ir_index_count(chain);
        memcpy(indices + DEEPEST_PLACE - *count, as_chain(chain)->indices,
               ir_index_count(chain) * sizeof *indices);
        pointer = as_chain(chain)->base;
    }
    return 0;
}

static bool is_word(const Module *m, Id value)
{
    const Inst *type = ir_inst(m, ir_type_of(m, value));
    return type->op == OpTypeInt && as_int_type(type)->width == 32;
}

static Id without_cast(const Module *m, Id value)
{
    const Inst *inst = ir_inst(m, value);
    bool casts = inst->op == OpBitcast && is_word(m, value) && is_word(m, as_unary(inst)->value);
    return casts ? as_unary(inst)->value : value;
}

Id steps_of_pointer(const Module *m, Id pointer, Steps *steps)
{
    Id indices[DEEPEST_PLACE], base = gather_indices(m, pointer, indices, &steps->count);
    for (uint32_t i = 0; base && i < steps->count; i++) {
        Id index = indices[DEEPEST_PLACE - steps->count + i];
        if (!ir_const_index(m, index, &steps->at[i]))
            steps->at[i] = STEP_VARIES | without_cast(m, index);
    }
    return base;
}

Id steps_type(const Module *m, Id type, const Steps *steps, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        type = ir_element_type(m, type, steps->at[i]);
    return type;
}

bool steps_diverge(const Steps *a, const Steps *b)
{
    for (uint32_t i = 0; i < MIN(a->count, b->count); i++)
        if (a->at[i] != b->at[i] && !((a->at[i] | b->at[i]) & STEP_VARIES))
            return true;
    return false;
}

static bool is_like(Term a, Term b)
{
    return a.of == b.of && a.period == b.period && a.is_quotient == b.is_quotient;
}

bool index_add_term(Index *index, Term term)
{
    uint32_t i = 0;
    if (!term.scale)
        return true;
    while (i < index->count && !is_like(index->terms[i], term))
        i++;
    if (i == MOST_TERMS)
        return false;
    if (i == index->count)
        index->terms[index->count++] = term;
    else
        index->terms[i].scale += term.scale;
    index->value = 0;
    return true;
}

static bool add_step(Index *index, uint32_t step, uint32_t scale)
{
    if (step & STEP_VARIES)
        return index_add_term(index, (Term){.of = step, .scale = scale});
    index->offset += step * scale;
    return true;
}

typedef struct Summer {
    const Module *m;
    const Bindings *bindings;
    Index *index;
    bool is_bound; /* some part stood for a step */
} Summer;

static bool add_value(Summer *s, Id value, uint32_t scale, uint32_t depth)
{
    const Module *m = s->m;
    value = without_cast(m, value);
    for (uint32_t i = 0; i < s->bindings->count; i++) {
        if (s->bindings->values[i] == value) {
            s->is_bound = true;
            return add_step(s->index, s->bindings->steps[i], scale);
        }
    }
    const Inst *inst = ir_inst(m, value);
    uint64_t bits;
    uint32_t number;
    if (is_word(m, value) && ir_const_bits(m, value, &bits))
        return add_step(s->index, 1, (uint32_t)bits * scale);
    if (ir_const_index(m, value, &number))
        return add_step(s->index, number, scale);

    bool opens = depth < DEEPEST_SUM && is_word(m, value) &&
                 !(value_traits(m, value) & TRAIT_RELAXED) &&
                 !(effects_on(m, value) & DECORATION_FORBIDS_EDITS);
    if (opens && (inst->op == OpIAdd || inst->op == OpISub))
        return add_value(s, as_binary(inst)->left, scale, depth + 1) &&
               add_value(s, as_binary(inst)->right, inst->op == OpIAdd ? scale : 0 - scale,
                         depth + 1);
    if (opens && (inst->op == OpIMul || inst->op == OpShiftLeftLogical) &&
        ir_const_bits(m, as_binary(inst)->right, &bits) && (inst->op == OpIMul || bits < 32))
        return add_value(s, as_binary(inst)->left,
                         inst->op == OpIMul ? scale * (uint32_t)bits : scale << bits, depth + 1);
    return index_add_term(s->index, (Term){.of = value, .scale = scale});
}

bool place_of_pointer(const Module *m, Id pointer, const Bindings *bindings, Place *place)
{
    Id indices[DEEPEST_PLACE];
    place->base = gather_indices(m, pointer, indices, &place->depth);
    for (uint32_t i = 0; place->base && i < place->depth; i++) {
        Id value = indices[DEEPEST_PLACE - place->depth + i];
        Index *index = &place->indices[i];
        Summer summer = {m, bindings, index, false};
        *index = (Index){0};
        if (!add_value(&summer, value, 1, 0))
            *index = (Index){.count = 1, .terms = {{.of = value, .scale = 1}}, .value = value};
        else if (!summer.is_bound)
            index->value = value;
    }
    return place->base;
}

bool place_append(Place *place, uint32_t step)
{
    if (place->depth == DEEPEST_PLACE)
        return false;
    place->indices[place->depth] = (Index){0};
    return add_step(&place->indices[place->depth++], step, 1);
}

static bool have_same_terms(const Index *a, const Index *b)
{
    for (uint32_t i = 0; i < a->count; i++) {
        uint32_t j = 0;
        while (j < b->count && !is_like(a->terms[i], b->terms[j]))
            j++;
        if (j == b->count || a->terms[i].scale != b->terms[j].scale)
            return false;
    }
    return a->count == b->count;
}

bool places_are_parallel(const Place *a, const Place *b)
{
    if (a->base != b->base || a->depth != b->depth)
        return false;
    for (uint32_t i = 0; i < a->depth; i++)
        if (!have_same_terms(&a->indices[i], &b->indices[i]))
            return false;
    return true;
}

Id place_type(const Module *m, const Place *place, uint32_t depth)
{
    Id type = ir_pointee_of(m, place->base);
    for (uint32_t i = 0; i < depth; i++) {
        if (place->indices[i].count && ir_op(m, type) == OpTypeStruct)
            return 0;
        type = ir_element_type(m, type, place->indices[i].offset);
    }
    return type;
}

uint32_t place_descriptor_depth(const Module *m, const Place *place)
{
    uint32_t storage = ir_storage_of(m, place->base), depth = 0;
    if (storage != StorageClassUniform && storage != StorageClassStorageBuffer)
        return 0;
    for (Id type = ir_pointee_of(m, place->base);
         type_is_array(m, type) && !layout_array_stride(m, type);
         type = ir_element_type(m, type, 0))
        depth++;
    return depth;
}

bool place_may_overlap(const Module *m, const Place *place, Id pointer)
{
    Steps steps;
    if (steps_of_pointer(m, pointer, &steps) != place->base)
        return memory_may_alias(m, pointer_root(m, place->base), pointer_root(m, pointer));
    /* The elements of an array of descriptors may be one buffer at different offsets. */
    uint32_t descriptors = place_descriptor_depth(m, place);
    for (uint32_t i = 0; i < MIN(place->depth, steps.count); i++) {
        const Index *index = &place->indices[i];
        bool are_constant = !index->count && !(steps.at[i] & STEP_VARIES);
        if (i < descriptors && !(are_constant && index->offset == steps.at[i]))
            return true;
        if (are_constant && index->offset != steps.at[i])
            return false;
    }
    return true;
}
