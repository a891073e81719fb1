/* What the readers of a module's blocks share. */
#ifndef SPVKIT_JOBS_DXIL_LLVM_READER_H
#define SPVKIT_JOBS_DXIL_LLVM_READER_H

#include "base/map.h"
#include "jobs/dxil/llvm/bitstream.h"
#include "jobs/dxil/llvm/llvm.h"

enum {
    BLOCK_MODULE = 8,
    BLOCK_ATTRIBUTE_LISTS = 9,
    BLOCK_ATTRIBUTE_GROUPS = 10,
    BLOCK_CONSTANTS = 11,
    BLOCK_FUNCTION = 12,
    BLOCK_SYMBOLS = 14,
    BLOCK_METADATA = 15,
    BLOCK_ATTACHMENTS = 16,
    BLOCK_TYPES = 17
};

/* An operand that names a value which is still to come. */
typedef struct ForwardUse {
    LlvmValue **operand;
    uint64_t number;
} ForwardUse;

typedef VEC(ForwardUse) ForwardUseVec;

typedef struct AttributeGroup {
    uint64_t id;
    LlvmAttributes attributes;
} AttributeGroup;

/* The numbers that this module gives to kinds of attachment, plus one. */
typedef struct AttachmentKinds {
    uint64_t precise, non_uniform, hints, loop;
} AttachmentKinds;

typedef struct LlvmReader {
    Context *context;
    Arena *arena;
    Bitstream stream;
    uint32_t field; /* the next one of the current record */
    LlvmModule *module;

    VEC(const LlvmType *) types;
    const LlvmType *void_type, *bool_type;
    VEC(LlvmValue *) values;       /* by number: the module's, then the current function's */
    VEC(LlvmValue *) instructions; /* of the current function */
    ForwardUseVec forward_uses, initializers;
    VEC(AttributeGroup) attribute_groups; /* only those that say something of interest */
    VEC(LlvmAttributes) attribute_lists;
    AttachmentKinds kinds;
} LlvmReader;

static inline uint32_t reader_fields_left(const LlvmReader *reader)
{
    return reader->stream.fields.count - reader->field;
}

static inline uint64_t reader_field(LlvmReader *reader)
{
    if (!reader_fields_left(reader))
        dxil_malformed(reader->context, "a record of code %u is too short", reader->stream.code);
    return reader->stream.fields.data[reader->field++];
}

/* The sign is in the lowest bit. */
static inline uint64_t reader_signed_field(LlvmReader *reader)
{
    uint64_t field = reader_field(reader);
    return field == 1 ? UINT64_C(1) << 63 : field & 1 ? 0 - (field >> 1) : field >> 1;
}

bool reader_next_record(LlvmReader *reader, BitstreamBlock *block);

/* The rest of the record, as text. */
const char *reader_string(LlvmReader *reader);

/* Takes the rest of the record as the literals of `value`. */
void reader_literals(LlvmReader *reader, LlvmValue *value);

const LlvmType *reader_type(LlvmReader *reader);
const LlvmType *reader_make_type(LlvmReader *reader, LlvmType type);
const LlvmType *reader_pointer_type(LlvmReader *reader, const LlvmType *pointee, uint32_t space);
LlvmValue *reader_make_value(LlvmReader *reader, LlvmKind kind, const LlvmType *type,
                             uint32_t operand_count);

/* Points `operand` at the value of that number, now or when it is resolved. */
void reader_use(LlvmReader *reader, LlvmValue **operand, uint64_t number);
void reader_resolve(LlvmReader *reader, ForwardUseVec *uses);

/* Each reads the block that the stream has just found. */
void reader_types(LlvmReader *reader);
void reader_constants(LlvmReader *reader);
void reader_symbols(LlvmReader *reader);
void reader_metadata(LlvmReader *reader);
void reader_attachments(LlvmReader *reader);
void reader_function(LlvmReader *reader, LlvmFunction *function);

#endif
