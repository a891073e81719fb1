#include "jobs/verify/plan/probe.h"

#include "analysis/cfg.h"
#include "analysis/layout.h"
#include "edit/convert.h"
#include "ir/ir.h"
#include "jobs/verify/plan/edit.h"
#include "jobs/verify/plan/plan.h"

/* An invocation keeps its points in private words and logs them when it ends, since an atomic at
 * each would make the probe far slower to compile and run than A. */
typedef struct Prober {
    Module *m;
    Probe *probe;
    Id word, zero;
    Id allowance, iterations; /* private variables, as are the next */
    IdVec point_words;
    Id log;
    uint32_t window_start, window_size; /* around all buffers that addresses point at */
} Prober;

static Id add_private_word(Prober *p)
{
    return ir_add_global(p->m, StorageClassPrivate, p->word, p->zero);
}

/* With no condition, the point is always noted. */
static void add_point(Prober *p, Builder *b, PointKind kind, Id condition)
{
    uint32_t place = p->probe->points.count % 32;
    vec_push(p->m->arena, &p->probe->points, (Point){.kind = kind});
    if (p->probe->points.count > 32 * p->point_words.count)
        vec_push(p->m->arena, &p->point_words, add_private_word(p));
    assert(p->point_words.data);
    Id bit = ir_const_uint(p->m, 1u << place), variable = vec_last(&p->point_words);
    if (condition)
        bit = build_select(b, condition, bit, p->zero);
    build_store(b, variable, build_binary(b, OpBitwiseOr, build_load(b, variable), bit));
}

static Id log_word(const Prober *p, Builder *b, uint32_t index)
{
    return build_access_chain(b, p->log, WORDS(p->zero, ir_const_uint(p->m, index)));
}

static bool is_varying_word(const Module *m, Id value)
{
    Id type = ir_type_of(m, value);
    return ir_op(m, type) == OpTypeInt && ir_scalar_width(m, type) == 32 &&
           !ir_is_constant(m, value);
}

/* An index that is out of bounds becomes zero. */
static void probe_index(Prober *p, Id chain, uint32_t place, Id array)
{
    Module *m = p->m;
    Id index = ir_arg(m, chain, place);
    Id length = ir_op(m, array) == OpTypeArray ? ir_as_array_type(m, array)->length
                                               : ir_const_uint(m, ir_element_count(m, array));
    if (ir_scalar_width(m, ir_type_of(m, length)) != 32)
        return;
    Builder b = builder_before(m, chain);
    Id is_bad = build_compare(&b, OpUGreaterThanEqual, index, length);
    add_point(p, &b, POINT_BAD_INDEX, is_bad);
    vec_last(&p->probe->points).length = length;
    Id type = ir_type_of(m, index), zero = ir_const_scalar(m, type, 0);
    ir_inst(m, chain)->args[place] = build_select(&b, is_bad, zero, index);
}

static void probe_chain(Prober *p, Id chain)
{
    Module *m = p->m;
    Id base = ir_as_chain(m, chain)->base, type = ir_pointee_of(m, base);
    uint32_t storage = ir_storage_of(m, base), member = 0;
    bool is_unchecked = storage == StorageClassFunction || storage == StorageClassPrivate ||
                        storage == StorageClassWorkgroup || storage == StorageClassPushConstant;
    for (uint32_t place = 1; place < ir_inst(m, chain)->count; place++) {
        Id index = ir_arg(m, chain, place);
        uint32_t op = ir_op(m, type);
        if (is_varying_word(m, index) && is_unchecked &&
            (op == OpTypeArray || op == OpTypeVector || op == OpTypeMatrix)) {
            probe_index(p, chain, place, type);
        } else if (is_varying_word(m, index) && op == OpTypeRuntimeArray && place == 2 &&
                   ir_op(m, base) == OpVariable &&
                   ir_op(m, ir_pointee_of(m, base)) == OpTypeStruct) {
            Builder b = builder_before(m, chain);
            Id length = build(&b, OpArrayLength, p->word, WORDS(base, member));
            add_point(p, &b, POINT_ACCESS, build_compare(&b, OpULessThan, index, length));
        }
        ir_const_index(m, index, &member);
        type = ir_element_type(m, type, member);
    }
}

/* An address that is outside the window becomes the window's start. */
static void probe_address(Prober *p, Id access, Id *pointer)
{
    Module *m = p->m;
    Builder b = builder_before(m, access);
    Id address = build_reinterpret(&b, ir_type_vector(m, p->word, 2), *pointer);
    Id words[2], start[2], distance[2];
    for (uint32_t i = 0; i < 2; i++) {
        words[i] = build_extract(&b, address, i);
        start[i] = build_load(&b, log_word(p, &b, LOG_WINDOW + i));
        distance[i] = build_binary(&b, OpISub, words[i], start[i]);
    }
    Id borrows = build_compare(&b, OpULessThan, words[0], start[0]);
    Id borrow = build_convert(&b, p->word, borrows, false);
    Id is_far = build_compare(&b, OpINotEqual, distance[1], borrow);
    Id is_past = build_compare_with(&b, OpUGreaterThan, distance[0], p->window_size);
    Id is_bad = build_binary(&b, OpLogicalOr, is_far, is_past);
    add_point(p, &b, POINT_BAD_INDEX, is_bad);
    for (uint32_t i = 0; i < 2; i++)
        words[i] = build_select(&b, is_bad, start[i], words[i]);
    *pointer = build_reinterpret(&b, ir_type_of(m, *pointer), build_vector(&b, words, 2));
}

static void probe_instruction(Prober *p, Id id)
{
    Module *m = p->m;
    const Inst *inst = ir_inst(m, id);
    uint32_t op = inst->op;
    bool divides = op == OpUDiv || op == OpSDiv || op == OpUMod || op == OpSMod || op == OpSRem;
    bool shifts = op >= OpShiftRightLogical && op <= OpShiftLeftLogical;
    bool accesses =
        op == OpLoad || op == OpStore || grammar_instruction(op)->instruction_class == CLASS_ATOMIC;
    if (op_is_access_chain(op))
        probe_chain(p, id);
    Id *pointer = inst->args; /* which all accesses take first */
    if (accesses && p->window_size &&
        ir_storage_of(m, *pointer) == StorageClassPhysicalStorageBuffer)
        probe_address(p, id, pointer);
    if ((!divides && !shifts) || !is_varying_word(m, as_binary(inst)->right))
        return;
    Builder b = builder_before(m, id);
    Id bound = ir_const_uint(m, divides ? 0 : ir_scalar_width(m, inst->type));
    Id is_bad =
        build_compare(&b, divides ? OpIEqual : OpUGreaterThanEqual, as_binary(inst)->right, bound);
    add_point(p, &b, divides ? POINT_BAD_DIVISOR : POINT_BAD_SHIFT, is_bad);
}

static Id increment(Builder *b, Id variable)
{
    Id count = build_binary_with(b, OpIAdd, build_load(b, variable), 1);
    build_store(b, variable, count);
    return count;
}

/* Each iteration starts by returning if there have been too many. That adds no edge to a block
 * that was there, so all phis and dominators hold. */
static void probe_loop(Prober *p, Id function, Id header)
{
    Module *m = p->m;
    Id merge = ir_as_loop_merge(m, ir_merge_inst(m, header))->merge;
    Id trips = ir_add_local(m, function, p->word);
    ir_rewrite(m, trips, OpVariable, WORDS(StorageClassFunction, p->zero));
    Builder b = builder_before(m, ir_block_body(m, merge));
    build_store(&b, trips, p->zero);

    Id guard = ir_split_loop_header(m, header);
    Id body = ir_split_block(m, ir_first(m, guard)), stop = ir_add_block(m, function, guard);
    b = builder_at_end(m, guard);
    Id most = build_load(&b, p->allowance);
    add_point(p, &b, POINT_REPEAT, build_compare_with(&b, OpIEqual, increment(&b, trips), 3));
    Id is_spent = build_compare(&b, OpUGreaterThan, increment(&b, p->iterations), most);
    build(&b, OpSelectionMerge, 0, WORDS(body, 0));
    build(&b, OpBranchConditional, 0, WORDS(is_spent, stop, body));

    b = builder_at_end(m, stop);
    add_point(p, &b, POINT_RUNAWAY, 0);
    Id result = ir_type_of(m, function);
    if (ir_op(m, result) == OpTypeVoid)
        build(&b, OpReturn, 0, NULL, 0);
    else
        build(&b, OpReturnValue, 0, WORDS(ir_undef(m, result)));
}

/* A continue construct cannot be left by returning. */
static bool is_in_continue_construct(const Cfg *cfg, BlockIndex block)
{
    for (BlockIndex loop = cfg->blocks[block].loop; loop; loop = cfg->blocks[loop].loop)
        if (block >= cfg->blocks[loop].continue_target)
            return true;
    return false;
}

/* A block that always follows the one before needs no point of its own. */
static bool is_branch_taken(const Cfg *cfg, BlockIndex block)
{
    const CfgBlock *info = &cfg->blocks[block];
    return block == CFG_ENTRY ||
           (info->pred_count == 1 && cfg->blocks[cfg->preds[info->first_pred]].succ_count > 1);
}

static void probe_function(Prober *p, Id function)
{
    Module *m = p->m;
    Cfg cfg = cfg_of(m, function);
    for (BlockIndex block = CFG_ENTRY; block <= cfg.ordered_count; block++) {
        Id label = cfg.blocks[block].label;
        if (!cfg_is_reachable(&cfg, block))
            continue;
        ir_foreach(m, label, id)
            probe_instruction(p, id);
        if (is_branch_taken(&cfg, block)) {
            Builder b = builder_before(m, ir_block_body(m, label));
            add_point(p, &b, POINT_BLOCK, 0);
        }
    }
    for (BlockIndex block = CFG_ENTRY; block <= cfg.ordered_count; block++)
        if (cfg_is_reachable(&cfg, block) && cfg_is_loop_header(&cfg, block) &&
            !is_in_continue_construct(&cfg, block))
            probe_loop(p, function, cfg.blocks[block].label);
}

static void add_to_log(const Prober *p, Builder *b, uint32_t op, Id pointer, Id variable)
{
    bool has_vulkan_model =
        ir_as_memory_model(p->m, ir_memory_model(p->m))->model == MemoryModelVulkan;
    Id scope = ir_const_uint(p->m, has_vulkan_model ? ScopeQueueFamily : ScopeDevice);
    build(b, op, p->word, WORDS(pointer, scope, p->zero, build_load(b, variable)));
}

/* The entry point gets a new function, which calls the old one and then writes the log. */
static void wrap_entry_point(Prober *p, Id entry_point)
{
    Module *m = p->m;
    Id inner = ir_view_entry_point(m, entry_point).function;
    Id outer = ir_add_function(m, ir_as_function(m, inner)->signature, 0);
    Builder b = builder_at_end(m, ir_add_block(m, outer, 0));
    build_store(&b, p->allowance, build_load(&b, log_word(p, &b, LOG_ALLOWANCE)));
    build(&b, OpFunctionCall, ir_type_of(m, inner), WORDS(inner));
    add_to_log(p, &b, OpAtomicIAdd, log_word(p, &b, LOG_ITERATIONS), p->iterations);
    for (uint32_t i = 0; i < p->point_words.count; i++)
        add_to_log(p, &b, OpAtomicOr, log_word(p, &b, LOG_POINTS + i), p->point_words.data[i]);
    build(&b, OpReturn, 0, NULL, 0);

    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        if (ir_view_entry_point(m, id).function == inner)
            ir_as_entry_point(m, id)->function = outer;
    ir_foreach(m, SECTION_EXECUTION_MODES, id)
        if (ir_as_mode(m, id)->function == inner)
            ir_as_mode(m, id)->function = outer;
}

static void find_window(Prober *p, const Plan *plan)
{
    vec_foreach(Resource *, each, &plan->workload.resources) {
        if (!plan_meaning(plan, *each)->is_pointee)
            continue;
        if (!p->window_size)
            p->window_start = (*each)->offset;
        p->window_size = (*each)->offset + (*each)->size - RESOURCE_ALIGNMENT - p->window_start;
    }
}

void plan_probe(Plan *plan)
{
    const Stage *stage = plan_stage(plan, SIDE_A, KIND_COMPUTE);
    Module *m = module_reread(plan->context, binary_write(stage->m));
    Prober p = {.m = m, .probe = arena_zeroed(plan->arena, Probe, 1)};
    p.word = ir_type_int(m, 32, false);
    p.zero = ir_const_uint(m, 0);
    p.allowance = add_private_word(&p);
    p.iterations = add_private_word(&p);
    p.log = module_add_words(m, plan->workload.bindings.count);
    find_window(&p, plan);

    Id entry_point = module_find_compute(m, ir_view_entry_point(stage->m, stage->entry_point).name);
    IdVec functions = functions_of_entry_point(m, entry_point, plan->arena);
    vec_foreach(const Id, function, &functions)
        if (ir_is_editable(m, *function))
            probe_function(&p, *function);

    Resource *log =
        plan_add_resource(plan, (Resource){.size = 4 * (LOG_POINTS + p.point_words.count)},
                          (Meaning){.label = "the log of a probe"});
    memset(plan_fixed(plan, log, 0), 0, log->size);
    plan_claim(plan, log, sizeof(uint32_t) * LOG_WINDOW, SCALAR_U64, ROLE_ADDRESS);
    scalar_store_bits(SCALAR_U64, plan_fixed(plan, log, sizeof(uint32_t) * LOG_WINDOW),
                      p.window_start);
    plan_bind_buffer(plan, log, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_SHADER_STAGE_COMPUTE_BIT);
    wrap_entry_point(&p, entry_point);
    module_update_interfaces(m);
    p.probe->code = binary_write(m);
    p.probe->m = m;
    p.probe->log = log;
    plan->probe = p.probe;
}
