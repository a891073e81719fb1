#include "jobs/verify/plan/defaults.h"

#include "analysis/layout.h"
#include "analysis/spec_keys.h"
#include "ir/ir.h"
#include "passes/rewrite/specialize.h"

enum {
    USUAL_WIDTH = 64
};

/* A constant that has an id. */
typedef struct Spec {
    Module *m;
    Id constant;
    uint32_t id, side;
} Spec;

typedef VEC(Spec) SpecVec;

static SpecVec list_specs(Arena *arena, const Side sides[SIDE_COUNT])
{
    SpecVec specs = {0};
    for (uint32_t i = 0; i < SIDE_COUNT * RUNNABLE_KINDS; i++) {
        const Stage *stage = sides[i / RUNNABLE_KINDS].stages[i % RUNNABLE_KINDS];
        if (!stage)
            continue;
        spec_keys_keep_names(stage->m);
        ir_foreach(stage->m, SECTION_GLOBALS, id) {
            Spec spec = {stage->m, id, 0, i / RUNNABLE_KINDS};
            if (op_is_spec_constant(ir_op(spec.m, id)) &&
                ir_decoration_value(spec.m, id, IR_NO_MEMBER, DecorationSpecId, &spec.id))
                vec_push(arena, &specs, spec);
        }
    }
    return specs;
}

/* As in a pipeline, the value is for every constant with that id, whatever its name. */
static uint32_t set_given(Context *context, const SpecVec *specs, const spk_given *given)
{
    SpecKey key;
    const Spec *named = NULL;
    if (spec_key_parse(given->name, &key))
        vec_foreach(const Spec, spec, specs)
            if (!named && spec_key_picks(spec->m, key, spec->constant))
                named = spec;
    if (!named)
        fail(context, SPK_INVALID_ARGUMENT,
             "cannot set '%s': there is no such specialization constant", given->name);
    const char *value = arena_string(&context->arena, given->data, given->size);
    vec_foreach(const Spec, spec, specs)
        if (spec->id == named->id)
            specialize_default(spec->m, spec->constant, given->name, value);
    return named->id;
}

void defaults_set_given(Context *context, const Request *request, const Side sides[SIDE_COUNT])
{
    SpecVec specs = list_specs(&context->arena, sides);
    WordVec fixed = {0};
    vec_foreach(const spk_given, given, &request->given) {
        if (given->kind == SPK_GIVEN_SPEC) {
            uint32_t id = set_given(context, &specs, given);
            vec_push(&context->arena, &fixed, id);
        }
    }
    vec_foreach(const uint32_t, id, &fixed)
        vec_foreach(const Spec, spec, &specs)
            if (spec->id == *id)
                ir_remove_decoration(spec->m, spec->constant, IR_NO_MEMBER, DecorationSpecId);
}

static bool has_default(const Module *m, Id constant, uint64_t *bits)
{
    return ir_op(m, ir_type_of(m, constant)) == OpTypeInt &&
           ir_scalar_width(m, ir_type_of(m, constant)) == 32 &&
           constant_default_bits(m, constant, bits);
}

/* Often another constant has the same id, and the default that was meant. */
void defaults_choose_width(const Stage *compute, ChoiceVec *choices)
{
    const Module *m = compute->m;
    WorkgroupSize workgroup;
    uint32_t id, other;
    if (!workgroup_size(m, compute->entry_point, &workgroup) || workgroup.size[0] != 1 ||
        !ir_decoration_value(m, workgroup.constants[0], IR_NO_MEMBER, DecorationSpecId, &id))
        return;
    uint64_t width = 1, bits;
    ir_foreach(m, SECTION_GLOBALS, constant)
        if (ir_decoration_value(m, constant, IR_NO_MEMBER, DecorationSpecId, &other) &&
            other == id && has_default(m, constant, &bits) && bits <= UINT16_MAX)
            width = MAX(width, bits);
    if (width == 1 && workgroup.size[1] == 1 && workgroup.size[2] == 1)
        width = USUAL_WIDTH;
    if (width > 1)
        vec_push(m->arena, choices, (Choice){id, (uint32_t)width});
}

/* A default that B has changed is left as it is, to show as a difference. */
static bool is_as_in_a(const SpecVec *specs, const Spec *spec)
{
    uint64_t own, bits;
    if (has_default(spec->m, spec->constant, &own))
        vec_foreach(const Spec, other, specs)
            if (other->side == SIDE_A && other->id == spec->id &&
                has_default(other->m, other->constant, &bits) && bits == own)
                return true;
    return false;
}

void defaults_set_chosen(Context *context, ChoiceVec *choices, const Side sides[SIDE_COUNT])
{
    Arena *arena = &context->arena;
    SpecVec specs = list_specs(arena, sides);
    uint32_t kept = 0;
    vec_foreach(const Choice, choice, choices) {
        SpecVec chosen = {0};
        vec_foreach(const Spec, spec, &specs)
            if (spec->id == choice->spec_id && is_as_in_a(&specs, spec))
                vec_push(arena, &chosen, *spec);
        if (!chosen.count || vec_last(&chosen).side != SIDE_B)
            continue;
        vec_foreach(const Spec, spec, &chosen)
            ir_rewrite(spec->m, spec->constant, OpSpecConstant, WORDS(choice->value));
        choices->data[kept++] = *choice;
    }
    choices->count = kept;
}
