/* Renumbering descriptor sets and bindings. */
#include <stdlib.h>

#include "analysis/globals.h"
#include "analysis/layout.h"
#include "passes/rewrite/resources.h"

const ValueType switched_set_value = {
    "FROM:TO", .wanted = "two numbers, FROM:TO",
    .fields = {{FIELD_INTEGER, .most = UINT32_MAX}, {FIELD_INTEGER, ':', .most = UINT32_MAX}}};

Changes pass_switch_descriptor_set(Pass *pass)
{
    Module *m = pass->m;
    const Part *from = &pass->value->parts[0], *to = &pass->value->parts[1];
    Changes changes = 0;
    ir_foreach_decoration(m, view) {
        if (view.kind == DecorationDescriptorSet && view.values[0] == from->number) {
            view.values[0] = (uint32_t)to->number;
            changes = CHANGED_OTHER;
        }
    }
    return changes;
}

/* One entry point's use of a resource. */
typedef struct Claim {
    Slot slot;
    bool is_sampler;
    Id variable, entry_point;
} Claim;

static int compare_claims(const void *left, const void *right)
{
    const Claim *a = left, *b = right;
    if (a->slot.set != b->slot.set)
        return compare_numbers(a->slot.set, b->slot.set);
    if (a->slot.binding != b->slot.binding)
        return compare_numbers(a->slot.binding, b->slot.binding);
    if (a->is_sampler != b->is_sampler)
        return a->is_sampler - b->is_sampler;
    return compare_numbers(a->variable, b->variable);
}

typedef VEC(Claim) ClaimVec;

static ClaimVec sorted_claims(const Module *m, Arena *arena)
{
    GlobalUses uses = global_uses_build(m, arena);
    IdVec variables = {0};
    ClaimVec claims = {0};
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        variables.count = 0;
        global_uses_reach(&uses, WORDS(ir_view_entry_point(m, id).function), &variables);
        vec_foreach(Id, variable, &variables) {
            Slot slot;
            Id element = innermost_element(m, variable_data_type(m, *variable));
            if (resource_slot(m, *variable, &slot))
                vec_push(arena, &claims,
                         (Claim){slot, ir_op(m, element) == OpTypeSampler, *variable, id});
        }
    }
    if (claims.count)
        qsort(claims.data, claims.count, sizeof(Claim), compare_claims);
    return claims;
}

/* In order of binding, samplers last, each resource takes the first binding that is free in all the
 * entry points that use it. */
Changes pass_resolve_binding_conflicts(Pass *pass)
{
    Module *m = pass->m;
    ClaimVec claims = sorted_claims(m, pass->scratch);
    Slot *first_free = arena_zeroed(pass->scratch, Slot, m->id_count); /* by entry point */
    Changes changes = 0;
    for (uint32_t i = 0, end; i < claims.count; i = end) {
        const Claim *claim = &claims.data[i];
        uint32_t binding = claim->slot.binding;
        for (end = i; end < claims.count && claims.data[end].variable == claim->variable; end++) {
            Slot lowest = first_free[claims.data[end].entry_point];
            if (lowest.set == claim->slot.set)
                binding = MAX(binding, lowest.binding);
        }
        if (binding == UINT32_MAX && end < claims.count &&
            claims.data[end].slot.set == claim->slot.set)
            ir_fail(m, SPK_UNSUPPORTED, claims.data[end].variable,
                    "there is no higher binding for this resource to move to");
        for (uint32_t j = i; j < end; j++)
            first_free[claims.data[j].entry_point] = (Slot){claim->slot.set, binding + 1};
        if (binding != claim->slot.binding) {
            resource_set_binding(m, claim->variable, binding);
            changes = CHANGED_OTHER;
        }
    }
    return changes;
}
