/* Handing a binary's instructions to the caller, one at a time and with no IR. */
#include "spvkit/parse.h"

#include "api/job.h"
#include "api/load.h"
#include "base/bounds.h"
#include "format/text/facts.h"
#include "spirv/effects.h"
#include "spirv/operands.h"

typedef struct Parser {
    const spk_input *input;
    spk_instruction_callback callback;
    void *user;

    Context *context;
    const uint32_t *words;
    uint32_t at;          /* where the current instruction starts */
    IndexMap definitions; /* the same for each id so far */
    VEC(spk_operand) operands;
} Parser;

NORETURN static void refuse(const Parser *p, const char *fault)
{
    uint32_t opcode = p->words[p->at] & 0xFFFF;
    fail(p->context, SPK_INVALID_INPUT, "%s at byte %zu %s",
         op_is_known(opcode) ? op_name(opcode) : "the instruction", p->at * sizeof(uint32_t),
         fault);
}

/* All zero if nothing has defined the id yet. */
static RawInstruction definition_of(const Parser *p, uint32_t id)
{
    RawInstruction definition = {0};
    uint32_t at = map_get(&p->definitions, id);
    if (at)
        raw_instruction(p->words + at, &definition);
    return definition;
}

static const uint32_t *number_type_of(const Parser *p, const RawInstruction *raw)
{
    uint32_t type = raw->type;
    if (raw->opcode == OpSwitch && raw->arg_count)
        type = definition_of(p, raw->args[0]).type;
    else if (raw->opcode != OpConstant && raw->opcode != OpSpecConstant)
        return NULL;
    uint32_t opcode = definition_of(p, type).opcode;
    if (opcode != OpTypeInt && (opcode != OpTypeFloat || raw->opcode == OpSwitch))
        return NULL;
    return p->words + map_get(&p->definitions, type);
}

static const char *ext_set_of(const Parser *p, const RawInstruction *raw)
{
    if (!op_is_ext_inst(raw->opcode) || !raw->arg_count)
        return NULL;
    RawInstruction import = definition_of(p, raw->args[0]);
    if (import.opcode != OpExtInstImport)
        refuse(p, "names a set that no OpExtInstImport before it defines");
    return raw_string(&import, 0);
}

static bool is_in_grammar(OperandKind kind, uint32_t value)
{
    if (grammar_kinds[kind].category == CATEGORY_VALUE_ENUM)
        return grammar_enumerant(kind, value) != NULL;
    if (grammar_kinds[kind].category == CATEGORY_BIT_ENUM)
        for (; value; value &= value - 1)
            if (!grammar_enumerant(kind, value & (0 - value)))
                return false;
    return true;
}

static void add_operand(Parser *p, OperandKind kind, uint32_t first, uint32_t count)
{
    uint32_t value = p->words[p->at + first];
    if (operand_is_id(kind) && !value)
        refuse(p, "has an id of zero");
    const char *name = is_in_grammar(kind, value) ? grammar_name(grammar_kinds[kind].name) : NULL;
    vec_push(&p->context->arena, &p->operands, (spk_operand){name, first, count, NULL});
}

static void add_args(Parser *p, const RawInstruction *raw, const char *ext_set)
{
    const uint32_t *type = number_type_of(p, raw);
    uint32_t first = (uint32_t)(raw->args - (p->words + p->at));
    OperandWalker walker;
    Operand operand;
    WalkResult result;
    walker_start(&walker, raw->opcode, raw->args, raw->arg_count,
                 type ? type[2] / 32 + (type[2] % 32 != 0) : 1,
                 ext_set ? grammar_ext_set(ext_set) : EXT_SET_UNKNOWN);
    while ((result = walker_next(&walker, &operand)) == WALK_OPERAND) {
        add_operand(p, operand.kind, first + operand.offset, operand.size);
        if (operand.kind != OPERAND_LITERAL_CONTEXT_DEPENDENT_NUMBER)
            continue;
        if (!type)
            refuse(p, "has a number whose type is not declared before it as a fitting scalar");
        vec_last(&p->operands).number_type = type;
    }
    if (result == WALK_MISSING)
        refuse(p, "ends before its operands do");
    if (result == WALK_EXTRA)
        refuse(p, "has more words than its operands take");
    if (result == WALK_UNTERMINATED_STRING)
        refuse(p, "has a string with no end");
    if (result != WALK_UNKNOWN)
        return;
    /* A value that the grammar lacks stopped the walk, unless it is the opcode. */
    if (walker.offset)
        vec_last(&p->operands).kind = NULL;
    if (walker.offset < raw->arg_count)
        vec_push(&p->context->arena, &p->operands,
                 (spk_operand){NULL, first + walker.offset, raw->arg_count - walker.offset, NULL});
}

static spk_instruction split_instruction(Parser *p)
{
    RawInstruction raw;
    if (!raw_instruction(p->words + p->at, &raw))
        refuse(p, "ends before its operands do");
    const GrammarInstruction *grammar = grammar_instruction(raw.opcode);
    const char *ext_set = ext_set_of(p, &raw);
    p->operands.count = 0;
    if (grammar->has_type)
        add_operand(p, OPERAND_ID_RESULT_TYPE, 1, 1);
    if (grammar->has_result)
        add_operand(p, OPERAND_ID_RESULT, 1u + grammar->has_type, 1);
    add_args(p, &raw, ext_set);

    if (raw.result > LIMIT_ID_BOUND)
        refuse(p, "defines an id above the limit");
    if (map_get(&p->definitions, raw.result))
        refuse(p, "defines an id a second time");
    if (raw.result)
        map_set(&p->definitions, raw.result, p->at);
    return (spk_instruction){p->words + p->at, raw.type,          raw.result,
                             p->operands.data, p->operands.count, ext_set};
}

static void parse(Context *context, void *argument)
{
    Parser *p = argument;
    load_begin(context, p->input);
    Words words = binary_load(context, p->input->data, p->input->size);
    p->context = context;
    p->words = words.data;
    p->definitions = map_make(&context->arena, MIN(words.data[3], words.count));
    for (p->at = SPIRV_HEADER_WORDS; p->at < words.count; p->at += words.data[p->at] >> 16) {
        uint32_t length = words.data[p->at] >> 16;
        if (!length)
            refuse(p, "has a word count of 0");
        if (length > words.count - p->at)
            refuse(p, "has more words than are left: the module is cut short");
        spk_instruction instruction = split_instruction(p);
        if (p->callback && p->callback(p->user, &instruction))
            return;
    }
}

spk_status spk_parse(spk_context *context, const spk_input *input,
                     spk_instruction_callback callback, void *user)
{
    return job_run(context, parse, &(Parser){.input = input, .callback = callback, .user = user},
                   NULL);
}

const char *spk_opcode_name(uint32_t opcode)
{
    return op_is_known(opcode) ? op_name(opcode) : NULL;
}
