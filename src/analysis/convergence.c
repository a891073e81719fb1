#include "analysis/convergence.h"

#include "analysis/decorations.h"
#include "analysis/layout.h"
#include "ir/ir.h"

enum {
    LONGEST_TRACE = 16
};

static bool is_resource_storage(uint32_t storage)
{
    return storage == StorageClassUniformConstant || storage == StorageClassUniform ||
           storage == StorageClassStorageBuffer || storage == StorageClassPushConstant;
}

static bool is_resource(const Module *m, Id id)
{
    Id type = ir_type_of(m, id);
    if (!type || ir_op(m, id) == OpFunction)
        return false;
    if (!ir_is_pointer_type(m, type))
        return ir_is_opaque_type(m, innermost_element(m, type));
    uint32_t storage = ir_storage_of(m, id);
    return is_resource_storage(storage) || storage == StorageClassImage;
}

static bool has_variable_choice(const Module *m, const Inst *chain)
{
    uint32_t storage = ir_storage_of(m, as_chain(chain)->base);
    Id type = ir_pointee_of(m, as_chain(chain)->base);
    /* A buffer's descriptors are the arrays around its block, which have no stride. */
    bool is_buffer = storage == StorageClassUniform || storage == StorageClassStorageBuffer;
    ir_foreach_index(chain, index) {
        if (is_buffer && (!type_is_array(m, type) || layout_array_stride(m, type)))
            break;
        if (!op_is_constant(ir_op(m, *index)))
            return true;
        type = ir_element_type(m, type, 0);
    }
    return false;
}

static bool needs_uniform_index(const Module *m, Id id, uint32_t *budget)
{
    const Inst *inst = ir_inst(m, id);
    if (!is_resource(m, id) || !ir_function_of(m, id) || value_traits(m, id) & TRAIT_NON_UNIFORM)
        return false;
    if (!*budget)
        return true;
    --*budget;
    switch (inst->op) {
    case OpAccessChain:
    case OpInBoundsAccessChain:
        return has_variable_choice(m, inst) || needs_uniform_index(m, as_chain(inst)->base, budget);
    case OpLoad:
        return !is_resource(m, as_load(inst)->pointer) ||
               needs_uniform_index(m, as_load(inst)->pointer, budget);
    case OpCopyObject:
    case OpImage: return needs_uniform_index(m, as_unary(inst)->value, budget);
    case OpImageTexelPointer: return needs_uniform_index(m, as_texel(inst)->image, budget);
    case OpSampledImage:
        return needs_uniform_index(m, as_sampled_image(inst)->image, budget) ||
               needs_uniform_index(m, as_sampled_image(inst)->sampler, budget);
    default: return true; /* a parameter, a phi or the like may be any */
    }
}

bool convergence_needs_uniform_index(const Module *m, Id resource)
{
    uint32_t budget = LONGEST_TRACE;
    return needs_uniform_index(m, resource, &budget);
}

/* Whether an instruction's meaning depends on which invocations run it together: subgroup
 * operations, derivatives, calls, and accesses to memory that others see or by a uniform index. */
static bool convergence_matters(const MemoryFacts *memory, Id id)
{
    const Module *m = memory->m;
    const Inst *inst = ir_inst(m, id);
    if (op_is_branch(inst->op) || op_is_merge(inst->op) || ir_is_debug_info(m, inst))
        return false;
    if (inst->op == OpLoad || inst->op == OpStore) {
        /* Loops also serve to take turns at shared memory. */
        if (!access_is_plain(inst) ||
            memory_kind(memory, pointer_root(m, as_access(inst)->pointer)) < MEMORY_PRIVATE)
            return true;
    } else if (inst->op != OpPhi && ir_effect(m, inst) < EFFECT_GUARDED) {
        return true;
    }
    if (effects_on(m, id) & (DECORATION_PROMISES | DECORATION_FORBIDS_EDITS))
        return true; /* such as Uniform */
    ir_foreach_id(inst, ref)
        if (convergence_needs_uniform_index(m, *ref))
            return true;
    return false;
}

bool convergence_regroups(const Cfg *cfg, BlockIndex header)
{
    const Inst *branch = cfg_terminator(cfg, header);
    return cfg_is_loop_header(cfg, header) ||
           (branch->op == OpSwitch && !op_is_constant(ir_op(cfg->m, as_switch(branch)->selector)));
}

bool convergence_carries(const Cfg *cfg, BlockIndex earlier, BlockIndex later)
{
    /* Without constructs there is no telling where a loop ends. */
    if (!ir_is_structured(cfg->m))
        return earlier == later || !cfg->has_back_edges;
    BlockIndex header = cfg_is_loop_header(cfg, earlier) ? earlier : cfg->blocks[earlier].header;
    for (; header && !cfg_construct_contains(cfg, header, later);
         header = cfg->blocks[header].header)
        if (convergence_regroups(cfg, header))
            return false;
    return true;
}

Convergence convergence_make(const Module *m)
{
    return (Convergence){.m = m, .is_fixed = (effects_of_modes(m) & MODE_FIXES_CONVERGENCE) != 0};
}

void convergence_enter_function(Convergence *c, const Cfg *cfg, Arena *arena)
{
    c->cfg = cfg;
    c->arena = arena;
    c->is_analysed = false;
}

static bool block_depends_on_convergence(Convergence *c, BlockIndex block)
{
    if (!c->memory.m) {
        c->memory = memory_facts(c->m, c->m->arena);
        c->uniformity = uniformity_make(&c->memory);
    }
    ir_foreach(c->m, c->cfg->blocks[block].label, id)
        if (convergence_matters(&c->memory, id))
            return true;
    return false;
}

bool convergence_allows_delay(Convergence *c, BlockIndex block, BlockIndex header)
{
    if (!convergence_regroups(c->cfg, header))
        return true;
    if (c->is_fixed)
        return false;
    if (!block_depends_on_convergence(c, block))
        return true;
    if (!c->is_analysed)
        uniformity_analyse(&c->uniformity, c->cfg, c->arena);
    c->is_analysed = true;
    return uniformity_of_exit(&c->uniformity, header) == UNIFORM_DYNAMICALLY;
}
