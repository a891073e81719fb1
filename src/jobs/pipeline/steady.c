/* Which outputs are equal on all vertices of a primitive: those that come only from what the whole
 * draw shares, or the instance, patch or input primitive that it is part of. */
#include "analysis/constructs.h"
#include "analysis/uniformity.h"
#include "jobs/pipeline/boundary.h"

typedef struct Judge {
    Stage *stage;
    const Cfg *cfg;
    Uniformity uniformity;
} Judge;

static bool input_is_steady(const Stage *stage, const Cell *cell)
{
    if (cell->built_in == BuiltInViewIndex || cell->built_in == BuiltInInstanceIndex)
        return true;
    if (!(stage_of(stage->model) & (STAGE_EVALUATION | STAGE_GEOMETRY)))
        return false;
    return !cell_is_built_in(cell) || cell->built_in <= BuiltInTessLevelInner ||
           cell->built_in == BuiltInPatchVertices;
}

static BitSet find_steady_inputs(const Stage *stage, Arena *arena)
{
    const PortSet *inputs = &stage->sides[INPUTS];
    BitSet variables = bitset_make(arena, 0);
    vec_foreach(const Port, port, &inputs->ports) {
        bool is_steady = true;
        for (uint32_t i = 0; i < port->count; i++)
            is_steady &= input_is_steady(stage, &inputs->cells.data[port->first + i]);
        if (is_steady)
            bitset_add(&variables, port->variable);
    }
    return variables;
}

static bool is_uniform_at(const Judge *j, Id value, BlockIndex block)
{
    return uniformity_of_value(&j->uniformity, value, block) == UNIFORM_DYNAMICALLY;
}

/* It is stored wherever anything is. A value of a loop may differ from one vertex to the next. */
static bool is_one_value(const Judge *j, Id value)
{
    Id function = ir_function_of(j->stage->m, value);
    if (!function)
        return true;
    if (function != j->stage->function)
        return false;
    BlockIndex block = cfg_block_of(j->cfg, value);
    return !construct_loop_of(j->cfg, block) && is_uniform_at(j, value, block);
}

/* Each invocation makes one vertex, and they all store the same at the same places. */
static bool is_stored_in_step(const Judge *j, const Cell *output)
{
    const PortSet *outputs = &j->stage->sides[OUTPUTS];
    cell_foreach_store(outputs, output, store)
    {
        if (!store->origin.value || ir_function_of(j->stage->m, store->id) != j->stage->function)
            return false;
        BlockIndex block = cfg_block_of(j->cfg, store->id);
        if (uniformity_of_block(&j->uniformity, block) != UNIFORM_DYNAMICALLY ||
            !is_uniform_at(j, store->origin.value, block))
            return false;
    }
    return stage_makes_one_vertex(j->stage);
}

static bool output_is_steady(const Judge *j, const Cell *output)
{
    Origin sole;
    return (output_sole_origin(j->stage, output, &sole) && is_one_value(j, sole.value)) ||
           is_stored_in_step(j, output);
}

/* An input with Sample makes its stage run for each sample. */
static bool is_candidate(const Boundary *boundary, uint32_t cell)
{
    const Cell *input = &boundary_side(boundary, INPUTS)->cells.data[cell];
    return cell_is_interpolated(boundary, input) && !(input->flags & SLOT_SAMPLE) &&
           cell_is_plain(boundary, input);
}

/* Returns whether there is any. HLSL and MSL cannot interpolate a flat input at some other place.
 */
static bool find_candidates(const Boundary *boundary, bool *may_be_steady)
{
    Stage *consumer = boundary->stages[INPUTS];
    const PortSet *inputs = boundary_side(boundary, INPUTS);
    bool found = false;
    for (uint32_t i = 0; i < inputs->cells.count; i++)
        found |= may_be_steady[i] = is_candidate(boundary, i);
    vec_foreach(const PortAccess, access, &inputs->accesses)
        if (ir_op(consumer->m, access->id) != OpLoad)
            memset(may_be_steady + access->first, 0,
                   part_size(consumer, access->type) * sizeof *may_be_steady);
    return found;
}

const bool *boundary_find_steady(const Boundary *boundary)
{
    Stage *stage = boundary->stages[OUTPUTS];
    uint32_t count = boundary_side(boundary, INPUTS)->cells.count;
    bool *is_steady = arena_zeroed(boundary->arena, bool, count);
    if (boundary->options->flags & SPK_PIPELINE_EXACT || !stage->owns_function ||
        stage_has_invariant_output(boundary->stages[INPUTS]) ||
        !find_candidates(boundary, is_steady))
        return is_steady;

    MemoryFacts memory = memory_facts(stage->m, boundary->arena);
    BitSet steady_inputs = find_steady_inputs(stage, boundary->arena);
    Judge j = {stage, stage_cfg(stage), uniformity_make(&memory)};
    j.uniformity.uniform_inputs = &steady_inputs;
    uniformity_analyse(&j.uniformity, j.cfg, boundary->arena);
    for (uint32_t i = 0; i < count; i++)
        is_steady[i] = is_steady[i] && output_is_steady(&j, boundary_output_of(boundary, i));
    return is_steady;
}
