/* The types of resources as raw HLSL has them in values and local variables, and of what holds
 * them. A texture, sampler or acceleration structure is a handle there, and a buffer a pointer. */
#ifndef SPVKIT_PASSES_LEGALIZE_HOLDERS_H
#define SPVKIT_PASSES_LEGALIZE_HOLDERS_H

#include "analysis/layout.h"

enum {
    MOST_HELD = 1024 /* resources in one local struct or array that is to be taken apart */
};

static inline bool type_is_handle(const Module *m, Id type)
{
    uint32_t op = ir_op(m, type);
    return op == OpTypeImage || op == OpTypeSampler || op == OpTypeSampledImage ||
           op == OpTypeAccelerationStructureKHR;
}

/* Whether it is a handle, or a pointer to a descriptor or to an array of them. */
bool type_is_resource(const Module *m, Id type);

/* For each type, how many resources a value of it holds; MOST_HELD + 1 stands for more. */
IndexMap count_held_resources(const Module *m, Arena *arena);

/* Whether it is an array of structs, which no descriptor can be: each element needs variables of
 * its own, so an index into it has to become a constant. */
static inline bool is_array_of_structs(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeArray && ir_op(m, innermost_element(m, type)) == OpTypeStruct;
}

/* Whether it makes a handle or a pointer from another, and can be repeated wherever that is. */
bool derives_resource(const Module *m, const Inst *inst);

/* Adds the capabilities for a variable index into this array of descriptors. */
void require_indexing(Module *m, Id variable, bool non_uniform);

#endif
