/* Adds the MaximallyReconvergesKHR mode to all entry points, or removes it from them. */
#include "analysis/calls.h"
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
    case OpHitObjectReorderExecuteShaderEXT:
    case OpHitObjectTraceReorderExecuteEXT:
    case OpHitObjectTraceMotionReorderExecuteEXT: return true;
    default: return false;
    }
}

/* From each function to an instruction that repacks, in it or in what it calls. */
static IndexMap find_repacking(const Module *m, Arena *arena)
{
    CallGraph graph = calls_build(m, arena);
    IndexMap found = ir_map(m, arena);
    for (uint32_t i = 0; i < graph.count; i++) {
        Id function = graph.nodes[i].function;
        ir_foreach(m, function, block) {
            ir_foreach(m, block, id) {
                if (repacks(ir_op(m, id)))
                    map_set(&found, function, id);
                else if (ir_op(m, id) == OpFunctionCall && !map_get(&found, function))
                    map_set(&found, function, map_get(&found, ir_arg(m, id, 0)));
            }
        }
    }
    return found;
}

static Changes add_mode(Module *m, Arena *arena)
{
    IndexMap repacking = find_repacking(m, arena);
    BitSet done = bitset_make(arena, m->id_count);
    Changes changes = 0;
    ir_foreach(m, SECTION_EXECUTION_MODES, id)
        if (ir_arg(m, id, 1) == ExecutionModeMaximallyReconvergesKHR)
            bitset_add(&done, ir_arg(m, id, 0));
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView entry = ir_view_entry_point(m, id);
        if (!bitset_add(&done, entry.function))
            continue;
        if (map_get(&repacking, entry.function)) {
            ir_report(m, SPK_WARNING, map_get(&repacking, entry.function),
                      "'%s' does not get maximal reconvergence, which rules out this instruction",
                      entry.name);
            continue;
        }
        ir_add(m, SECTION_EXECUTION_MODES, OpExecutionMode, 0,
               WORDS(entry.function, ExecutionModeMaximallyReconvergesKHR));
        ir_add_extension(m, EXTENSION);
        changes = CHANGED_OTHER;
    }
    return changes;
}

static Changes remove_mode(Module *m)
{
    Id extension = ir_find_extension(m, EXTENSION);
    if (!extension)
        return 0;
    ir_erase(m, extension);
    ir_foreach(m, SECTION_EXECUTION_MODES, id)
        if (ir_arg(m, id, 1) == ExecutionModeMaximallyReconvergesKHR)
            ir_erase(m, id);
    return CHANGED_OTHER;
}

Changes pass_maximal_reconvergence(Pass *pass)
{
    return strcmp(pass->options, "add") == 0 ? add_mode(pass->m, pass->scratch)
                                             : remove_mode(pass->m);
}
