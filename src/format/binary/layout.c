/* Placing each instruction that is read: sections, functions, blocks, line marks, annotations. */
#include "format/binary/reader.h"
#include "ir/ir.h"
#include "ir/storage.h"

enum {
    MOST_GROUP_COPIES = 1 << 20
};

Section binary_fixed_section(uint32_t op)
{
    switch (op) {
    case OpCapability:
    case OpConditionalCapabilityINTEL: return SECTION_CAPABILITIES;
    case OpExtension:
    case OpConditionalExtensionINTEL: return SECTION_EXTENSIONS;
    case OpExtInstImport: return SECTION_IMPORTS;
    case OpMemoryModel:
    case OpSamplerImageAddressingModeNV: return SECTION_MEMORY_MODEL;
    case OpEntryPoint:
    case OpConditionalEntryPointINTEL: return SECTION_ENTRY_POINTS;
    case OpExecutionMode:
    case OpExecutionModeId: return SECTION_EXECUTION_MODES;
    case OpString:
    case OpSource:
    case OpSourceContinued:
    case OpSourceExtension: return SECTION_SOURCES;
    case OpName:
    case OpMemberName: return SECTION_NAMES;
    case OpModuleProcessed: return SECTION_PROCESSES;
    case OpAliasDomainDeclINTEL:
    case OpAliasScopeDeclINTEL:
    case OpAliasScopeListDeclINTEL: return 0;
    default: break;
    }
    switch (grammar_instruction(op)->instruction_class) {
    case CLASS_ANNOTATION: return SECTION_DECORATIONS;
    case CLASS_TYPE_DECLARATION:
    case CLASS_CONSTANT_CREATION: return SECTION_GLOBALS;
    case CLASS_RESERVED:
    case CLASS_PIPE:
    case CLASS_EXCLUDE: return op_is_type(op) || op_is_constant(op) ? SECTION_GLOBALS : 0;
    default: return 0;
    }
}

static inline void append(Reader *r, Id container, Id id, Inst *inst)
{
    ir_link_last(r->m, container, ir_children(r->m, container), id, inst);
}

/* Lines and scopes become the location of the instructions that follow them. */
static bool absorb_mark(Reader *r, Id id, const Inst *inst)
{
    bool debug = inst->op == OpExtInst && r->function && ir_is_debug_info(r->m, inst);
    bool shader_debug = debug && ir_ext_set(r->m, inst) == EXT_SET_SHADER_DEBUG_INFO;
    uint32_t number = debug ? as_ext_inst(inst)->number : 0;
    if (inst->op == OpLine || inst->op == OpNoLine)
        r->marks.line = inst->op == OpLine ? id : 0;
    else if (shader_debug && (number == ExtDebugLine || number == ExtDebugNoLine))
        r->marks.debug_line = number == ExtDebugLine ? id : 0;
    else if (debug && (number == ExtDebugScope || number == ExtDebugNoScope))
        r->marks.scope = number == ExtDebugScope ? id : 0;
    /* Older versions of DXC declare parameters before the first block. Only a pristine module keeps
     * such an instruction. */
    else if (!debug || r->block)
        return false;

    if (r->last_mark)
        ir_inst(r->m, r->last_mark)->next = id;
    else
        r->marks.verbatim = id;
    r->last_mark = id;
    if (r->section < SECTION_GLOBALS)
        r->section = SECTION_GLOBALS;
    return true;
}

static uint32_t take_location(Reader *r)
{
    if (r->last_mark) {
        vec_push(r->m->arena, &r->m->locations, r->marks);
        r->location = r->m->locations.count - 1;
        r->last_mark = 0;
    }
    return r->location;
}

/* An unknown opcode may be a terminator. */
static void close_open_block(Reader *r)
{
    if (!r->block)
        return;
    Id last = ir_last(r->m, r->block);
    if (!last || op_is_known(ir_op(r->m, last)))
        reader_fail(r, "comes inside a block, which has no terminator yet");
    r->block = 0;
}

static void place_in_function(Reader *r, Id id, Inst *inst)
{
    Module *m = r->m;
    switch (inst->op) {
    case OpFunction: reader_fail(r, "comes inside a function, which has no OpFunctionEnd yet");
    case OpFunctionParameter:
        if (ir_entry_block(m, r->function))
            reader_fail(r, "comes after the function's first block");
        append(r, ir_params(m, r->function), id, inst);
        return;
    case OpLabel:
        close_open_block(r);
        append(r, r->function, id, inst);
        r->block = id;
        return;
    case OpFunctionEnd:
        close_open_block(r);
        ir_inst(m, ir_params(m, r->function))->location = inst->location;
        inst->op = IR_ERASED;
        r->function = 0;
        reader_end_block(r);
        return;
    default:
        /* spirv-val accepts that one constant in a block, and nowhere else. */
        if (binary_fixed_section(inst->op) && inst->op != OpConstantPipeStorage)
            reader_fail(r, "may not be inside a function");
        if (!r->block)
            reader_fail(r, "is outside any block");
        append(r, r->block, id, inst);
        if (op_is_terminator(inst->op))
            reader_end_block(r);
    }
}

/* The section for an instruction outside functions whose opcode does not settle it. */
static Section free_section(const Reader *r, const Inst *inst)
{
    const GrammarInstruction *grammar = grammar_instruction(inst->op);
    switch (inst->op) {
    case OpFunction: return SECTION_FUNCTIONS;
    case OpVariable:
    case OpUntypedVariableKHR:
    case OpUndef:
    case OpPoisonKHR:
    case OpGraphConstantARM:
    case OpAsmTargetINTEL:
    case OpAsmINTEL: return SECTION_GLOBALS;
    case OpAliasDomainDeclINTEL:
    case OpAliasScopeDeclINTEL:
    case OpAliasScopeListDeclINTEL: return MAX(r->section, SECTION_DECORATIONS);
    case OpExtInst:
    case OpExtInstWithForwardRefsKHR: return MAX(r->section, SECTION_GLOBALS);
    default: break;
    }
    if (!op_is_known(inst->op))
        return r->section;
    if (grammar->instruction_class == CLASS_GRAPH || r->in_graph)
        return SECTION_FUNCTIONS;
    reader_fail(r, "is outside any function");
}

static void place_in_module(Reader *r, Id id, Inst *inst)
{
    Section section = binary_fixed_section(inst->op);
    if (!section)
        section = free_section(r, inst);
    if (section < r->section)
        reader_fail(r, "is out of order: it belongs earlier in the module");
    if (inst->op == OpMemoryModel && ir_memory_model(r->m))
        reader_fail(r, "appears a second time");
    r->section = section;
    if (section < SECTION_GLOBALS && !op_is_known(inst->op)) {
        Aside aside = {id, section, ir_last(r->m, section)};
        vec_push(r->m->arena, &r->m->asides, aside);
        return;
    }
    append(r, section, id, inst);

    if (inst->op == OpFunction)
        r->function = id;
    else if (inst->op == OpExtInstImport)
        inst->ext_set = grammar_ext_set(ir_string_arg(inst, 0));
    else if (inst->op == OpGraphARM || inst->op == OpGraphEndARM)
        r->in_graph = inst->op == OpGraphARM;
}

void reader_place(Reader *r, Id id, Inst *inst)
{
    bool may_be_mark = inst->op == OpLine || inst->op == OpNoLine || inst->op == OpExtInst;
    if (may_be_mark && absorb_mark(r, id, inst))
        return;
    inst->location = take_location(r);
    if (r->function)
        place_in_function(r, id, inst);
    else
        place_in_module(r, id, inst);
}

void reader_finish_layout(Reader *r)
{
    if (r->function)
        fail(r->m->context, SPK_INVALID_INPUT, "truncated: the last function has no OpFunctionEnd");
    if (!ir_memory_model(r->m))
        fail(r->m->context, SPK_INVALID_INPUT, "truncated or damaged: there is no OpMemoryModel");
    r->m->trailing_location = take_location(r);
}

/* In front, whatever its kind. */
static inline void chain(Module *m, Id annotation)
{
    Inst *inst = ir_inst(m, annotation), *target = ir_inst(m, as_annotation(inst)->target);
    inst->annotations = target->annotations;
    target->annotations = annotation;
}

/* Chains a copy that is in no list, so that queries see it and the writer does not. */
static void apply_from_group(Module *m, Id decoration, Id target, uint32_t member)
{
    const Inst *inst = ir_inst(m, decoration);
    Id copy;
    if (member == IR_NO_MEMBER) {
        copy = ir_clone(m, inst);
        ir_as_annotation(m, copy)->target = target;
    } else {
        WordVec args = {0};
        words_append(m->arena, &args, WORDS(target, member));
        words_append(m->arena, &args, inst->args + 1, inst->count - 1u);
        uint32_t op = inst->op == OpDecorate     ? OpMemberDecorate
                      : inst->op == OpDecorateId ? OpMemberDecorateIdEXT
                                                 : OpMemberDecorateString;
        copy = ir_create(m, op, 0, args.data, args.count);
    }
    ir_chain_annotation(m, copy);
}

static void apply_group(Reader *r, Id id)
{
    Module *m = r->m;
    const Inst *inst = ir_inst(m, id);
    if (ir_op(m, as_group_decorate(inst)->group) != OpDecorationGroup)
        ir_fail(m, SPK_INVALID_INPUT, id, "the first operand is no OpDecorationGroup");
    uint32_t stride = inst->op == OpGroupDecorate ? 1 : 2;
    for (uint32_t i = 1; i < inst->count; i += stride) {
        if (ir_op(m, inst->args[i]) == OpDecorationGroup)
            ir_fail(m, SPK_INVALID_INPUT, id, "a decoration group may not be applied to a group");
        ir_foreach_annotation(m, as_group_decorate(inst)->group, decoration) {
            DecorationView view;
            if (++r->group_copies > MOST_GROUP_COPIES)
                ir_fail(m, SPK_LIMIT_EXCEEDED, id, "groups apply more than %d decorations",
                        MOST_GROUP_COPIES);
            if (ir_view_decoration(m, decoration, &view) && view.member == IR_NO_MEMBER)
                apply_from_group(m, decoration, inst->args[i],
                                 stride == 1 ? IR_NO_MEMBER : inst->args[i + 1]);
        }
    }
}

void reader_chain_annotations(Reader *r)
{
    Module *m = r->m;
    bool has_groups = false;
    ir_foreach(m, SECTION_NAMES, id)
        chain(m, id);
    /* Own decorations go in last, so as to be first. Until then they form a list of their own. */
    Id own = 0, *own_end = &own;
    ir_foreach(m, SECTION_DECORATIONS, id) {
        DecorationView view;
        Inst *inst = ir_inst(m, id);
        if (ir_is_own_decoration(inst)) {
            *own_end = id;
            own_end = &inst->annotations;
        } else if (ir_view_decoration(m, id, &view)) {
            chain(m, id);
        } else {
            has_groups = true;
        }
    }
    for (Id next; own; own = next) {
        next = ir_inst(m, own)->annotations;
        chain(m, own);
    }
    if (has_groups)
        ir_foreach(m, SECTION_DECORATIONS, id)
            if (ir_op(m, id) == OpGroupDecorate || ir_op(m, id) == OpGroupMemberDecorate)
                apply_group(r, id);
}
