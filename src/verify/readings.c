#include "verify/readings.h"

#include "binary/binary.h"
#include "ir/ir.h"
#include "ir/order.h"
#include "support/floats.h"

enum {
    LONGEST_FILLED_ARRAY = 4096
};

typedef struct Filler {
    Module *m;
    bool nonzero;
    IndexMap by_type; /* one more than the constant */
} Filler;

/* Zero if the type cannot have one. */
static Id filling(Filler *f, Id type)
{
    Module *m = f->m;
    if (map_get(&f->by_type, type))
        return map_get(&f->by_type, type) - 1;
    Id constant = 0;
    uint32_t count = ir_element_count(m, type), width = ir_scalar_width(m, type);
    if (ir_is_scalar_type(m, type) && width <= 64) {
        uint64_t bits = ir_is_ieee_float(m, type) ? float_from_double(0.618, width) : 1;
        constant = ir_const_scalar(m, type, f->nonzero ? bits : 0);
    } else if (count && count <= LONGEST_FILLED_ARRAY) {
        Id *parts = arena_array(m->arena, Id, count);
        bool is_whole = true;
        for (uint32_t i = 0; i < count && is_whole; i++)
            is_whole = (parts[i] = filling(f, ir_element_type(m, type, i))) != 0;
        constant = is_whole ? ir_const_composite(m, type, parts, count) : 0;
    }
    map_set(&f->by_type, type, constant + 1);
    return constant;
}

/* A built-in has a meaning when it is not written, and outputs that invocations share would be
 * initialized over each other's results. */
static bool may_initialize(const Module *m, Id variable, bool outputs_are_own)
{
    uint32_t storage = ir_storage_of(m, variable);
    if (storage != StorageClassOutput)
        return storage == StorageClassFunction || storage == StorageClassPrivate;
    return outputs_are_own && !ir_has_decoration(m, variable, DecorationBuiltIn) &&
           !ir_find_decoration(m, ir_pointee_of(m, variable), 0, DecorationBuiltIn);
}

static bool define_in(Filler *f, Id container, bool outputs_are_own)
{
    Module *m = f->m;
    bool changed = false;
    ir_foreach(m, container, id) {
        const Inst *inst = ir_inst(m, id);
        Id value = 0;
        if (inst->op == OpUndef && (value = filling(f, inst->type)) != 0)
            ir_replace(m, id, value);
        else if (inst->op == OpVariable && inst->count == 1 &&
                 may_initialize(m, id, outputs_are_own) &&
                 (value = filling(f, ir_pointee_of(m, id))) != 0)
            ir_rewrite(m, id, OpVariable, WORDS(inst->args[0], value));
        changed |= value != 0;
    }
    return changed;
}

static bool define_all(Module *m, VkShaderStageFlagBits stage, bool nonzero)
{
    Filler filler = {m, nonzero, ir_map(m, m->arena)};
    bool outputs_are_own =
        stage != VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT && stage != VK_SHADER_STAGE_MESH_BIT_EXT;
    bool changed = define_in(&filler, SECTION_GLOBALS, outputs_are_own);
    ir_foreach_function(m, function)
        ir_foreach(m, function, block)
            changed |= define_in(&filler, block, false);
    ir_resolve_module(m);
    ir_order_globals(m);
    return changed;
}

bool program_reread(const Plan *plan, Program *program, Reading reading)
{
    bool changed = false;
    for (uint32_t i = 0; i < program->stage_count; i++) {
        ProgramStage *stage = &program->stages[i];
        Module *m =
            binary_read(plan->context, binary_load(plan->context, stage->code, stage->size));
        changed |= reading == READING_JITTERED
                       ? module_add_jitter(plan, m)
                       : define_all(m, stage->stage, reading == READING_FILLED);
        Words words = binary_write(m);
        stage->code = words.data;
        stage->size = words.count * sizeof *words.data;
    }
    return changed;
}
