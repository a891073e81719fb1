/* Values for specialization constants. Each set of them costs a compilation, so there are few. */
#include "analysis/layout.h"
#include "ir/ir.h"
#include "jobs/verify/plan/plan.h"

/* What both sides say about one SpecId. The type and default are those that A has. */
typedef struct SpecConstant {
    const Module *m;
    Id constant;
    uint32_t hints;
} SpecConstant;

/* The constant that an instruction gives a SpecId, or zero. */
static Id spec_target(const Module *m, Id decoration, uint32_t *spec_id)
{
    DecorationView view;
    if (!ir_view_decoration(m, decoration, &view) || view.kind != DecorationSpecId ||
        view.member != IR_NO_MEMBER)
        return 0;
    *spec_id = view.values[0];
    return ir_as_annotation(m, decoration)->target;
}

static SpecConstant find_constant(const Plan *plan, uint32_t spec_id)
{
    SpecConstant found = {0};
    for (uint32_t i = 0; i < SIDE_COUNT * RUNNABLE_KINDS; i++) {
        const Stage *stage = plan_stage(plan, i / RUNNABLE_KINDS, i % RUNNABLE_KINDS);
        if (!stage)
            continue;
        ir_foreach(stage->m, SECTION_DECORATIONS, id) {
            uint32_t other = 0;
            Id constant = spec_target(stage->m, id, &other);
            if (!constant || other != spec_id)
                continue;
            if (!found.constant)
                found = (SpecConstant){stage->m, constant, 0};
            found.hints |= flow_marks(&stage->hints, constant, IR_NO_MEMBER);
        }
    }
    return found;
}

/* Near the default, which is the best guess at what the shader can take. */
static uint64_t seeded_bits(const SpecConstant *spec, uint32_t variant, uint32_t random)
{
    uint64_t bits = 0;
    constant_default_bits(spec->m, spec->constant, &bits);
    Scalar scalar = scalar_of_type(spec->m, ir_type_of(spec->m, spec->constant));
    if (scalar == SCALAR_NONE)
        return variant == 1 ? !bits : random >> 16 & 1;
    if (scalar_is_real(scalar)) {
        uint8_t *memory = (uint8_t *)&bits;
        double factor = (variant == 1 ? 0.5 : 1) + (random >> 16) / 163840.0;
        scalar_store(scalar, memory, (scalar_load(scalar, memory) + 0.125) * factor);
        return bits;
    }
    if (spec->hints & HINT_STEERS)
        return bits > variant ? bits - variant : bits;
    return variant == 2 && bits ? bits - 1 : bits + variant;
}

VkSpecializationInfo plan_specialization(const Plan *plan, const Stage *stage, uint32_t variant)
{
    VEC(VkSpecializationMapEntry) entries = {0};
    VEC(uint64_t) values = {0};
    const Module *m = stage->m;
    for (Id id = variant ? ir_first(m, SECTION_DECORATIONS) : 0; id; id = ir_next(m, id)) {
        uint32_t spec_id = 0;
        Id constant = spec_target(m, id, &spec_id);
        SpecConstant spec = constant ? find_constant(plan, spec_id) : (SpecConstant){0};
        if (!spec.constant || spec.hints & HINT_SIZES)
            continue;
        uint32_t width = ir_scalar_width(m, ir_type_of(m, constant));
        VkSpecializationMapEntry entry = {spec_id, (uint32_t)(values.count * sizeof(uint64_t)),
                                          width ? width / 8 : sizeof(VkBool32)};
        uint32_t random = hash_words(plan->settings->seed, WORDS(spec_id, variant, 1));
        vec_push(plan->arena, &entries, entry);
        vec_push(plan->arena, &values, seeded_bits(&spec, variant, random));
    }
    return (VkSpecializationInfo){entries.count, entries.data, values.count * sizeof(uint64_t),
                                  values.data};
}

uint32_t plan_variant_count(const Plan *plan)
{
    for (uint32_t i = 0; i < SIDE_COUNT * RUNNABLE_KINDS && plan->settings->specializes; i++) {
        const Stage *stage = plan_stage(plan, i / RUNNABLE_KINDS, i % RUNNABLE_KINDS);
        if (stage && plan_specialization(plan, stage, 1).mapEntryCount)
            return MOST_VARIANTS;
    }
    return 1;
}
