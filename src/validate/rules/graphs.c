/* SPV_ARM_graph. A graph stands outside functions: OpGraphARM, its inputs, its body, its outputs
 * and OpGraphEndARM. */
#include "spirv/operands.h"
#include "validate/rules/forms.h"

typedef enum Part {
    OUTSIDE,
    INPUTS,
    BODY,
    OUTPUTS
} Part;

typedef struct Graphs {
    Part part;
    Id graph;
    HashTable keys; /* what may occur once: names, constants' numbers, and each graph's ports */
    bool has_entry_point;
} Graphs;

typedef struct MAY_ALIAS GraphType {
    uint32_t input_count;
    Id ports[]; /* the inputs, and then the outputs */
} GraphType;

enum {
    WHOLE = UINT32_MAX, /* in a port's key, for the element */
    SOME_ELEMENT = UINT32_MAX - 1
};

void check_graph_type(Validator *v)
{
    const Inst *inst = v->inst;
    require(v, inst->count - 1u > inst->args[0],
            "a graph needs a type for each input, and at least one output");
    for (uint32_t i = 1; i < inst->count; i++) {
        Id port = inst->args[i];
        require(v,
                ir_op(v->m, type_is_array(v->m, port) ? ir_arg(v->m, port, 0) : port) ==
                    OpTypeTensorARM,
                "a graph's inputs and outputs must be tensors or arrays of them");
    }
}

static bool is_new_key(Validator *v, Graphs *graphs, uint32_t a, uint32_t b, uint32_t c)
{
    return add_key(v, &graphs->keys, WORDS(v->inst->op, a, b, c));
}

static void check_port(Validator *v, Graphs *graphs, bool is_input)
{
    const Inst *inst = v->inst, *type = ir_inst(v->m, type_of(v, graphs->graph));
    uint32_t at = is_input ? 0 : 1, index, element = WHOLE;
    for (uint32_t i = at; i < inst->count; i++)
        if (!expect_arg(v, i, INT32 | (v->rules->vulkan ? CONSTANT : 0)))
            return;
    if (type->op != OpTypeGraphARM || !ir_const_index(v->m, inst->args[at], &index))
        return;
    const GraphType *signature = (const GraphType *)type->args;
    uint64_t place = (uint64_t)index + (is_input ? 0 : signature->input_count);
    if (!require(v, place + 1 < type->count && (!is_input || index < signature->input_count),
                 "the graph has no %s %u", is_input ? "input" : "output", index))
        return;
    Id port = signature->ports[place];
    bool known = true;
    if (inst->count > at + 1) {
        uint32_t length = ir_element_count(v->m, port);
        known = ir_const_index(v->m, inst->args[at + 1], &element);
        require(v, type_is_array(v->m, port) && (!known || !length || element < length),
                "this input or output has no such element");
        port = ir_arg(v->m, port, 0);
    }
    require(v, (is_input ? inst->type : arg_type(v, 0)) == port,
            "the type must be the one that the graph's type gives");
    if (!known)
        return;
    /* An element takes the key of the whole too, unless another element already has. */
    bool is_first = element != WHOLE && is_new_key(v, graphs, graphs->graph, index, SOME_ELEMENT);
    require(v,
            is_new_key(v, graphs, graphs->graph, index, element) &&
                (!is_first || is_new_key(v, graphs, graphs->graph, index, WHOLE)),
            "this input or output is named twice");
}

static void check_graph_entry_point(Validator *v, Graphs *graphs)
{
    const Inst *inst = v->inst, *graph = ir_inst(v->m, inst->args[0]);
    const Inst *type = ir_inst(v->m, graph->type);
    uint32_t first = 1 + string_words(ir_string_arg(inst, 1));
    graphs->has_entry_point = true;
    require(v, add_key(v, &graphs->keys, inst->args + 1, first - 1),
            "another graph entry point has the same name");
    if (!require(v, graph->op == OpGraphARM, "the entry point must name a graph") ||
        !require(v, type->op == OpTypeGraphARM && inst->count - first == type->count - 1u,
                 "the interface must have a variable for each input and output"))
        return;
    for (uint32_t i = first; i < inst->count; i++)
        require(v,
                ir_op(v->m, inst->args[i]) == OpVariable &&
                    arg_storage(v, i) == StorageClassUniformConstant &&
                    variable_data_type(v->m, inst->args[i]) == type->args[1 + i - first],
                "%s must be a UniformConstant variable of the type that the graph's type gives",
                ir_describe(v->m, inst->args[i]));
}

static void check_graph_instruction(Validator *v, Graphs *graphs)
{
    Part part = graphs->part;
    switch (v->inst->op) {
    case OpGraphConstantARM:
        require(v, ir_op(v->m, v->inst->type) == OpTypeTensorARM, "the result must be a tensor");
        require(v, is_new_key(v, graphs, v->inst->args[0], 0, 0),
                "another graph constant has the same number");
        break;
    case OpGraphEntryPointARM:
        require(v, part == OUTSIDE, "an entry point cannot be inside a graph");
        check_graph_entry_point(v, graphs);
        break;
    case OpGraphARM:
        require(v, part == OUTSIDE, "a graph cannot be inside another");
        require(v, ir_op(v->m, v->inst->type) == OpTypeGraphARM, "the result must be a graph");
        graphs->graph = v->id;
        graphs->part = INPUTS;
        break;
    case OpGraphInputARM:
        if (require(v, part == INPUTS, "inputs must come first in a graph"))
            check_port(v, graphs, true);
        break;
    case OpGraphSetOutputARM:
        if (!require(v, part != OUTSIDE, "an output must be inside a graph"))
            break;
        check_port(v, graphs, false);
        graphs->part = OUTPUTS;
        break;
    case OpGraphEndARM:
        require(v, part == OUTPUTS, "a graph must end with at least one output");
        graphs->part = OUTSIDE;
        break;
    default:
        if (ext_set_is_non_semantic(ir_ext_set(v->m, v->inst)))
            break;
        require(v, part != OUTPUTS, "outputs must come last in a graph");
        graphs->part = part == INPUTS ? BODY : part;
    }
}

void check_graphs(Validator *v)
{
    Graphs graphs = {.keys = hash_make(v->arena, 16)};
    for (Section section = SECTION_GLOBALS; section <= SECTION_FUNCTIONS; section++) {
        ir_foreach(v->m, section, id) {
            validator_enter(v, id);
            check_graph_instruction(v, &graphs);
        }
    }
    if (graphs.part != OUTSIDE)
        reject_at(v, graphs.graph, "the graph has no OpGraphEndARM");
    if (!graphs.has_entry_point)
        reject_at(v, 0, "the capability GraphARM needs a graph entry point");
}
