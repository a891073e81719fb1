/* The questions that need no memory. Nothing here may reach fail(). */
#include "driver/plugin/host.h"
#include "ir/storage.h"

/* The handle if it may be read, else zero, whose record answers every question with zero. */
static inline Id readable(spk_pass *pass, const char *call, Id id)
{
    Host *h = host_of(pass);
    if (!h->status && host_is_live(h->m, id))
        return id;
    host_refuse(h, call, id, "an instruction");
    return 0;
}

static inline const Module *module_of(spk_pass *pass)
{
    return host_of(pass)->m;
}

static inline const Inst *read_inst(spk_pass *pass, const char *call, Id id)
{
    return ir_inst(module_of(pass), readable(pass, call, id));
}

static Id readable_function(spk_pass *pass, const char *call, Id id)
{
    if (read_inst(pass, call, id)->op == OpFunction)
        return id;
    host_refuse(host_of(pass), call, id, "a function");
    return 0;
}

static Id readable_container(spk_pass *pass, const char *call, Id id)
{
    if (is_section(id))
        return host_of(pass)->status ? 0 : id;
    uint32_t op = read_inst(pass, call, id)->op;
    if (op == OpLabel || op == OpFunction)
        return id;
    host_refuse(host_of(pass), call, id, "a section, function or block");
    return 0;
}

/* Walks pass over what stands between functions, and the annotations of what was erased. */
static Id skip_hidden(const Module *m, Id id, bool forwards)
{
    for (;;) {
        const Inst *inst = ir_inst(m, id);
        bool hidden =
            inst->parent == SECTION_FUNCTIONS ? inst->op != OpFunction : annotates_erased(m, inst);
        if (!hidden)
            return id;
        id = forwards ? inst->next : inst->prev;
    }
}

bool query_failed(spk_pass *pass)
{
    return host_of(pass)->status != SPK_OK;
}

Id query_first(spk_pass *pass, Id container)
{
    const Module *m = module_of(pass);
    container = readable_container(pass, "first", container);
    return container ? skip_hidden(m, ir_first(m, container), true) : 0;
}

Id query_last(spk_pass *pass, Id container)
{
    const Module *m = module_of(pass);
    container = readable_container(pass, "last", container);
    return container ? skip_hidden(m, ir_last(m, container), false) : 0;
}

Id query_first_parameter(spk_pass *pass, Id function)
{
    const Module *m = module_of(pass);
    function = readable_function(pass, "first_parameter", function);
    return function ? ir_first(m, ir_params(m, function)) : 0;
}

Id query_next(spk_pass *pass, Id id)
{
    const Inst *inst = read_inst(pass, "next", id);
    return is_section(inst->parent) ? skip_hidden(module_of(pass), inst->next, true) : inst->next;
}

Id query_previous(spk_pass *pass, Id id)
{
    const Inst *inst = read_inst(pass, "previous", id);
    return is_section(inst->parent) ? skip_hidden(module_of(pass), inst->prev, false) : inst->prev;
}

Id query_parent(spk_pass *pass, Id id)
{
    const Inst *inst = read_inst(pass, "parent", id);
    return inst->op == OpFunctionParameter ? ir_function_of(module_of(pass), id) : inst->parent;
}

Id query_function_of(spk_pass *pass, Id id)
{
    return ir_function_of(module_of(pass), readable(pass, "function_of", id));
}

uint32_t query_id_bound(spk_pass *pass)
{
    return query_failed(pass) ? 0 : module_of(pass)->id_count;
}

bool query_exists(spk_pass *pass, Id id)
{
    return !query_failed(pass) && host_is_live(module_of(pass), id);
}

uint32_t query_opcode(spk_pass *pass, Id id)
{
    uint32_t op = read_inst(pass, "opcode", id)->op;
    return op == IR_UNKNOWN_RESULT ? 0 : op;
}

uint32_t query_glsl_opcode(spk_pass *pass, Id id)
{
    return ir_glsl_op(module_of(pass), read_inst(pass, "glsl_opcode", id));
}

static uint32_t traits_in_block(const Module *m, const Inst *inst)
{
    Effect effect = ir_effect(m, inst);
    if (effect == EFFECT_TERMINATOR)
        return SPK_IS_TERMINATOR;
    if (effect == EFFECT_ANY || !ir_has_result(inst))
        return 0;
    bool pure = effect == EFFECT_PURE && inst->op != OpPhi && !op_is_variable(inst->op);
    return SPK_IS_REMOVABLE | (pure ? SPK_IS_PURE : 0);
}

static uint32_t newer_traits(const Host *h, const Inst *inst)
{
    return host_has_version(h, 2) && op_takes_derivatives(inst->op) ? SPK_TAKES_DERIVATIVES : 0;
}

uint32_t query_traits(spk_pass *pass, Id id)
{
    const Module *m = module_of(pass);
    id = readable(pass, "traits", id);
    const Inst *inst = ir_inst(m, id);
    uint32_t traits = id && host_is_frozen(m, id) ? SPK_IS_FROZEN : 0;
    if (ir_is_debug_info(m, inst))
        return traits | SPK_IS_DEBUG_INFO;
    if (is_in_block(m, id))
        return traits | traits_in_block(m, inst) | newer_traits(host_of(pass), inst);
    if (op_is_constant(inst->op))
        return traits | (op_is_spec_constant(inst->op) ? SPK_IS_SPEC_CONSTANT : SPK_IS_CONSTANT);
    return traits | (op_is_type(inst->op) ? SPK_IS_TYPE : 0);
}

Id query_type(spk_pass *pass, Id id)
{
    return read_inst(pass, "type", id)->type;
}

uint32_t query_operand_count(spk_pass *pass, Id id)
{
    return read_inst(pass, "operand_count", id)->count;
}

uint32_t query_operand(spk_pass *pass, Id id, uint32_t index)
{
    const Inst *inst = read_inst(pass, "operand", id);
    if (index >= inst->count)
        return index == SPK_RESULT_TYPE ? inst->type : 0;
    uint32_t word = inst->args[index];
    bool may_be_replaced = host_of(pass)->unsettled && ir_arg_is_id(inst, index);
    return may_be_replaced ? ir_resolve(module_of(pass), word) : word;
}

const uint32_t *query_operands(spk_pass *pass, Id id)
{
    id = readable(pass, "operands", id);
    Inst *inst = ir_inst(module_of(pass), id);
    if (host_of(pass)->unsettled)
        ir_resolve_args(module_of(pass), inst);
    return id ? inst->args : NULL;
}

bool query_operand_is_id(spk_pass *pass, Id id, uint32_t index)
{
    const Inst *inst = read_inst(pass, "operand_is_id", id);
    return index < inst->count ? ir_arg_is_id(inst, index) : index == SPK_RESULT_TYPE && inst->type;
}

const char *query_string(spk_pass *pass, Id id, uint32_t index)
{
    const Inst *inst = read_inst(pass, "string", id);
    OperandWalker walker;
    Operand operand;
    ir_walk_operands(module_of(pass), inst, &walker);
    while (walker.offset <= index && walker_next(&walker, &operand) == WALK_OPERAND)
        if (operand.offset == index && operand.kind == OPERAND_LITERAL_STRING)
            return ir_string_arg(inst, index);
    return NULL;
}

const char *query_source(spk_pass *pass, Id id, uint32_t *line, uint32_t *column)
{
    SourcePosition position = ir_source_position(module_of(pass), readable(pass, "source", id));
    if (line)
        *line = position.line;
    if (column)
        *column = position.column;
    return position.file;
}

Id query_pointee_type(spk_pass *pass, Id type)
{
    return ir_pointee_type(module_of(pass), readable(pass, "pointee_type", type));
}

Id query_element_type(spk_pass *pass, Id type, uint32_t index)
{
    return ir_element_type(module_of(pass), readable(pass, "element_type", type), index);
}

uint32_t query_element_count(spk_pass *pass, Id type)
{
    return ir_element_count(module_of(pass), readable(pass, "element_count", type));
}

Id query_scalar_type(spk_pass *pass, Id type)
{
    Id scalar = ir_scalar_type(module_of(pass), readable(pass, "scalar_type", type));
    return ir_is_scalar_type(module_of(pass), scalar) ? scalar : 0;
}

bool query_constant_value(spk_pass *pass, Id id, uint64_t *bits)
{
    uint64_t value;
    if (!ir_const_splat_bits(module_of(pass), readable(pass, "constant_value", id), &value))
        return false;
    if (bits)
        *bits = value;
    return true;
}

/* In an annotation, the field that heads the chain links to the target's next one. */
static Id readable_target(spk_pass *pass, const char *call, Id id)
{
    return is_annotation(read_inst(pass, call, id)) || query_failed(pass) ? 0 : id;
}

const char *query_name(spk_pass *pass, Id target, uint32_t member)
{
    return ir_name(module_of(pass), readable_target(pass, "name", target), member);
}

Id query_decoration(spk_pass *pass, Id target, uint32_t member, uint32_t kind, uint32_t *value)
{
    const Module *m = module_of(pass);
    Id found = ir_find_decoration(m, readable_target(pass, "decoration", target), member, kind);
    DecorationView view;
    if (value && ir_view_decoration(m, found, &view) && view.value_count)
        *value = view.values[0];
    return found;
}

bool query_has_capability(spk_pass *pass, uint32_t capability)
{
    return !query_failed(pass) && ir_has_capability(module_of(pass), capability);
}

Id query_execution_mode(spk_pass *pass, Id function, uint32_t mode)
{
    function = readable_function(pass, "execution_mode", function);
    return function ? ir_find_execution_mode(module_of(pass), function, mode) : 0;
}
