/* Reads the module block: globals, function declarations, attributes and names. */
#include "jobs/dxil/llvm/reader.h"

enum {
    MODULE_VERSION = 1,
    MODULE_GLOBAL = 7,
    MODULE_FUNCTION = 8,
    MODULE_OLD_ALIAS = 9,
    MODULE_ALIAS = 14,
    SYMBOL_VALUE = 1
};

enum {
    ATTRIBUTE_FLAG = 0,
    ATTRIBUTE_NUMBER = 1,
    ATTRIBUTE_KEY_AND_VALUE = 4,
    ATTRIBUTE_NO_INLINE = 14,
    MAX_ATTRIBUTE_GROUPS = 1024
};

enum {
    LINKAGE_INTERNAL = 3,
    LINKAGE_PRIVATE = 9
};

bool reader_next_record(LlvmReader *reader, BitstreamBlock *block)
{
    reader->field = 0;
    return bitstream_next_record(&reader->stream, block);
}

static const char *take_string(LlvmReader *reader, uint32_t length)
{
    char *text = arena_alloc(reader->arena, (size_t)length + 1);
    const uint64_t *fields = reader->stream.fields.data + reader->field;
    for (uint32_t i = 0; i < length; i++)
        text[i] = (char)fields[i];
    text[length] = '\0';
    reader->field += length;
    return text;
}

const char *reader_string(LlvmReader *reader)
{
    return take_string(reader, reader_fields_left(reader));
}

static const char *take_terminated_string(LlvmReader *reader)
{
    uint32_t start = reader->field, length = 0;
    while (reader_field(reader))
        length++;
    reader->field = start;
    return take_string(reader, length + 1);
}

void reader_literals(LlvmReader *reader, LlvmValue *value)
{
    value->literal_count = reader_fields_left(reader);
    value->literals = arena_copy(reader->arena, reader->stream.fields.data + reader->field,
                                 value->literal_count * sizeof *value->literals);
    reader->field += value->literal_count;
}

LlvmValue *reader_make_value(LlvmReader *reader, LlvmKind kind, const LlvmType *type,
                             uint32_t operand_count)
{
    LlvmValue *value = arena_array(reader->arena, LlvmValue, 1);
    *value = (LlvmValue){.kind = kind,
                         .id = reader->module->value_count++,
                         .type = type,
                         .operand_count = operand_count};
    if (operand_count)
        value->operands = arena_array(reader->arena, LlvmValue *, operand_count);
    return value;
}

void reader_use(LlvmReader *reader, LlvmValue **operand, uint64_t number)
{
    if (number < reader->values.count)
        *operand = reader->values.data[number];
    else
        vec_push(reader->arena, &reader->forward_uses, (ForwardUse){operand, number});
}

void reader_resolve(LlvmReader *reader, ForwardUseVec *uses)
{
    vec_foreach(ForwardUse, use, uses) {
        if (use->number >= reader->values.count)
            dxil_malformed(reader->context, "an operand names a value that does not exist");
        *use->operand = reader->values.data[use->number];
    }
    uses->count = 0;
}

void reader_symbols(LlvmReader *reader)
{
    BitstreamBlock block = bitstream_enter(&reader->stream);
    while (reader_next_record(reader, &block)) {
        if (reader->stream.code != SYMBOL_VALUE)
            continue;
        uint64_t number = reader_field(reader);
        if (number >= reader->values.count)
            dxil_malformed(reader->context, "a name belongs to no value");
        reader->values.data[number]->name = reader_string(reader);
    }
}

/* Returns whether the attribute is of interest. */
static bool read_attribute(LlvmReader *reader, LlvmAttributes *attributes)
{
    uint64_t form = reader_field(reader);
    if (form == ATTRIBUTE_FLAG || form == ATTRIBUTE_NUMBER) {
        bool no_inline = reader_field(reader) == ATTRIBUTE_NO_INLINE;
        if (form == ATTRIBUTE_NUMBER)
            reader_field(reader);
        attributes->no_inline |= no_inline;
        return no_inline;
    }
    const char *key = take_terminated_string(reader);
    const char *value = form == ATTRIBUTE_KEY_AND_VALUE ? take_terminated_string(reader) : "";
    if (strcmp(key, "waveops-include-helper-lanes") == 0) {
        attributes->waves_include_helpers = true;
        return true;
    }
    if (strcmp(key, "fp32-denorm-mode") != 0)
        return false;
    attributes->preserves_denormals = strcmp(value, "preserve") == 0;
    attributes->flushes_denormals = strcmp(value, "ftz") == 0;
    return true;
}

static void read_attribute_groups(LlvmReader *reader)
{
    BitstreamBlock block = bitstream_enter(&reader->stream);
    while (reader_next_record(reader, &block)) {
        AttributeGroup group = {.id = reader_field(reader)};
        bool is_of_function = reader_field(reader) == UINT32_MAX, matters = false;
        while (is_of_function && reader_fields_left(reader))
            matters |= read_attribute(reader, &group.attributes);
        if (matters)
            vec_push(reader->arena, &reader->attribute_groups, group);
        if (reader->attribute_groups.count > MAX_ATTRIBUTE_GROUPS)
            fail(reader->context, SPK_LIMIT_EXCEEDED, "more than %d sets of function attributes",
                 MAX_ATTRIBUTE_GROUPS);
    }
}

static void read_attribute_lists(LlvmReader *reader)
{
    BitstreamBlock block = bitstream_enter(&reader->stream);
    while (reader_next_record(reader, &block)) {
        LlvmAttributes attributes = {0};
        while (reader_fields_left(reader)) {
            uint64_t id = reader_field(reader);
            vec_foreach(AttributeGroup, group, &reader->attribute_groups)
                if (group->id == id)
                    attributes = group->attributes;
        }
        vec_push(reader->arena, &reader->attribute_lists, attributes);
    }
}

static uint32_t read_linkage(LlvmReader *reader)
{
    uint64_t linkage = reader_field(reader);
    return linkage == LINKAGE_INTERNAL || linkage == LINKAGE_PRIVATE ? 0 : LLVM_IS_EXTERNAL;
}

static void read_global(LlvmReader *reader)
{
    const LlvmType *type = reader_type(reader);
    uint64_t form = reader_field(reader), initializer = reader_field(reader);
    bool is_type_of_contents = form & 2;
    if (is_type_of_contents)
        type = reader_pointer_type(reader, type, (uint32_t)(form >> 2));
    else if (type->kind != LLVM_POINTER)
        dxil_malformed(reader->context, "a global variable is not a pointer");
    LlvmValue *global = reader_make_value(reader, LLVM_GLOBAL, type, initializer != 0);
    global->flags = read_linkage(reader);
    if (initializer)
        vec_push(reader->arena, &reader->initializers,
                 (ForwardUse){global->operands, initializer - 1});
    vec_push(reader->arena, &reader->values, global);
    vec_push(reader->arena, &reader->module->globals, global);
}

static void read_declaration(LlvmReader *reader)
{
    const LlvmType *signature = reader_type(reader);
    if (signature->kind == LLVM_POINTER)
        signature = signature->element;
    if (signature->kind != LLVM_SIGNATURE)
        dxil_malformed(reader->context, "a function does not have a function's type");
    LlvmFunction *function = arena_zeroed(reader->arena, LlvmFunction, 1);
    function->signature = signature;
    function->index = reader->module->functions.count;
    function->value =
        reader_make_value(reader, LLVM_FUNCTION, reader_pointer_type(reader, signature, 0), 0);
    function->value->function = function;
    reader_field(reader); /* the calling convention */
    function->is_defined = !reader_field(reader);
    function->value->flags = read_linkage(reader);
    uint64_t list = reader_field(reader);
    if (list && list <= reader->attribute_lists.count)
        function->attributes = reader->attribute_lists.data[list - 1];
    vec_push(reader->arena, &reader->values, function->value);
    vec_push(reader->arena, &reader->module->functions, function);
}

static void read_module_record(LlvmReader *reader)
{
    reader->field = 0;
    switch (reader->stream.code) {
    case MODULE_VERSION:
        if (reader_field(reader) != 1)
            fail(reader->context, SPK_UNSUPPORTED,
                 "this bitcode is not DXIL: it is not in the format of LLVM 3.7");
        break;
    case MODULE_GLOBAL: read_global(reader); break;
    case MODULE_FUNCTION: read_declaration(reader); break;
    case MODULE_OLD_ALIAS:
    case MODULE_ALIAS: dxil_malformed(reader->context, "the module has an alias");
    default: break; /* the triple, the data layout, section names */
    }
}

/* Bodies come in the order of their declarations. NULL when there are no more. */
static LlvmFunction *next_definition(const LlvmModule *module, uint32_t *cursor)
{
    while (*cursor < module->functions.count) {
        LlvmFunction *function = module->functions.data[(*cursor)++];
        if (function->is_defined)
            return function;
    }
    return NULL;
}

static void read_module_block(LlvmReader *reader, bool skip_bodies)
{
    BitstreamBlock block = bitstream_enter(&reader->stream);
    uint32_t cursor = 0;
    for (BitstreamEntry entry; (entry = bitstream_next(&reader->stream, &block));) {
        if (entry == BITSTREAM_RECORD) {
            read_module_record(reader);
            continue;
        }
        switch (reader->stream.code) {
        case BLOCK_ATTRIBUTE_GROUPS: read_attribute_groups(reader); break;
        case BLOCK_ATTRIBUTE_LISTS: read_attribute_lists(reader); break;
        case BLOCK_TYPES: reader_types(reader); break;
        case BLOCK_CONSTANTS: reader_constants(reader); break;
        case BLOCK_METADATA: reader_metadata(reader); break;
        case BLOCK_SYMBOLS: reader_symbols(reader); break;
        case BLOCK_FUNCTION: {
            LlvmFunction *function = next_definition(reader->module, &cursor);
            if (!function)
                dxil_malformed(reader->context, "a function body has no declaration");
            if (skip_bodies)
                bitstream_skip(&reader->stream);
            else
                reader_function(reader, function);
            break;
        }
        default: bitstream_skip(&reader->stream);
        }
    }
    if (next_definition(reader->module, &cursor))
        dxil_malformed(reader->context, "a function's body is missing");
    reader_resolve(reader, &reader->initializers);
}

const LlvmModule *llvm_read_module(Context *context, Arena *arena, Bytes bitcode, bool skip_bodies)
{
    LlvmReader reader = {
        .context = context, .arena = arena, .module = arena_zeroed(arena, LlvmModule, 1)};
    reader.void_type = reader_make_type(&reader, (LlvmType){.kind = LLVM_VOID});
    reader.bool_type = reader_make_type(&reader, (LlvmType){.kind = LLVM_INTEGER, .width = 1});
    BitstreamBlock top = bitstream_open(&reader.stream, context, arena, bitcode);
    for (;;) {
        if (bitstream_next(&reader.stream, &top) != BITSTREAM_BLOCK)
            dxil_malformed(context, "the bitcode holds no module");
        if (reader.stream.code == BLOCK_MODULE)
            break;
        bitstream_skip(&reader.stream);
    }
    read_module_block(&reader, skip_bodies);
    return reader.module;
}
