/* What a variable pointer may point to. Facts about pointers flow along the edges from each pointer
 * to those made from it. Each pointer's facts can grow only a few times, so this is linear. It runs
 * only on a module that has a variable pointer. */
#include "validate/rules/rules.h"

enum {
    SEVERAL = UINT32_MAX
};

typedef struct Pointer {
    bool varies, is_in_matrix;
    Id buffer;           /* the variable that it points into, zero if none is known, or SEVERAL */
    uint32_t first_edge; /* zero ends the list */
} Pointer;

typedef struct Edge {
    Id to;
    uint32_t next;
} Edge;

typedef struct Flow {
    Validator *v;
    Pointer *pointers;
    VEC(Edge) edges;
    IdVec pending; /* whose facts have grown */
    IdVec users;   /* the instructions that have a logical pointer as result or operand */
} Flow;

static bool is_logical_pointer(const Validator *v, Id id)
{
    return has_trait(v, id, FORM_POINTER) && is_logical(v, ir_storage_of(v->m, id));
}

static void add_edge(Flow *flow, Id from, Id to)
{
    vec_push(flow->v->arena, &flow->edges, (Edge){to, flow->pointers[from].first_edge});
    flow->pointers[from].first_edge = flow->edges.count;
    vec_push(flow->v->arena, &flow->pending, from);
}

static bool is_untyped_chain(const Inst *inst)
{
    return inst->op >= FIRST_EXTENSION_OPCODE && ir_chain_base(inst);
}

static bool enters_matrix(const Validator *v, const Inst *chain, Id type, uint32_t first)
{
    for (uint32_t i = first; i < chain->count; i++) {
        uint32_t member = 0;
        if (has_trait(v, type, FORM_MATRIX))
            return true;
        ir_const_index(v->m, chain->args[i], &member);
        type = ir_element_type(v->m, type, member);
    }
    return false;
}

static void note_chain(Flow *flow, Id id, bool has_element)
{
    const Inst *chain = ir_inst(flow->v->m, id);
    bool untyped = is_untyped_chain(chain);
    Id base = ir_chain_base(chain);
    Id type = untyped ? chain->args[0] : ir_pointee_of(flow->v->m, base);
    flow->pointers[id].varies = has_element;
    flow->pointers[id].is_in_matrix =
        enters_matrix(flow->v, chain, type, 1u + untyped + has_element);
    add_edge(flow, base, id);
}

static void note_result(Flow *flow, Id id)
{
    const Inst *inst = ir_inst(flow->v->m, id);
    switch (inst->op) {
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpUntypedAccessChainKHR:
    case OpUntypedInBoundsAccessChainKHR: note_chain(flow, id, false); break;
    case OpPtrAccessChain:
    case OpUntypedPtrAccessChainKHR: note_chain(flow, id, true); break;
    case OpVariable:
    case OpUntypedVariableKHR: flow->pointers[id].buffer = id; break;
    case OpConstantNull:
    case OpFunctionCall:
    case OpLoad: flow->pointers[id].varies = true; break;
    case OpPhi:
    case OpSelect:
    case OpCopyObject:
        flow->pointers[id].varies = inst->op != OpCopyObject;
        ir_foreach_id(inst, ref)
            if (has_trait(flow->v, *ref, FORM_POINTER))
                add_edge(flow, *ref, id);
        break;
    default: break;
    }
}

static void note_instruction(Flow *flow, Id id)
{
    const Validator *v = flow->v;
    const Inst *inst = ir_inst(v->m, id);
    bool involved = has_trait(v, id, IS_VALUE) && is_logical_pointer(v, id);
    if (involved)
        note_result(flow, id);
    ir_foreach_id(inst, ref)
        involved |= has_trait(v, *ref, IS_VALUE) && is_logical_pointer(v, *ref);
    if (involved)
        vec_push(v->arena, &flow->users, id);
    if (!involved || inst->op != OpFunctionCall)
        return;
    const Id *argument = as_call(inst)->arguments;
    ir_foreach_param(v->m, as_call(inst)->callee, param)
        add_edge(flow, *argument++, param);
}

static void propagate(Flow *flow)
{
    while (flow->pending.count) {
        const Pointer *from = &flow->pointers[vec_pop(&flow->pending)];
        for (uint32_t e = from->first_edge; e; e = flow->edges.data[e - 1].next) {
            Id id = flow->edges.data[e - 1].to;
            Pointer *to = &flow->pointers[id], old = *to;
            to->varies |= from->varies;
            to->is_in_matrix |= from->is_in_matrix;
            /* Each call may pass another buffer. */
            if (from->buffer && ir_op(flow->v->m, id) != OpFunctionParameter)
                to->buffer = !to->buffer || to->buffer == from->buffer ? from->buffer : SEVERAL;
            if (to->varies != old.varies || to->is_in_matrix != old.is_in_matrix ||
                to->buffer != old.buffer)
                vec_push(flow->v->arena, &flow->pending, id);
        }
    }
}

static void check_pointee(Validator *v, Id type)
{
    require(v, !contains(v, type, HAS_MATRIX),
            "a variable pointer cannot point to what is or contains a matrix");
    require(v, !is_block_array(v, type), "a variable pointer cannot point to an array of blocks");
}

static void check_user(Validator *v, const Pointer *pointers)
{
    const Inst *inst = v->inst;
    const Pointer *result = &pointers[v->id];
    bool chooses = inst->op == OpPhi || inst->op == OpSelect;
    Id escaping = inst->op == OpStore         ? as_store(inst)->value
                  : inst->op == OpReturnValue ? inst->args[0]
                  : result->varies            ? v->id
                                              : 0;
    require(v, !pointers[escaping].is_in_matrix, "a variable pointer cannot point into a matrix");
    if (result->varies)
        check_pointee(v, ir_pointee_type(v->m, inst->type));
    ir_foreach_id(inst, ref)
        if (chooses && ir_op(v->m, *ref) == OpUntypedVariableKHR)
            require(v, !is_block_array(v, variable_data_type(v->m, *ref)),
                    "a variable pointer cannot point to an array of blocks");
    if (chooses)
        require(v, result->buffer != SEVERAL || has_capability(v, CapabilityVariablePointers),
                "without the capability VariablePointers, the pointers must be into one buffer");
    if (inst->op == OpArrayLength || inst->op == OpUntypedArrayLengthKHR)
        require(v, !pointers[inst->args[inst->op != OpArrayLength]].varies,
                "the length of an array cannot be asked through a variable pointer");
    else if (is_untyped_chain(inst) && pointers[ir_chain_base(inst)].varies)
        require(v, !is_block_array(v, inst->args[0]),
                "a variable pointer cannot point to an array of blocks");
    else if ((inst->op == OpLoad || inst->op == OpStore) && pointers[inst->args[0]].varies)
        check_pointee(v, inst->op == OpLoad ? inst->type : arg_type(v, 1));
}

void check_variable_pointers(Validator *v)
{
    const Module *m = v->m;
    Flow flow = {.v = v, .pointers = arena_zeroed(v->arena, Pointer, m->id_count)};
    ir_foreach(m, SECTION_GLOBALS, id)
        note_instruction(&flow, id);
    ir_foreach_function(m, function)
        ir_foreach(m, function, block)
            ir_foreach(m, block, id)
                note_instruction(&flow, id);
    propagate(&flow);
    vec_foreach(Id, id, &flow.users) {
        validator_enter(v, *id);
        check_user(v, flow.pointers);
    }
}
