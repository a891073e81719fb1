/* Adds the MaximallyReconvergesKHR mode to all entry points, or removes it from them. */
#include "analysis/calls.h"
#include "analysis/constructs.h"
#include "edit/prune.h"
#include "passes/pass.h"

static const char EXTENSION[] = "SPV_KHR_maximal_reconvergence";

/* Whether the device may regroup invocations here, which Vulkan forbids under the mode. */
static bool repacks(uint32_t op)
{
    switch (op) {
    case OpTraceRayKHR:
    case OpTraceRayMotionNV:
    case OpTraceNV:
    case OpTraceMotionNV:
    case OpExecuteCallableKHR:
    case OpExecuteCallableNV:
    case OpReportIntersectionKHR:
    case OpReorderThreadWithHintNV:
    case OpReorderThreadWithHintEXT:
    case OpReorderThreadWithHitObjectNV:
    case OpReorderThreadWithHitObjectEXT:
    case OpHitObjectTraceRayNV:
    case OpHitObjectTraceRayEXT:
    case OpHitObjectTraceRayMotionNV:
    case OpHitObjectTraceRayMotionEXT:
    case OpHitObjectExecuteShaderNV:
    case OpHitObjectExecuteShaderEXT:
    case OpHitObjectReorderExecuteShaderEXT:
    case OpHitObjectTraceReorderExecuteEXT:
    case OpHitObjectTraceMotionReorderExecuteEXT: return true;
    default: return false;
    }
}

/* From each function to an instruction that repacks, in it or in what it calls. */
static IndexMap find_repacking(const Module *m, const CallGraph *graph, Arena *arena)
{
    IndexMap found = ir_map(m, arena);
    for (uint32_t i = 0; i < graph->count; i++) {
        Id function = graph->nodes[i].function;
        ir_foreach_in_function(m, function, id) {
            if (repacks(ir_op(m, id)))
                map_set(&found, function, id);
            else if (ir_op(m, id) == OpFunctionCall && !map_get(&found, function))
                map_set(&found, function, map_get(&found, ir_as_call(m, id)->callee));
        }
    }
    return found;
}

static bool names_one_target_twice(const Inst *terminator)
{
    return terminator->op == OpBranchConditional &&
           as_conditional(terminator)->if_true == as_conditional(terminator)->if_false;
}

static bool is_stray_join(const Cfg *cfg, BlockIndex b)
{
    const CfgBlock *block = &cfg->blocks[b];
    if (block->pred_count < 2 || block->merge_of || block->continue_of || block->continue_target)
        return false;
    cfg_foreach_pred(cfg, b, pred)
        if (cfg_terminator(cfg, pred)->op == OpSwitch)
            return false;
    return true;
}

/* The first block with a form of control flow that the mode forbids, or zero. */
static BlockIndex find_forbidden_flow(const Cfg *cfg)
{
    for (BlockIndex b = CFG_ENTRY; b <= cfg->count; b++)
        if (names_one_target_twice(cfg_terminator(cfg, b)) || is_stray_join(cfg, b))
            return b;
    return 0;
}

/* A selection that holds something stays a construct, as a switch with one case. */
static void branch_once(Module *m, const Cfg *cfg, BlockIndex b)
{
    Id block = cfg->blocks[b].label, target = as_conditional(cfg_terminator(cfg, b))->if_true;
    Id merge = ir_merge_inst(m, block);
    if (ir_op(m, merge) != OpSelectionMerge) {
        ir_set_branch(m, block, target);
    } else if (ir_as_selection_merge(m, merge)->merge == target) {
        ir_erase(m, merge);
        ir_set_branch(m, block, target);
    } else if (!construct_in_switch(cfg, b, cfg->blocks[b].loop)) {
        Id only_case = ir_add_block(m, cfg->function, block);
        ir_add(m, only_case, OpBranch, 0, WORDS(target));
        ir_phis_rename_predecessor(m, target, block, only_case);
        ir_rewrite(m, ir_terminator(m, block), OpSwitch, WORDS(ir_const_uint(m, 0), only_case));
    }
}

/* Under the mode a branch names two different blocks, and paths join only where a construct says
 * so. What breaks the second rule for good has no meaning under it. */
static Changes conform(Module *m, Id function)
{
    Cfg cfg = cfg_of(m, function);
    if (!find_forbidden_flow(&cfg))
        return 0;
    cfg = prune_after_branch_changes(m, function);
    for (BlockIndex b = CFG_ENTRY; b <= cfg.count; b++)
        if (names_one_target_twice(cfg_terminator(&cfg, b)))
            branch_once(m, &cfg, b);
    cfg = prune_after_branch_changes(m, function);
    BlockIndex forbidden = find_forbidden_flow(&cfg);
    if (forbidden)
        ir_fail(m, SPK_UNSUPPORTED, cfg.blocks[forbidden].label,
                "maximal reconvergence cannot be added, since it lets paths part only towards two "
                "blocks, and join only at a loop header, merge block, continue target or case");
    return CHANGED_ALL;
}

static Changes add_mode(Module *m, Arena *arena)
{
    CallGraph graph = calls_build(m, arena);
    IndexMap repacking = find_repacking(m, &graph, arena);
    BitSet done = bitset_make(arena, m->id_count), reached = bitset_make(arena, m->id_count);
    IdVec functions = {0};
    ir_foreach(m, SECTION_EXECUTION_MODES, id)
        if (ir_as_mode(m, id)->mode == ExecutionModeMaximallyReconvergesKHR)
            bitset_add(&done, ir_as_mode(m, id)->function);
    Changes changes = 0;
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView entry = ir_view_entry_point(m, id);
        if (!bitset_add(&done, entry.function))
            continue;
        if (!ir_is_structured(m) || entry.model == ExecutionModelKernel ||
            ir_op(m, entry.function) != OpFunction) {
            ir_report(m, SPK_WARNING, id,
                      "'%s' does not get maximal reconvergence, which is for shaders", entry.name);
        } else if (map_get(&repacking, entry.function)) {
            ir_report(m, SPK_WARNING, map_get(&repacking, entry.function),
                      "'%s' does not get maximal reconvergence, which rules out this instruction",
                      entry.name);
        } else {
            calls_reach(m, &graph, entry.function, &reached, &functions, arena);
            ir_add(m, SECTION_EXECUTION_MODES, OpExecutionMode, 0,
                   WORDS(entry.function, ExecutionModeMaximallyReconvergesKHR));
            ir_add_extension(m, EXTENSION);
            changes = CHANGED_OTHER;
        }
    }
    vec_foreach(const Id, function, &functions)
        if (ir_is_editable(m, *function))
            changes |= conform(m, *function);
    return changes;
}

static Changes remove_mode(Module *m)
{
    Id extension = ir_find_extension(m, EXTENSION);
    if (!extension)
        return 0;
    ir_erase(m, extension);
    ir_foreach(m, SECTION_EXECUTION_MODES, id)
        if (ir_as_mode(m, id)->mode == ExecutionModeMaximallyReconvergesKHR)
            ir_erase(m, id);
    return CHANGED_OTHER;
}

const ValueType reconvergence_value = {"add|remove",
                                       CHOICE_FIELD({"add", true}, {"remove", false})};

Changes pass_maximal_reconvergence(Pass *pass)
{
    return pass->value->parts[0].number ? add_mode(pass->m, pass->scratch) : remove_mode(pass->m);
}
