/* Reads a function's body. Records leave out the type of a result, so it is worked out here. */
#include "jobs/dxil/llvm/reader.h"

enum {
    FUNCTION_BLOCK_COUNT = 1,
    FUNCTION_BINARY = 2,
    FUNCTION_CAST = 3,
    FUNCTION_EXTRACT_ELEMENT = 6,
    FUNCTION_INSERT_ELEMENT = 7,
    FUNCTION_SHUFFLE = 8,
    FUNCTION_RETURN = 10,
    FUNCTION_BRANCH = 11,
    FUNCTION_SWITCH = 12,
    FUNCTION_UNREACHABLE = 15,
    FUNCTION_PHI = 16,
    FUNCTION_ALLOCA = 19,
    FUNCTION_LOAD = 20,
    FUNCTION_EXTRACT_VALUE = 26,
    FUNCTION_INSERT_VALUE = 27,
    FUNCTION_COMPARE = 28,
    FUNCTION_SELECT = 29,
    FUNCTION_SAME_LOCATION = 33,
    FUNCTION_CALL = 34,
    FUNCTION_LOCATION = 35,
    FUNCTION_FENCE = 36,
    FUNCTION_ATOMIC = 38,
    FUNCTION_ATOMIC_LOAD = 41,
    FUNCTION_GEP = 43,
    FUNCTION_STORE = 44,
    FUNCTION_ATOMIC_STORE = 45,
    FUNCTION_COMPARE_EXCHANGE = 46
};

enum {
    FAST_MATH = 1 << 0,
    ALLOCA_NAMES_CONTENTS = 1 << 6,
    CALL_NAMES_SIGNATURE = 1 << 15
};

static void check(const LlvmReader *reader, bool condition, const char *otherwise)
{
    if (!condition)
        dxil_malformed(reader->context, "%s", otherwise);
}

/* Operands count back from the instruction, modulo 2^32. */
static uint32_t read_number(LlvmReader *reader)
{
    return reader->values.count - (uint32_t)reader_field(reader);
}

static void read_operand(LlvmReader *reader, LlvmValue *value, uint32_t index)
{
    reader_use(reader, &value->operands[index], read_number(reader));
}

/* An operand whose type follows if it is still to come. */
static const LlvmType *read_typed_operand(LlvmReader *reader, LlvmValue *value, uint32_t index)
{
    uint32_t number = read_number(reader);
    reader_use(reader, &value->operands[index], number);
    return number < reader->values.count ? reader->values.data[number]->type : reader_type(reader);
}

/* An instruction that has the type of its first operand, until the caller says otherwise. */
static LlvmValue *begin(LlvmReader *reader, LlvmKind kind, uint32_t operand_count)
{
    LlvmValue *value = reader_make_value(reader, kind, NULL, operand_count);
    value->type = read_typed_operand(reader, value, 0);
    return value;
}

static const LlvmType *pointee_of(const LlvmReader *reader, const LlvmType *type)
{
    check(reader, type->kind == LLVM_POINTER, "memory is accessed through what is not a pointer");
    return type->element;
}

static const LlvmType *vector_of(LlvmReader *reader, const LlvmType *element, uint32_t count)
{
    return reader_make_type(reader,
                            (LlvmType){.kind = LLVM_VECTOR, .element = element, .count = count});
}

static LlvmValue *read_binary(LlvmReader *reader, LlvmKind kind)
{
    LlvmValue *value = begin(reader, kind, 2);
    read_operand(reader, value, 1);
    value->bits = reader_field(reader);
    bool is_fast = reader_fields_left(reader) && reader_field(reader) & FAST_MATH;
    if (llvm_scalar(value->type)->kind == LLVM_FLOAT && !is_fast)
        value->flags = LLVM_IS_PRECISE;
    if (kind == LLVM_COMPARE)
        value->type = value->type->kind == LLVM_VECTOR
                          ? vector_of(reader, reader->bool_type, value->type->count)
                          : reader->bool_type;
    return value;
}

static LlvmValue *read_gep(LlvmReader *reader)
{
    reader_field(reader); /* whether it stays in bounds */
    reader_type(reader);
    LlvmValue *value = begin(reader, LLVM_GEP, MAX(reader_fields_left(reader), 1));
    const LlvmType *type = pointee_of(reader, value->type);
    uint32_t count = 1;
    for (; reader_fields_left(reader); count++) {
        value->operands[count] = NULL;
        read_typed_operand(reader, value, count);
        if (count == 1)
            continue;
        const LlvmValue *index = value->operands[count];
        check(reader,
              type->kind == LLVM_STRUCT
                  ? index && index->kind == LLVM_NUMBER && index->bits < type->count
                  : llvm_is_composite(type),
              "getelementptr selects a member that does not exist");
        type = llvm_member(type, index ? index->bits : 0);
    }
    value->operand_count = count;
    value->type = reader_pointer_type(reader, type, value->type->address_space);
    return value;
}

static LlvmValue *read_vector_operation(LlvmReader *reader, LlvmKind kind)
{
    LlvmValue *value = begin(reader, kind, kind == LLVM_EXTRACT_ELEMENT ? 2 : 3);
    check(reader, value->type->kind == LLVM_VECTOR, "a vector operation has no vector");
    if (kind != LLVM_EXTRACT_ELEMENT)
        read_operand(reader, value, 1);
    const LlvmType *selector = read_typed_operand(reader, value, value->operand_count - 1);
    if (kind == LLVM_EXTRACT_ELEMENT) {
        value->type = value->type->element;
    } else if (kind == LLVM_SHUFFLE) {
        check(reader, selector->kind == LLVM_VECTOR, "a shuffle's mask is not a vector");
        value->type = vector_of(reader, value->type->element, selector->count);
    }
    return value;
}

static LlvmValue *read_aggregate_operation(LlvmReader *reader, LlvmKind kind)
{
    LlvmValue *value = begin(reader, kind, kind == LLVM_INSERT_VALUE ? 2 : 1);
    if (kind == LLVM_INSERT_VALUE)
        read_typed_operand(reader, value, 1);
    reader_literals(reader, value);
    check(reader, value->literal_count > 0, "an aggregate operation has no index");
    const LlvmType *type = value->type;
    for (uint32_t i = 0; i < value->literal_count; i++) {
        check(reader, llvm_is_composite(type) && value->literals[i] < type->count,
              "an aggregate operation selects a member that does not exist");
        type = llvm_member(type, value->literals[i]);
    }
    if (kind == LLVM_EXTRACT_VALUE)
        value->type = type;
    return value;
}

static void make_block_list(LlvmReader *reader, LlvmValue *value, uint32_t count)
{
    value->literal_count = count;
    value->literals = arena_array(reader->arena, uint64_t, count);
}

static uint64_t read_block_index(LlvmReader *reader, const LlvmFunction *function)
{
    uint64_t index = reader_field(reader);
    check(reader, index < function->block_count,
          "an instruction names a block that does not exist");
    return index;
}

static LlvmValue *read_phi(LlvmReader *reader, const LlvmFunction *function)
{
    const LlvmType *type = reader_type(reader);
    LlvmValue *value = reader_make_value(reader, LLVM_PHI, type, reader_fields_left(reader) / 2);
    make_block_list(reader, value, value->operand_count);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        reader_use(reader, &value->operands[i], reader->values.count - reader_signed_field(reader));
        value->literals[i] = read_block_index(reader, function);
    }
    return value;
}

static LlvmValue *read_branch(LlvmReader *reader, const LlvmFunction *function)
{
    bool is_conditional = reader_fields_left(reader) > 1;
    LlvmValue *value = reader_make_value(reader, LLVM_BRANCH, reader->void_type, is_conditional);
    make_block_list(reader, value, is_conditional ? 2 : 1);
    for (uint32_t i = 0; i < value->literal_count; i++)
        value->literals[i] = read_block_index(reader, function);
    if (is_conditional)
        read_operand(reader, value, 0);
    return value;
}

static LlvmValue *read_switch(LlvmReader *reader, const LlvmFunction *function)
{
    reader_type(reader);
    uint32_t count = MAX(reader_fields_left(reader) / 2, 1);
    LlvmValue *value = reader_make_value(reader, LLVM_SWITCH, reader->void_type, count);
    make_block_list(reader, value, count);
    for (uint32_t i = 0; i < count; i++) {
        reader_use(reader, &value->operands[i], i ? reader_field(reader) : read_number(reader));
        value->literals[i] = read_block_index(reader, function);
    }
    return value;
}

static LlvmValue *read_alloca(LlvmReader *reader)
{
    const LlvmType *type = reader_type(reader);
    reader_type(reader);
    uint64_t size = reader_field(reader);
    check(reader,
          size < reader->values.count && reader->values.data[size]->kind == LLVM_NUMBER &&
              reader->values.data[size]->bits == 1,
          "an alloca is of more than one object");
    if (!(reader_field(reader) & ALLOCA_NAMES_CONTENTS))
        type = pointee_of(reader, type);
    return reader_make_value(reader, LLVM_ALLOCA, reader_pointer_type(reader, type, 0), 0);
}

static LlvmValue *read_compare_exchange(LlvmReader *reader)
{
    LlvmValue *value = begin(reader, LLVM_COMPARE_EXCHANGE, 3);
    const LlvmType **members = arena_array(reader->arena, const LlvmType *, 2);
    members[0] = read_typed_operand(reader, value, 1);
    members[1] = reader->bool_type;
    read_operand(reader, value, 2);
    value->type =
        reader_make_type(reader, (LlvmType){.kind = LLVM_STRUCT, .count = 2, .members = members});
    return value;
}

static LlvmValue *read_call(LlvmReader *reader)
{
    reader_field(reader); /* attributes */
    if (reader_field(reader) & CALL_NAMES_SIGNATURE)
        reader_type(reader);
    uint32_t number = read_number(reader);
    check(reader,
          number < reader->values.count && reader->values.data[number]->kind == LLVM_FUNCTION,
          "a call is not to a function");
    const LlvmFunction *callee = reader->values.data[number]->function;
    const LlvmType *signature = callee->signature;
    check(reader, reader_fields_left(reader) >= signature->count, "a call lacks arguments");
    LlvmValue *value = reader_make_value(reader, LLVM_CALL, signature->element, signature->count);
    value->function = callee;
    for (uint32_t i = 0; i < signature->count; i++) {
        if (signature->members[i]->kind == LLVM_METADATA) {
            reader_field(reader);
            value->operands[i] = reader_make_value(reader, LLVM_UNDEF, signature->members[i], 0);
        } else {
            read_operand(reader, value, i);
        }
    }
    return value;
}

static LlvmValue *read_instruction(LlvmReader *reader, const LlvmFunction *function)
{
    LlvmValue *value;
    switch (reader->stream.code) {
    case FUNCTION_BINARY: return read_binary(reader, LLVM_BINARY);
    case FUNCTION_COMPARE: return read_binary(reader, LLVM_COMPARE);
    case FUNCTION_GEP: return read_gep(reader);
    case FUNCTION_EXTRACT_ELEMENT: return read_vector_operation(reader, LLVM_EXTRACT_ELEMENT);
    case FUNCTION_INSERT_ELEMENT: return read_vector_operation(reader, LLVM_INSERT_ELEMENT);
    case FUNCTION_SHUFFLE: return read_vector_operation(reader, LLVM_SHUFFLE);
    case FUNCTION_EXTRACT_VALUE: return read_aggregate_operation(reader, LLVM_EXTRACT_VALUE);
    case FUNCTION_INSERT_VALUE: return read_aggregate_operation(reader, LLVM_INSERT_VALUE);
    case FUNCTION_PHI: return read_phi(reader, function);
    case FUNCTION_ALLOCA: return read_alloca(reader);
    case FUNCTION_COMPARE_EXCHANGE: return read_compare_exchange(reader);
    case FUNCTION_CALL: return read_call(reader);
    case FUNCTION_BRANCH: return read_branch(reader, function);
    case FUNCTION_SWITCH: return read_switch(reader, function);
    case FUNCTION_FENCE: return reader_make_value(reader, LLVM_FENCE, reader->void_type, 0);
    case FUNCTION_UNREACHABLE:
        return reader_make_value(reader, LLVM_UNREACHABLE, reader->void_type, 0);
    case FUNCTION_RETURN:
        value = reader_make_value(reader, LLVM_RETURN, reader->void_type,
                                  reader_fields_left(reader) > 0);
        if (value->operand_count)
            read_typed_operand(reader, value, 0);
        return value;
    case FUNCTION_CAST:
        value = begin(reader, LLVM_CAST, 1);
        value->type = reader_type(reader);
        value->bits = reader_field(reader);
        return value;
    case FUNCTION_SELECT:
        value = begin(reader, LLVM_SELECT, 3);
        read_operand(reader, value, 1);
        read_typed_operand(reader, value, 2);
        return value;
    case FUNCTION_LOAD:
    case FUNCTION_ATOMIC_LOAD:
        value = begin(reader, LLVM_LOAD, 1);
        value->type = pointee_of(reader, value->type);
        return value;
    case FUNCTION_STORE:
    case FUNCTION_ATOMIC_STORE:
        value = begin(reader, LLVM_STORE, 2);
        read_typed_operand(reader, value, 1);
        value->type = reader->void_type;
        return value;
    case FUNCTION_ATOMIC:
        value = begin(reader, LLVM_ATOMIC, 2);
        read_operand(reader, value, 1);
        value->bits = reader_field(reader);
        value->type = pointee_of(reader, value->type);
        return value;
    default:
        fail(reader->context, SPK_UNSUPPORTED, "LLVM instructions of code %u are not part of DXIL",
             reader->stream.code);
    }
}

typedef struct BodyReader {
    LlvmFunction *function;
    uint64_t end;         /* of its block in the stream */
    uint32_t block_index; /* of the basic block being filled */
    uint32_t scope, line, column;
} BodyReader;

static void append_instruction(LlvmReader *reader, BodyReader *body, LlvmValue *value)
{
    check(reader, body->block_index < body->function->block_count,
          "an instruction is outside any block");
    LlvmBlock *block = &body->function->blocks[body->block_index];
    if (block->first)
        vec_last(&reader->instructions)->next = value;
    else
        block->first = value;
    if (value->kind >= LLVM_RETURN) {
        block->terminator = value;
        body->block_index++;
    }
    vec_push(reader->arena, &reader->instructions, value);
    if (value->type->kind != LLVM_VOID)
        vec_push(reader->arena, &reader->values, value);
}

static void read_location(LlvmReader *reader, BodyReader *body)
{
    check(reader, reader->instructions.count > 0, "a source location has no instruction");
    if (reader->stream.code == FUNCTION_LOCATION) {
        body->line = (uint32_t)reader_field(reader);
        body->column = (uint32_t)reader_field(reader);
        body->scope = (uint32_t)reader_field(reader);
    }
    LlvmValue *value = vec_last(&reader->instructions);
    value->scope = body->scope;
    value->line = body->line;
    value->column = body->column;
}

static void read_body_record(LlvmReader *reader, BodyReader *body)
{
    LlvmFunction *function = body->function;
    reader->field = 0;
    switch (reader->stream.code) {
    case FUNCTION_BLOCK_COUNT: {
        uint64_t count = reader_field(reader);
        check(reader,
              !function->blocks && count <= UINT32_MAX &&
                  reader->stream.position + count <= body->end,
              "a function has a bad number of blocks");
        function->block_count = (uint32_t)count;
        function->blocks = arena_zeroed(reader->arena, LlvmBlock, function->block_count);
        break;
    }
    case FUNCTION_LOCATION:
    case FUNCTION_SAME_LOCATION: read_location(reader, body); break;
    default: append_instruction(reader, body, read_instruction(reader, function));
    }
}

void reader_function(LlvmReader *reader, LlvmFunction *function)
{
    BodyReader body = {.function = function, .end = reader->stream.block_end};
    BitstreamBlock block = bitstream_enter(&reader->stream);
    uint32_t module_value_count = reader->values.count;
    const LlvmType *signature = function->signature;
    reader->instructions.count = 0;
    function->parameters = arena_array(reader->arena, LlvmValue *, signature->count);
    for (uint32_t i = 0; i < signature->count; i++) {
        function->parameters[i] =
            reader_make_value(reader, LLVM_PARAMETER, signature->members[i], 0);
        vec_push(reader->arena, &reader->values, function->parameters[i]);
    }

    for (BitstreamEntry entry; (entry = bitstream_next(&reader->stream, &block));) {
        if (entry == BITSTREAM_RECORD)
            read_body_record(reader, &body);
        else if (reader->stream.code == BLOCK_CONSTANTS)
            reader_constants(reader);
        else if (reader->stream.code == BLOCK_SYMBOLS)
            reader_symbols(reader);
        else if (reader->stream.code == BLOCK_ATTACHMENTS)
            reader_attachments(reader);
        else
            bitstream_skip(&reader->stream);
    }
    check(reader, body.block_index > 0 && body.block_index == function->block_count,
          "a function's body is incomplete");
    reader_resolve(reader, &reader->forward_uses);
    reader->values.count = module_value_count;
}
