/* Entry points, and what each reaches through its calls. */
#include "analysis/calls.h"
#include "analysis/reach.h"
#include "validate/rules/rules.h"

/* An item is a global variable, a function that must be looked at for each entry point, or from the
 * module's `id_count` on a bit of the Stages that some function forbids. */
typedef struct Sweep {
    CallGraph graph; /* this and `reach` are made on first need */
    CallReach reach;
    WordVec items;
} Sweep;

static const char *model_name(const Entry *entry)
{
    return grammar_enumerant_name(OPERAND_EXECUTION_MODEL, entry->view.model);
}

static Stages stages_for_storage(const Validator *v, uint32_t storage_class, const char **vuid)
{
    static const struct {
        uint32_t storage_class;
        Stages stages;
        bool only_vulkan;
        const char *vuid;
    } table[] = {
        {StorageClassOutput, ALL_STAGES & ~(STAGE_COMPUTE | STAGES_RAY), true, VUID("None-04644")},
        {StorageClassWorkgroup, STAGES_WORKGROUP, true, VUID("None-04645")},
        {StorageClassTileImageEXT, STAGE_FRAGMENT, true, VUID("None-08720")},
        {StorageClassRayPayloadKHR, STAGES_TRACING, false, VUID("RayPayloadKHR-04698")},
        {StorageClassIncomingRayPayloadKHR, STAGE_ANY_HIT | STAGE_CLOSEST_HIT | STAGE_MISS, false,
         VUID("IncomingRayPayloadKHR-04699")},
        {StorageClassHitAttributeKHR, STAGES_HIT, false, VUID("HitAttributeKHR-04701")},
        {StorageClassCallableDataKHR, STAGES_TRACING | STAGE_CALLABLE, false,
         VUID("CallableDataKHR-04704")},
        {StorageClassIncomingCallableDataKHR, STAGE_CALLABLE, false,
         VUID("IncomingCallableDataKHR-04705")},
        {StorageClassShaderRecordBufferKHR, STAGES_RAY, false, VUID("ShaderRecordBufferKHR-07119")},
        {StorageClassTaskPayloadWorkgroupEXT, STAGE_TASK_EXT | STAGE_MESH_EXT, false, ""},
        {StorageClassHitObjectAttributeNV, STAGES_TRACING, false, ""},
        {StorageClassHitObjectAttributeEXT, STAGES_TRACING, false, ""}};
    if (storage_class <= StorageClassStorageBuffer && !v->rules->vulkan)
        return ALL_STAGES;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (table[i].storage_class == storage_class &&
            (v->rules->vulkan || !table[i].only_vulkan)) {
            *vuid = v->rules->vulkan ? table[i].vuid : "";
            return table[i].stages;
        }
    }
    return ALL_STAGES;
}

static void check_vulkan_use(Validator *v, Entry *entry, uint32_t storage_class)
{
    if (storage_class == StorageClassPushConstant) {
        require(v,
                !entry->push_constants_used++ || has_capability(v, CapabilityPushConstantBanksNV),
                "'%s' uses more than one block of push constants" VUID("OpEntryPoint-06674"),
                entry->view.name);
    }
    check_built_in_use(v, entry, v->id);
}

static void check_use(Validator *v, Entry *entry, Id variable, bool listed)
{
    uint32_t storage_class = validator_enter(v, variable)->args[0];
    bool must_be_listed = is_at_least(v, 4) || storage_class == StorageClassInput ||
                          storage_class == StorageClassOutput;
    require(v, listed || !must_be_listed,
            "'%s' uses this variable, but does not list it in its interface", entry->view.name);
    const char *vuid = "";
    Stages allowed = stages_for_storage(v, storage_class, &vuid);
    require(v, !(entry->stage & ~allowed), "the %s shader '%s' cannot use %s%s", model_name(entry),
            entry->view.name, storage_name(storage_class), vuid);
    if (v->rules->vulkan && entry->stage)
        check_vulkan_use(v, entry, storage_class);
}

static Stages traits_of(const Validator *v, const Entry *entry)
{
    Stages traits = entry->stage;
    if (traits & STAGES_WORKGROUP && !find_mode(v, entry, ExecutionModeDerivativeGroupQuadsKHR) &&
        !find_mode(v, entry, ExecutionModeDerivativeGroupLinearKHR))
        traits |= LACKS_DERIVATIVE_GROUP;
    if (find_mode(v, entry, ExecutionModeFPFastMathDefault))
        traits |= HAS_FAST_MATH_DEFAULT;
    if (find_mode(v, entry, ExecutionModeMaximallyReconvergesKHR))
        traits |= RECONVERGES_MAXIMALLY;
    for (uint32_t mode = ExecutionModePixelInterlockOrderedEXT;
         mode <= ExecutionModeShadingRateInterlockUnorderedEXT; mode++)
        if (find_mode(v, entry, mode))
            return traits;
    return traits | LACKS_INTERLOCK;
}

static void check_mesh_count(Validator *v, const Entry *entry, Id function, uint32_t mode,
                             uint32_t count)
{
    const Inst *limit = count ? find_mode(v, entry, mode) : NULL;
    if (limit && count > limit->args[2])
        reject_at(v, function, "OpSetMeshOutputsEXT sets %u %s, but '%s' declares at most %u",
                  count, mode == ExecutionModeOutputVertices ? "vertices" : "primitives",
                  entry->view.name, limit->args[2]);
}

static void check_reached_function(Validator *v, const Entry *entry, Id function,
                                   const Sweep *sweep)
{
    const FunctionNote *note = function_note(v, function);
    if (v->rules->vulkan && note->call_count && calls_node(&sweep->graph, function)->recursive)
        reject_at(v, function, "the function is recursive" VUID("None-04634"));
    check_mesh_count(v, entry, function, ExecutionModeOutputVertices, note->mesh_vertices);
    check_mesh_count(v, entry, function, ExecutionModeOutputPrimitivesEXT, note->mesh_primitives);
}

/* Finds the instructions that forbid the entry point, once some are known to. */
static void reject_forbidden(Validator *v, const Entry *entry, const CallGraph *graph,
                             Stages traits)
{
    BitSet reached = bitset_make(v->arena, v->m->id_count);
    bitset_add(&reached, entry->view.function);
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = graph->count; i-- > 0;)
            if (bitset_has(&reached, graph->nodes[i].function))
                calls_foreach(graph, &graph->nodes[i], call)
                    grew |= bitset_add(&reached, ir_as_call(v->m, call)->callee);
    }
    for (uint32_t i = graph->count; i-- > 0;) {
        const FunctionNote *note = function_note(v, graph->nodes[i].function);
        if (bitset_has(&reached, graph->nodes[i].function))
            vec_foreach(const Restriction, restriction, &note->restrictions)
                if (restriction->forbidden & traits)
                    reject_at(v, restriction->id, "%s, but the %s shader '%s' reaches this",
                              restriction->message, model_name(entry), entry->view.name);
    }
}

static CallGraph make_graph(const Validator *v)
{
    CallGraph graph = {arena_array(v->arena, CallNode, v->rules->functions.count),
                       .calls = v->rules->calls, .positions = ir_map(v->m, v->arena)};
    ir_foreach_function(v->m, function) {
        const FunctionNote *note = function_note(v, function);
        graph.nodes[graph.count++] = (CallNode){
            .function = function, .first_call = note->first_call, .call_count = note->call_count};
        map_set(&graph.positions, function, graph.count);
    }
    return calls_put_callees_first(v->m, graph, v->arena);
}

static void list_functions(Validator *v, Sweep *sweep)
{
    sweep->graph = make_graph(v);
    sweep->reach = reach_make(v->m, v->arena);
    for (uint32_t i = 0; i < sweep->graph.count; i++) {
        const CallNode *node = &sweep->graph.nodes[i];
        const FunctionNote *note = function_note(v, node->function);
        vec_foreach(const Id, variable, &note->variables)
            reach_add_item(&sweep->reach, *variable);
        if ((node->recursive && v->rules->vulkan) || note->mesh_vertices || note->mesh_primitives)
            reach_add_item(&sweep->reach, node->function);
        for (Stages bits = note->forbidden; bits; bits &= bits - 1)
            reach_add_item(&sweep->reach, v->m->id_count + lowest_bit_index(bits));
        calls_foreach(&sweep->graph, node, call)
            reach_add_callee(&sweep->reach, ir_as_call(v->m, call)->callee);
        reach_end_function(&sweep->reach, node->function);
    }
}

/* Leaves the variables that it reaches among the items, and returns what its functions forbid. */
static Stages check_reached_functions(Validator *v, Sweep *sweep, const Entry *entry)
{
    const Module *m = v->m;
    const FunctionNote *own = function_note(v, entry->view.function);
    if (!own->call_count) {
        words_append(v->arena, &sweep->items, own->variables.data, own->variables.count);
        check_reached_function(v, entry, entry->view.function, sweep);
        return own->forbidden;
    }
    if (!sweep->graph.count)
        list_functions(v, sweep);
    Stages forbidden = 0;
    reach_collect(&sweep->reach, &entry->view.function, 1, &sweep->items);
    vec_foreach(const uint32_t, item, &sweep->items) {
        if (*item >= m->id_count)
            forbidden |= 1u << (*item - m->id_count);
        else if (ir_op(m, *item) == OpFunction)
            check_reached_function(v, entry, *item, sweep);
    }
    return forbidden;
}

static void check_reach(Validator *v, Sweep *sweep, Entry *entry)
{
    const Module *m = v->m;
    Stages forbidden = check_reached_functions(v, sweep, entry);
    Stages traits = forbidden & ~ALL_STAGES ? traits_of(v, entry) : entry->stage;
    if (forbidden & traits) {
        CallGraph graph = make_graph(v);
        reject_forbidden(v, entry, &graph, traits);
    }

    for (uint32_t i = 0; i < entry->view.interface_count; i++)
        note_of(v, entry->view.interface[i])->last_user = entry->id;
    while (sweep->items.count) {
        Id item = vec_pop(&sweep->items);
        if (item < m->id_count && op_is_variable(ir_op(m, item)))
            check_use(v, entry, item, note_of(v, item)->last_user == entry->id);
    }
}

static void check_entry_function(Validator *v, const Entry *entry)
{
    const Module *m = v->m;
    Id function = entry->view.function;
    require(v,
            ir_op(m, ir_type_of(m, function)) == OpTypeVoid &&
                (entry->stage == STAGE_KERNEL || !ir_first(m, ir_params(m, function))),
            "an entry point must return void, and a shader's can have no parameters%s",
            IF_VULKAN(v, "None-04633"));
    require(v, !function_note(v, function)->is_called, "an entry point cannot also be called");
    require(v, !is_decorated(v, function, DECORATION(LinkageAttributes)),
            "an entry point cannot have LinkageAttributes");
}

static void check_unique_name(Validator *v, HashTable *table, const Entry *entries, uint32_t index)
{
    const EntryPointView *view = &entries[index].view;
    uint32_t hash = hash_mix(hash_bytes(view->name, strlen(view->name)), view->model);
    HashSlot *slot = hash_first(table, hash);
    for (; slot->value; slot = hash_next(table, slot, hash)) {
        const EntryPointView *other = &entries[slot->value - 1].view;
        if (other->model == view->model && strcmp(other->name, view->name) == 0) {
            require(v, v->inst->op != OpEntryPoint,
                    "another entry point has the same name and stage");
            return;
        }
    }
    hash_fill(table, slot, hash, index + 1);
}

void check_entry_points(Validator *v)
{
    const Module *m = v->m;
    VEC(Entry) entries = {0};
    Stages all = 0;
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView view = ir_view_entry_point(m, id);
        Stages stage = stage_of(view.model);
        vec_push(v->arena, &entries, (Entry){id, view, stage, 0});
        function_note(v, view.function)->stages |= stage ? stage : ALL_STAGES + 1;
        all |= stage;
    }
    check_execution_modes(v);
    if (!entries.count) {
        if (!has_capability(v, CapabilityLinkage) && !has_capability(v, CapabilityGraphARM))
            reject_at(v, 0, "a module needs an entry point or the capability Linkage");
        return;
    }
    if (all & (STAGE_TASK_NV | STAGE_MESH_NV) && all & (STAGE_TASK_EXT | STAGE_MESH_EXT))
        reject_at(v, 0, "NV and EXT mesh shading cannot be mixed%s", IF_VULKAN(v, "MeshEXT-07102"));

    vec_foreach(const Id, call, &v->rules->calls)
        function_note(v, ir_as_call(m, *call)->callee)->is_called = true;
    HashTable names = hash_make(v->arena, entries.count);
    for (uint32_t i = 0; i < entries.count; i++) {
        const Entry *entry = &entries.data[i];
        validator_enter(v, entry->id);
        check_entry_function(v, entry);
        if (entries.count > 1)
            check_unique_name(v, &names, entries.data, i);
        if (v->inst->op == OpEntryPoint)
            check_entry_modes(v, entry);
        check_interface(v, entry);
    }
    Sweep sweep = {0};
    vec_foreach(Entry, entry, &entries)
        check_reach(v, &sweep, entry);
}
