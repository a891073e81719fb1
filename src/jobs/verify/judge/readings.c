#include "jobs/verify/judge/readings.h"

#include "analysis/layout.h"
#include "base/floats.h"
#include "edit/builder.h"
#include "ir/ir.h"
#include "ir/order.h"
#include "jobs/verify/plan/edit.h"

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
        else if (inst->op == OpVariable && !ir_initializer(m, id) &&
                 may_initialize(m, id, outputs_are_own) &&
                 (value = filling(f, ir_pointee_of(m, id))) != 0)
            ir_rewrite(m, id, OpVariable, WORDS(as_variable(inst)->storage, value));
        changed |= value != 0;
    }
    return changed;
}

/* Leaves the builder in the block after any loops that this takes. */
static void store_filling(Filler *f, Builder *b, Id pointer)
{
    Module *m = f->m;
    Id type = ir_pointee_of(m, pointer), word = ir_type_int(m, 32, false);
    if (ir_op(m, type) == OpTypeStruct) {
        for (uint32_t i = 0; i < ir_element_count(m, type); i++)
            store_filling(f, b, build_access_chain(b, pointer, WORDS(ir_const_uint(m, i))));
    } else if (ir_op(m, type) == OpTypeArray) {
        Id function = ir_parent(m, b->block), before = b->block, zero = ir_const_uint(m, 0);
        Id header = ir_add_block(m, function, before), body = ir_add_block(m, function, header);
        Id latch = ir_add_block(m, function, body), merge = ir_add_block(m, function, latch);
        build(b, OpBranch, 0, WORDS(header));
        *b = builder_at_end(m, header);
        Id index = build(b, OpPhi, word, WORDS(zero, before));
        build(b, OpLoopMerge, 0, WORDS(merge, latch, LoopControlDontUnrollMask));
        build(b, OpBranch, 0, WORDS(body));
        *b = builder_at_end(m, body);
        store_filling(f, b, build_access_chain(b, pointer, WORDS(index)));
        build(b, OpBranch, 0, WORDS(latch));
        *b = builder_at_end(m, latch);
        Id next = build_binary_with(b, OpIAdd, index, 1);
        Id goes_on = build_compare_with(b, OpULessThan, next, type_default_length(m, type));
        build(b, OpBranchConditional, 0, WORDS(goes_on, header, merge));
        ir_phi_add(m, index, next, latch);
        *b = builder_at_end(m, merge);
    } else if (filling(f, type)) {
        build_store(b, pointer, filling(f, type));
    }
}

/* Shared variables take no initializer but zero, so every invocation writes all of each first. */
static bool define_shared(Filler *f, Id entry_point)
{
    Module *m = f->m;
    Flow access = access_analyze(m, entry_point, m->arena);
    IdVec variables = {0};
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_op(m, id) == OpVariable && ir_storage_of(m, id) == StorageClassWorkgroup &&
            !ir_initializer(m, id) && flow_marks(&access, id, IR_NO_MEMBER))
            vec_push(m->arena, &variables, id);
    if (!variables.count)
        return false;
    Id entry = ir_entry_block(m, ir_view_entry_point(m, entry_point).function);
    Id rest = ir_split_block(m, ir_block_body(m, entry));
    Builder b = builder_at_end(m, entry);
    vec_foreach(const Id, variable, &variables) {
        store_filling(f, &b, *variable);
        build_workgroup_barrier(&b);
    }
    build(&b, OpBranch, 0, WORDS(rest));
    return true;
}

static bool define_all(Module *m, const ProgramStage *program, bool nonzero)
{
    VkShaderStageFlagBits stage = program->stage;
    Filler filler = {m, nonzero, ir_map(m, m->arena)};
    bool outputs_are_own =
        stage != VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT && stage != VK_SHADER_STAGE_MESH_BIT_EXT;
    bool changed = define_in(&filler, SECTION_GLOBALS, outputs_are_own);
    ir_foreach_function(m, function)
        ir_foreach(m, function, block)
            changed |= define_in(&filler, block, false);
    ir_resolve_module(m);
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT)
        changed |= define_shared(&filler, module_find_compute(m, program->entry_name));
    ir_order_globals(m);
    return changed;
}

bool program_reread(const Plan *plan, Program *program, Reading reading)
{
    if (reading == READING_PROBED) {
        program->stages[0].code = plan->probe->code;
        return true;
    }
    bool changed = false;
    for (uint32_t i = 0; i < program->stage_count; i++) {
        ProgramStage *stage = &program->stages[i];
        Module *m = module_reread(plan->context, stage->code);
        changed |= reading == READING_JITTERED ? module_add_jitter(plan, m)
                                               : define_all(m, stage, reading == READING_FILLED);
        stage->code = binary_write(m);
    }
    return changed;
}
