/* Reads metadata, and what is attached to instructions. Of debug information only the file of each
 * scope is kept. */
#include "jobs/dxil/llvm/reader.h"

enum {
    METADATA_STRING = 1,
    METADATA_VALUE = 2,
    METADATA_NODE = 3,
    METADATA_NAME = 4,
    METADATA_DISTINCT_NODE = 5,
    METADATA_KIND = 6,
    METADATA_NAMED_NODE = 10,
    METADATA_FILE = 16,
    METADATA_SUBPROGRAM = 21,
    METADATA_LEXICAL_BLOCK = 22,
    METADATA_LEXICAL_BLOCK_FILE = 23
};

enum {
    HINT_BRANCH = 1,
    HINT_FLATTEN = 2
};

static const LlvmMetadata empty_node = {0};

const LlvmMetadata *llvm_metadata(const LlvmModule *module, uint32_t reference)
{
    return reference && reference <= module->metadata.count ? &module->metadata.data[reference - 1]
                                                            : &empty_node;
}

const LlvmMetadata *llvm_operand(const LlvmModule *module, const LlvmMetadata *node, uint32_t index)
{
    return llvm_metadata(module, index < node->count ? node->operands[index] : 0);
}

const LlvmMetadata *llvm_named_metadata(const LlvmModule *module, const char *name)
{
    vec_foreach(LlvmMetadata, node, &module->named_metadata)
        if (strcmp(node->string, name) == 0)
            return node;
    return &empty_node;
}

static LlvmMetadata read_node(LlvmReader *reader, uint32_t bias)
{
    uint32_t count = reader_fields_left(reader);
    uint32_t *operands = arena_array(reader->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = (uint32_t)reader_field(reader) + bias;
    return (LlvmMetadata){.operands = operands, .count = count};
}

static LlvmMetadata read_scope(LlvmReader *reader, uint32_t file_field)
{
    for (uint32_t i = 0; i < file_field; i++)
        reader_field(reader);
    return (LlvmMetadata){.file = (uint32_t)reader_field(reader)};
}

static LlvmMetadata read_numbered(LlvmReader *reader)
{
    switch (reader->stream.code) {
    case METADATA_STRING: return (LlvmMetadata){.string = reader_string(reader)};
    case METADATA_VALUE: {
        reader_type(reader);
        uint64_t number = reader_field(reader);
        if (number >= reader->values.count)
            dxil_malformed(reader->context, "metadata names a value that does not exist");
        return (LlvmMetadata){.value = reader->values.data[number]};
    }
    case METADATA_NODE:
    case METADATA_DISTINCT_NODE: return read_node(reader, 0);
    case METADATA_FILE: return read_scope(reader, 1);
    case METADATA_LEXICAL_BLOCK:
    case METADATA_LEXICAL_BLOCK_FILE: return read_scope(reader, 2);
    case METADATA_SUBPROGRAM: return read_scope(reader, 4);
    default: return empty_node;
    }
}

static void read_kind(LlvmReader *reader)
{
    uint64_t kind = reader_field(reader) + 1;
    const char *name = reader_string(reader);
    if (strcmp(name, "dx.precise") == 0)
        reader->kinds.precise = kind;
    else if (strcmp(name, "dx.nonuniform") == 0)
        reader->kinds.non_uniform = kind;
    else if (strcmp(name, "dx.controlflow.hints") == 0)
        reader->kinds.hints = kind;
    else if (strcmp(name, "llvm.loop") == 0)
        reader->kinds.loop = kind;
}

void reader_metadata(LlvmReader *reader)
{
    BitstreamBlock block = bitstream_enter(&reader->stream);
    const char *name = "";
    while (reader_next_record(reader, &block)) {
        if (reader->stream.code == METADATA_NAME) {
            name = reader_string(reader);
        } else if (reader->stream.code == METADATA_KIND) {
            read_kind(reader);
        } else if (reader->stream.code == METADATA_NAMED_NODE) {
            LlvmMetadata node = read_node(reader, 1);
            node.string = name;
            vec_push(reader->arena, &reader->module->named_metadata, node);
        } else {
            LlvmMetadata node = read_numbered(reader);
            vec_push(reader->arena, &reader->module->metadata, node);
        }
    }
}

/* Both kinds of hint start with a reference to themselves, and have few operands. */
static uint32_t flags_of_hints(const LlvmModule *module, const LlvmMetadata *hints)
{
    uint32_t flags = 0;
    for (uint32_t i = 1; i < MIN(hints->count, 8); i++) {
        const LlvmMetadata *hint = llvm_operand(module, hints, i);
        const char *name = llvm_operand(module, hint, 0)->string;
        if (name && strcmp(name, "llvm.loop.unroll.disable") == 0)
            flags |= LLVM_HINT_LOOP;
        else if (hint->value && hint->value->bits == HINT_BRANCH)
            flags |= LLVM_HINT_BRANCH;
        else if (hint->value && hint->value->bits == HINT_FLATTEN)
            flags |= LLVM_HINT_FLATTEN;
    }
    return flags;
}

void reader_attachments(LlvmReader *reader)
{
    BitstreamBlock block = bitstream_enter(&reader->stream);
    while (reader_next_record(reader, &block)) {
        if (reader_fields_left(reader) % 2 == 0)
            continue; /* attached to the function itself */
        uint64_t index = reader_field(reader);
        if (index >= reader->instructions.count)
            dxil_malformed(reader->context, "metadata is attached to no instruction");
        LlvmValue *instruction = reader->instructions.data[index];
        while (reader_fields_left(reader)) {
            uint64_t kind = reader_field(reader) + 1;
            const LlvmMetadata *node =
                llvm_metadata(reader->module, (uint32_t)reader_field(reader) + 1);
            if (kind == reader->kinds.precise)
                instruction->flags |= LLVM_IS_PRECISE;
            else if (kind == reader->kinds.non_uniform)
                instruction->flags |= LLVM_IS_NON_UNIFORM;
            else if (kind == reader->kinds.hints || kind == reader->kinds.loop)
                instruction->flags |= flags_of_hints(reader->module, node);
        }
    }
}
