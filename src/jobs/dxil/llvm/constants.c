/* Reads the blocks of types and of constants. */
#include "jobs/dxil/llvm/reader.h"

enum {
    TYPE_COUNT = 1,
    TYPE_VOID = 2,
    TYPE_FLOAT = 3,
    TYPE_DOUBLE = 4,
    TYPE_INTEGER = 7,
    TYPE_POINTER = 8,
    TYPE_HALF = 10,
    TYPE_ARRAY = 11,
    TYPE_VECTOR = 12,
    TYPE_METADATA = 16,
    TYPE_UNNAMED_STRUCT = 18,
    TYPE_STRUCT_NAME = 19,
    TYPE_NAMED_STRUCT = 20,
    TYPE_FUNCTION = 21,
    MAX_TYPE_DEPTH = 128
};

enum {
    CONSTANT_SET_TYPE = 1,
    CONSTANT_NULL = 2,
    CONSTANT_UNDEF = 3,
    CONSTANT_INTEGER = 4,
    CONSTANT_FLOAT = 6,
    CONSTANT_AGGREGATE = 7,
    CONSTANT_STRING = 8,
    CONSTANT_C_STRING = 9,
    CONSTANT_BINARY = 10,
    CONSTANT_CAST = 11,
    CONSTANT_GEP = 12,
    CONSTANT_SELECT = 13,
    CONSTANT_EXTRACT_ELEMENT = 14,
    CONSTANT_COMPARE = 17,
    CONSTANT_INBOUNDS_GEP = 20,
    CONSTANT_DATA = 22
};

/* HLSL has no recursive types, so a type only ever names earlier ones. */
const LlvmType *reader_type(LlvmReader *reader)
{
    uint64_t index = reader_field(reader);
    if (index >= reader->types.count)
        dxil_malformed(reader->context, "a record names a type that does not exist");
    return reader->types.data[index];
}

const LlvmType *reader_make_type(LlvmReader *reader, LlvmType type)
{
    type.id = reader->module->type_count++;
    type.depth = type.element ? type.element->depth + 1 : 0;
    for (uint32_t i = 0; type.members && i < type.count; i++)
        type.depth = MAX(type.depth, type.members[i]->depth + 1);
    if (type.depth > MAX_TYPE_DEPTH)
        fail(reader->context, SPK_LIMIT_EXCEEDED, "types nest more than %d deep", MAX_TYPE_DEPTH);
    if (!type.name)
        type.name = "";
    return arena_copy(reader->arena, &type, sizeof type);
}

const LlvmType *reader_pointer_type(LlvmReader *reader, const LlvmType *pointee, uint32_t space)
{
    return reader_make_type(
        reader, (LlvmType){.kind = LLVM_POINTER, .element = pointee, .address_space = space});
}

static LlvmType read_members(LlvmReader *reader, LlvmType type)
{
    type.count = reader_fields_left(reader);
    type.members = arena_array(reader->arena, const LlvmType *, type.count);
    for (uint32_t i = 0; i < type.count; i++)
        type.members[i] = reader_type(reader);
    return type;
}

static LlvmType read_sequence_type(LlvmReader *reader, LlvmTypeKind kind)
{
    uint64_t count = reader_field(reader);
    const LlvmType *element = reader_type(reader);
    if (count > UINT32_MAX || (kind == LLVM_VECTOR && (!count || !llvm_is_number(element))))
        dxil_malformed(reader->context, "an array or vector has a bad type");
    return (LlvmType){.kind = kind, .count = (uint32_t)count, .element = element};
}

static LlvmType read_type(LlvmReader *reader, const char *name)
{
    switch (reader->stream.code) {
    case TYPE_VOID: return (LlvmType){.kind = LLVM_VOID};
    case TYPE_METADATA: return (LlvmType){.kind = LLVM_METADATA};
    case TYPE_HALF: return (LlvmType){.kind = LLVM_FLOAT, .width = 16};
    case TYPE_FLOAT: return (LlvmType){.kind = LLVM_FLOAT, .width = 32};
    case TYPE_DOUBLE: return (LlvmType){.kind = LLVM_FLOAT, .width = 64};
    case TYPE_INTEGER: {
        uint64_t width = reader_field(reader);
        if (width == 0 || width > 64)
            return (LlvmType){.kind = LLVM_OTHER_TYPE};
        return (LlvmType){.kind = LLVM_INTEGER, .width = (uint32_t)width};
    }
    case TYPE_POINTER: {
        LlvmType type = {.kind = LLVM_POINTER, .element = reader_type(reader)};
        type.address_space = reader_fields_left(reader) ? (uint32_t)reader_field(reader) : 0;
        return type;
    }
    case TYPE_ARRAY: return read_sequence_type(reader, LLVM_ARRAY);
    case TYPE_VECTOR: return read_sequence_type(reader, LLVM_VECTOR);
    case TYPE_UNNAMED_STRUCT:
    case TYPE_NAMED_STRUCT:
        reader_field(reader); /* whether it is packed */
        return read_members(reader, (LlvmType){.kind = LLVM_STRUCT, .name = name});
    case TYPE_FUNCTION:
        reader_field(reader); /* whether it is variadic */
        return read_members(reader,
                            (LlvmType){.kind = LLVM_SIGNATURE, .element = reader_type(reader)});
    default: return (LlvmType){.kind = LLVM_OTHER_TYPE};
    }
}

void reader_types(LlvmReader *reader)
{
    BitstreamBlock block = bitstream_enter(&reader->stream);
    const char *name = NULL;
    while (reader_next_record(reader, &block)) {
        if (reader->stream.code == TYPE_STRUCT_NAME) {
            name = reader_string(reader);
        } else if (reader->stream.code != TYPE_COUNT) {
            const LlvmType *type = reader_make_type(reader, read_type(reader, name));
            vec_push(reader->arena, &reader->types, type);
            name = NULL;
        }
    }
}

static void check_constant(const LlvmReader *reader, bool fits_type)
{
    if (!fits_type)
        dxil_malformed(reader->context, "a constant does not fit its type");
}

static LlvmValue *make_number(LlvmReader *reader, const LlvmType *type, uint64_t bits)
{
    check_constant(reader, llvm_is_number(type));
    LlvmValue *value = reader_make_value(reader, LLVM_NUMBER, type, 0);
    value->bits = bits & low_bits(type->width);
    return value;
}

static LlvmValue *read_data(LlvmReader *reader, const LlvmType *type)
{
    if (reader->stream.code == CONSTANT_C_STRING)
        vec_push(reader->arena, &reader->stream.fields, 0);
    LlvmValue *value = reader_make_value(reader, LLVM_DATA, type, 0);
    reader_literals(reader, value);
    check_constant(reader, (type->kind == LLVM_ARRAY || type->kind == LLVM_VECTOR) &&
                               llvm_is_number(type->element) &&
                               value->literal_count == type->count);
    return value;
}

static LlvmValue *read_operands(LlvmReader *reader, LlvmKind kind, const LlvmType *type,
                                uint32_t count, bool each_has_type)
{
    LlvmValue *value = reader_make_value(reader, kind, type, count);
    value->flags = LLVM_IS_CONSTANT;
    for (uint32_t i = 0; i < count; i++) {
        if (each_has_type)
            reader_type(reader);
        reader_use(reader, &value->operands[i], reader_field(reader));
    }
    return value;
}

/* The condition comes first here, and last in an instruction. */
static LlvmValue *read_select(LlvmReader *reader, const LlvmType *type)
{
    LlvmValue *value = reader_make_value(reader, LLVM_SELECT, type, 3);
    value->flags = LLVM_IS_CONSTANT;
    for (uint32_t i = 0; i < 3; i++)
        reader_use(reader, &value->operands[(i + 2) % 3], reader_field(reader));
    return value;
}

static LlvmValue *read_constant(LlvmReader *reader, const LlvmType *type)
{
    uint32_t code = reader->stream.code, count = reader_fields_left(reader);
    switch (code) {
    case CONSTANT_UNDEF: return reader_make_value(reader, LLVM_UNDEF, type, 0);
    case CONSTANT_NULL:
        return llvm_is_number(type) ? make_number(reader, type, 0)
                                    : reader_make_value(reader, LLVM_ZERO, type, 0);
    case CONSTANT_INTEGER: return make_number(reader, type, reader_signed_field(reader));
    case CONSTANT_FLOAT: return make_number(reader, type, reader_field(reader));
    case CONSTANT_STRING:
    case CONSTANT_C_STRING:
    case CONSTANT_DATA: return read_data(reader, type);
    case CONSTANT_AGGREGATE:
        check_constant(reader, llvm_is_composite(type) && count == type->count);
        return read_operands(reader, LLVM_AGGREGATE, type, count, false);
    case CONSTANT_BINARY:
    case CONSTANT_CAST: {
        uint64_t operation = reader_field(reader);
        LlvmValue *value = code == CONSTANT_CAST
                               ? read_operands(reader, LLVM_CAST, type, 1, true)
                               : read_operands(reader, LLVM_BINARY, type, 2, false);
        value->bits = operation;
        return value;
    }
    case CONSTANT_COMPARE: {
        reader_type(reader);
        LlvmValue *value = read_operands(reader, LLVM_COMPARE, type, 2, false);
        value->bits = reader_field(reader);
        return value;
    }
    case CONSTANT_SELECT: return read_select(reader, type);
    case CONSTANT_EXTRACT_ELEMENT:
        return read_operands(reader, LLVM_EXTRACT_ELEMENT, type, 2, true);
    case CONSTANT_GEP:
    case CONSTANT_INBOUNDS_GEP:
        check_constant(reader, type->kind == LLVM_POINTER && count >= 2);
        if (count % 2)
            reader_type(reader);
        return read_operands(reader, LLVM_GEP, type, count / 2, true);
    default:
        fail(reader->context, SPK_UNSUPPORTED, "LLVM constants of code %u are not supported", code);
    }
}

void reader_constants(LlvmReader *reader)
{
    BitstreamBlock block = bitstream_enter(&reader->stream);
    const LlvmType *type = reader_make_type(reader, (LlvmType){.kind = LLVM_INTEGER, .width = 32});
    while (reader_next_record(reader, &block)) {
        if (reader->stream.code == CONSTANT_SET_TYPE) {
            type = reader_type(reader);
        } else {
            LlvmValue *value = read_constant(reader, type);
            vec_push(reader->arena, &reader->values, value);
        }
    }
    reader_resolve(reader, &reader->forward_uses);
}
