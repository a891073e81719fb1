/* The essential checks of functions: their types, blocks, branches and phis. */
#include "validate/plain.h"

typedef struct Body {
    Cfg cfg;
    IdVec phis;
    Id *last_phi; /* for each block: the phi that still expects an entry from it */

    /* Of the block being checked. */
    bool in_entry;
    Id last_leader; /* its newest phi or variable */
} Body;

static bool check_header(Validator *v, Id function)
{
    const Module *m = v->m;
    const Inst *inst = validator_enter(v, function);
    Id type_id = inst->args[1];
    const Inst *type = ir_inst(m, type_id);
    if (inst->count < 2 || !ir_arg_is_id(inst, 1))
        return false; /* after an unknown function control */
    if (!check_type_operand(v, inst->type) || !check_type_operand(v, type_id) ||
        !require(v, type->op == OpTypeFunction, "%s is not a function type",
                 ir_describe(m, type_id)) ||
        !expect_result_type(v, type->args[0]))
        return false;
    uint32_t count = 0;
    ir_foreach_param(m, function, param) {
        validator_enter(v, param);
        if (++count < type->count && !expect_result_type(v, type->args[count]))
            return false;
    }
    validator_enter(v, function);
    return require(v, count + 1 == type->count, "the function has %u parameters, and its type %u",
                   count, type->count - 1u);
}

static inline bool check_label(Validator *v, Id label)
{
    const Inst *inst = ir_inst(v->m, label);
    return require(v, inst->op == OpLabel && inst->parent == v->function,
                   "%s is not a block of this function", ir_describe(v->m, label)) &&
           require(v, inst->prev, "nothing may lead to the function's first block");
}

static bool check_merge(Validator *v, uint32_t terminator)
{
    const Inst *merge = v->inst;
    if (merge->op == OpSelectionMerge)
        return check_label(v, merge->args[0]) &&
               require(v, terminator == OpBranchConditional || terminator == OpSwitch,
                       "OpBranchConditional or OpSwitch must follow");
    return check_label(v, merge->args[0]) && check_label(v, merge->args[1]) &&
           require(v, terminator == OpBranch || terminator == OpBranchConditional,
                   "OpBranch or OpBranchConditional must follow") &&
           require(v, merge->args[0] != merge->args[1],
                   "the merge block and the continue target must differ");
}

/* What building a CFG relies on. */
static bool check_block_ends(Validator *v)
{
    const Module *m = v->m;
    bool sound = true;
    ir_skim_blocks(m, v->function, block) {
        const Inst *terminator = validator_enter(v, ir_terminator(m, block));
        if (!op_is_terminator(terminator->op))
            return reject_at(v, block, "the block does not end with a terminator");
        ir_foreach_target(terminator, target)
            sound &= check_label(v, *target);
        if (op_is_merge(validator_enter(v, terminator->prev)->op))
            sound &= check_merge(v, terminator->op);
    }
    return sound;
}

static void check_terminator(Validator *v)
{
    const Inst *inst = v->inst;
    Id returned = ir_type_of(v->m, v->function);
    require(v, !inst->next, "a terminator must be the last instruction of its block");
    switch (inst->op) {
    case OpBranch: break;
    case OpBranchConditional:
    case OpSwitch: {
        const Fact *fact = &v->facts[inst->args[0]];
        if (v->position - fact->first < fact->size || check_unusual_operand(v, inst->args))
            expect_arg(v, 0, inst->op == OpSwitch ? INT : BOOL);
        break;
    }
    case OpReturn:
        require(v, ir_op(v->m, returned) == OpTypeVoid, "the function must return a value");
        break;
    case OpReturnValue:
        if (require(v, ir_op(v->m, returned) != OpTypeVoid, "the function returns void") &&
            check_operands(v))
            expect_arg_type(v, 0, returned);
        break;
    default: check_operands(v);
    }
}

/* Whether only instructions of its own kind and debug information come before this one. */
static bool leads_block(const Validator *v, Id *last_leader)
{
    Id before = v->inst->prev;
    while (before != *last_leader && ir_is_debug_info(v->m, ir_inst(v->m, before)))
        before = ir_prev(v->m, before);
    if (before != *last_leader)
        return false;
    *last_leader = v->id;
    return true;
}

/* Returns whether the instruction has a result that its users can be checked against. */
NOINLINE static bool check_instruction(Validator *v, Body *body, Id id)
{
    const Inst *inst = validator_enter(v, id);
    if (inst->type && !has_trait(v, inst->type, IS_TYPE)) {
        check_type_operand(v, inst->type);
        v->facts[id].traits = IS_UNSOUND;
        return false;
    }
    if (inst->op == OpPhi) {
        if (require(v, !body->in_entry, "the first block cannot have a phi") &&
            require(v, leads_block(v, &body->last_leader), "phis must come first in their block"))
            vec_push(v->arena, &body->phis, id);
    } else if (op_is_merge(inst->op)) {
        require(v, inst->next == ir_terminator(v->m, inst->parent),
                "a merge instruction must come just before its block's terminator");
    } else if (op_is_terminator(inst->op)) {
        check_terminator(v);
    } else {
        if (inst->op == OpConstantPipeStorage)
            advise(v, false, "a constant may not be inside a function");
        if (op_is_variable(inst->op))
            require(v, body->in_entry && leads_block(v, &body->last_leader),
                    "variables must come first in a function's first block");
        if (check_operands(v))
            check_operation(v);
    }
    return true;
}

#ifndef NDEBUG
static bool passes_in_full(Validator *v, Body *body, Id id)
{
    return v->error_count || (check_instruction(v, body, id) && !v->error_count);
}
#endif

static void check_block(Validator *v, Body *body, Id label)
{
    const Module *m = v->m;
    BlockIndex index = cfg_index(&body->cfg, label);
    const CfgBlock *block = &body->cfg.blocks[index];
    v->position = v->function_position + block->dom_first;
    const Site site = {m, v->facts, v->position};
    const uint32_t size = block->dom_size;
    body->in_entry = index == CFG_ENTRY;
    body->last_leader = 0;

    Id id = ir_first(m, label);
    const Inst *inst;
    for (; body->in_entry && is_plain_variable(&site, inst = ir_inst(m, id), true);
         id = inst->next) {
        assert(passes_in_full(v, body, id));
        site.facts[id] = value_fact(site.facts, inst->type, site.position, size);
        body->last_leader = id;
    }
    for (; id; id = inst->next) {
        inst = ir_inst(m, id);
        if (is_plain_code(&site, inst))
            assert(passes_in_full(v, body, id));
        else if (!check_instruction(v, body, id))
            continue;
        if (inst->type)
            site.facts[id] = value_fact(site.facts, inst->type, site.position, size);
    }
}

static bool check_phi_entry(Validator *v, Body *body, uint32_t index)
{
    const Module *m = v->m;
    const Id *value = &v->inst->args[index];
    Id label = value[1];
    bool is_block = ir_op(m, label) == OpLabel && ir_parent(m, label) == v->function;
    BlockIndex pred = is_block ? cfg_index(&body->cfg, label) : 0;
    if (body->last_phi[pred] != v->id)
        return reject(v, "%s is not a predecessor of this block, or is named twice",
                      ir_describe(m, label));
    body->last_phi[pred] = 0;

    const Fact *fact = &v->facts[*value];
    v->position = v->function_position + body->cfg.blocks[pred].dom_first;
    if (v->position - fact->first >= fact->size) {
        if (!fact->traits && ir_op(m, ir_parent(m, *value)) == OpLabel)
            return reject(v, "%s belongs to another function", ir_describe(m, *value));
        if (!check_unusual_operand(v, value))
            return false;
    }
    return fact->type == v->inst->type || expect_arg_type(v, index, v->inst->type);
}

static void check_phi(Validator *v, Body *body, Id id)
{
    const Inst *phi = validator_enter(v, id);
    BlockIndex block = cfg_index(&body->cfg, phi->parent);
    uint32_t pred_count = body->cfg.blocks[block].pred_count;
    if (!require(v, ir_op(v->m, phi->type) != OpTypeVoid, "a phi cannot be void") ||
        !require(v, phi->count == 2 * pred_count,
                 "the phi has %u entries, but its block has %u predecessors", phi->count / 2u,
                 pred_count))
        return;
    cfg_foreach_pred(&body->cfg, block, pred)
        body->last_phi[pred] = id;
    for (uint32_t i = 0; i < phi->count && check_phi_entry(v, body, i); i += 2)
        continue;
}

static void check_block_order(Validator *v, const Cfg *cfg, Id label)
{
    Id dominator = cfg->blocks[cfg->blocks[cfg_index(cfg, label)].idom].label;
    if (dominator && !has_trait(v, dominator, IS_DEFINED))
        reject_at(v, label, "the block comes before %s, which dominates it",
                  ir_describe(v->m, dominator));
    v->facts[label].traits = IS_DEFINED;
}

static void check_body(Validator *v)
{
    const Module *m = v->m;
    if (!check_block_ends(v))
        return;
    Body body = {.cfg = cfg_of(m, v->function)};
    ir_foreach_param(m, v->function, param) {
        validator_enter(v, param);
        define_value(v, v->function_position, body.cfg.count + 1);
    }
    ir_foreach(m, v->function, label) {
        check_block_order(v, &body.cfg, label);
        check_block(v, &body, label);
    }
    if (body.phis.count)
        body.last_phi = arena_zeroed(v->arena, Id, body.cfg.count + 1);
    vec_foreach(Id, phi, &body.phis)
        check_phi(v, &body, *phi);
    if (body.cfg.count > 1 && ir_is_structured(m))
        check_structure(v, &body.cfg);
    v->function_position += body.cfg.count + 1;
}

/* Passes leave a frozen function alone, but follow its calls. */
static void check_frozen_body(Validator *v)
{
    ir_foreach(v->m, v->function, block) {
        ir_foreach(v->m, block, id) {
            const Inst *inst = validator_enter(v, id);
            v->facts[id].traits = IS_UNSOUND;
            if (inst->op == OpFunctionCall)
                require(v, ir_op(v->m, inst->args[0]) == OpFunction, "%s is not a function",
                        ir_describe(v->m, inst->args[0]));
        }
    }
}

void check_functions(Validator *v)
{
    const Module *m = v->m;
    ir_foreach_function(m, function)
        v->facts[function].traits = check_header(v, function) ? IS_DEFINED : IS_UNSOUND;
    v->function_position = 1;
    ir_foreach(m, SECTION_FUNCTIONS, id) {
        v->function = ir_op(m, id) == OpFunction ? id : 0;
        v->position = 0;
        if (!v->function)
            check_global(v, id);
        else if (is_frozen(v, id))
            check_frozen_body(v);
        else if (has_trait(v, id, IS_DEFINED) && ir_entry_block(m, id))
            check_body(v);
    }
    v->function = 0;
}
