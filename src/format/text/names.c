#include "format/text/names.h"

#include "base/bounds.h"
#include "format/text/lexer.h"

enum {
    /* A type's name holds those of its parts, so without a limit names could grow without end. */
    LONGEST_NAME = 1024
};

static bool is_unnamed(const Names *names, uint32_t id)
{
    return id <= LIMIT_ID_BOUND && !map_get(&names->by_id, id);
}

/* Makes the end of the pool, from `start` on, fit to follow a '%'. */
static void sanitize(Text *pool, size_t start)
{
    pool->size = MIN(pool->size, start + LONGEST_NAME);
    bool all_digits = true;
    for (size_t i = start; i < pool->size; i++) {
        all_digits &= pool->data[i] >= '0' && pool->data[i] <= '9';
        if (!is_name_character(pool->data[i]))
            pool->data[i] = '_';
    }
    if (all_digits)
        text_put_char(pool, '_');
}

/* Gives `id` the end of the pool as its name. If that is taken, returns the name that has it. */
static Name *claim(Names *names, uint32_t id, size_t start)
{
    const char *text = names->pool.data + start;
    uint32_t length = (uint32_t)(names->pool.size - start), hash = hash_bytes(text, length);
    HashSlot *slot = hash_first(&names->by_text, hash);
    for (; slot->value; slot = hash_next(&names->by_text, slot, hash)) {
        Name *other = &names->all.data[slot->value - 1];
        if (other->length == length && memcmp(names->pool.data + other->start, text, length) == 0)
            return other;
    }
    vec_push(names->pool.arena, &names->all, (Name){(uint32_t)start, length, 0});
    hash_fill(&names->by_text, slot, hash, names->all.count);
    map_set(&names->by_id, id, names->all.count);
    return NULL;
}

static void claim_unique(Names *names, uint32_t id, size_t start)
{
    sanitize(&names->pool, start);
    size_t end = names->pool.size;
    Name *first_holder = claim(names, id, start);
    for (bool taken = first_holder; taken; taken = claim(names, id, start)) {
        names->pool.size = end;
        text_put_char(&names->pool, '_');
        text_put_unsigned(&names->pool, first_holder->next_suffix++);
    }
}

/* The built-ins of SPIR-V 1.0 are named as GLSL or OpenCL's environment has them. */
static bool put_built_in(Text *pool, uint32_t built_in)
{
    const GrammarEnumerant *enumerant = grammar_enumerant(OPERAND_BUILT_IN, built_in);
    bool is_mask = built_in >= BuiltInSubgroupEqMask && built_in <= BuiltInSubgroupLtMask;
    if (!enumerant ||
        (built_in > BuiltInInstanceIndex && built_in != BuiltInBaseInstance && !is_mask))
        return false;
    const char *name = grammar_name(enumerant->name);
    if (is_mask || (built_in >= BuiltInWorkDim && built_in < BuiltInVertexIndex)) {
        text_put(pool, name);
        text_put(pool, is_mask ? "KHR" : "");
        return true;
    }
    text_put(pool, "gl_");
    for (const char *at = name; *at; at++) {
        bool capital = starts_with(at, "group") || (at != name && strcmp(at - 1, "Id") == 0);
        text_put_char(pool, (char)(capital ? *at - 'a' + 'A' : *at));
    }
    return true;
}

static bool put_number_type(Text *pool, LiteralType type)
{
    static const char *const integers[] = {"char", "short", "int", "long"};
    static const char *const floats[] = {NULL, "half", "float", "double"};
    if (type.kind == LITERAL_NONE)
        return false;
    text_put(pool, type.kind == LITERAL_UNSIGNED ? "u" : "");
    if (type.kind > LITERAL_IEEE) {
        text_put(pool, literal_encoding_name((LiteralKind)type.kind));
    } else if (type.width < 8 || type.width & (type.width - 1)) {
        text_put(pool, type.kind == LITERAL_SIGNED ? "i" : "");
        text_put_unsigned(pool, type.width);
    } else {
        text_put(pool, (type.kind == LITERAL_IEEE ? floats : integers)[bit_length(type.width) - 4]);
    }
    return true;
}

static bool put_constant(Names *names, const Facts *facts, const RawInstruction *constant)
{
    LiteralType type = facts_literal_type(facts, constant);
    Text *pool = &names->pool;
    names_put(names, pool, constant->type);
    text_put_char(pool, '_');
    size_t start = pool->size;
    if (constant->arg_count != literal_words(type) || !literal_put(pool, type, constant->args))
        return false;
    for (size_t i = start; i < pool->size; i++)
        if (pool->data[i] == '-')
            pool->data[i] = 'n';
    return true;
}

/* In a pattern, "%N" is the name of arg N, "#N" is its value and "$N" is the name of its enumerant;
 * '@' is the result's number and '"' the first arg as a string. */
static const char *pattern_of(uint32_t opcode)
{
    switch (opcode) {
    case OpTypeVoid: return "void";
    case OpTypeBool: return "bool";
    case OpTypeVector: return "v#1%0";
    case OpTypeMatrix: return "mat#1%0";
    case OpTypeArray: return "_arr_%0_%1";
    case OpTypeRuntimeArray: return "_runtimearr_%0";
    case OpTypeNodePayloadArrayAMDX: return "_payloadarr_%0";
    case OpTypeStruct: return "_struct_@";
    case OpTypePointer: return "_ptr_$0_%1";
    case OpTypeUntypedPointerKHR: return "_ptr_$0";
    case OpTypeOpaque: return "Opaque_\"";
    case OpTypePipe: return "Pipe$0";
    case OpTypeEvent:
    case OpTypeDeviceEvent:
    case OpTypeReserveId:
    case OpTypeQueue:
    case OpTypePipeStorage:
    case OpTypeNamedBarrier: return op_name(opcode) + strlen("OpType");
    case OpConstantTrue: return "true";
    case OpConstantFalse: return "false";
    default: return NULL;
    }
}

static bool put_pattern(Names *names, const char *pattern, const RawInstruction *instruction)
{
    Text *pool = &names->pool;
    OperandKind kind =
        instruction->opcode == OpTypePipe ? OPERAND_ACCESS_QUALIFIER : OPERAND_STORAGE_CLASS;
    for (const char *at = pattern; *at; at++) {
        char c = *at;
        uint32_t arg = c == '%' || c == '#' || c == '$' ? (uint32_t)(*++at - '0') : 0;
        if (is_name_character(c))
            text_put_char(pool, c);
        else if (c == '@')
            text_put_unsigned(pool, instruction->result);
        else if (arg >= instruction->arg_count || (c == '"' && !raw_string(instruction, 0)))
            return false;
        else if (c == '%')
            names_put(names, pool, instruction->args[arg]);
        else if (c == '#')
            text_put_unsigned(pool, instruction->args[arg]);
        else if (c == '$')
            text_put(pool, grammar_enumerant_name(kind, instruction->args[arg]));
        else
            text_put(pool, raw_string(instruction, 0));
    }
    return true;
}

/* Appends the name that an instruction suggests to the pool, and returns whether it has one. */
static bool put_suggestion(Names *names, const Facts *facts, const RawInstruction *instruction)
{
    const uint32_t *args = instruction->args;
    switch (instruction->opcode) {
    case OpName:
        if (raw_string(instruction, 1))
            text_put(&names->pool, raw_string(instruction, 1));
        return raw_string(instruction, 1);
    case OpDecorate:
        return instruction->arg_count == 3 && args[1] == DecorationBuiltIn &&
               put_built_in(&names->pool, args[2]);
    case OpTypeInt:
    case OpTypeFloat:
        return put_number_type(&names->pool,
                               literal_type(instruction->opcode, args, instruction->arg_count));
    case OpConstant: return put_constant(names, facts, instruction);
    default: {
        const char *pattern = pattern_of(instruction->opcode);
        return pattern && put_pattern(names, pattern, instruction);
    }
    }
}

Names names_make(Arena *arena, const uint32_t *words, size_t count)
{
    uint32_t bound = expected_id_bound(words, count);
    Names names = {
        .pool = {.arena = arena},
        .by_id = map_make(arena, bound),
        .by_text = hash_make(arena, bound / 4),
    };
    Facts facts = facts_make(arena, bound);
    /* All that gives a name comes before the functions. */
    for (size_t at = SPIRV_HEADER_WORDS; at < count; at += words[at] >> 16) {
        RawInstruction instruction;
        if (!raw_instruction(words + at, &instruction))
            continue;
        if (instruction.opcode == OpFunction || names.pool.size > LIMIT_INPUT_BYTES)
            break;
        facts_learn(&facts, &instruction);
        uint32_t id = instruction.result;
        if (instruction.arg_count &&
            (instruction.opcode == OpName || instruction.opcode == OpDecorate))
            id = instruction.args[0];
        size_t start = names.pool.size;
        if (id && is_unnamed(&names, id) && put_suggestion(&names, &facts, &instruction))
            claim_unique(&names, id, start);
        else
            names.pool.size = start;
    }
    return names;
}
