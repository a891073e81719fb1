#include "jobs/dxil/llvm/bitstream.h"

enum {
    END_BLOCK,
    ENTER_BLOCK,
    DEFINE_ABBREVIATION,
    UNABBREVIATED_RECORD,
    FIRST_ABBREVIATION
};

enum {
    BLOCK_INFO = 0,
    BLOCK_INFO_SET_ID = 1,
    MAX_FIELD_WIDTH = 32,
    /* Literals take no bits, so without a bound a small file could expand quadratically. */
    MAX_ABBREVIATION_FIELDS = 64
};

typedef enum Encoding {
    ENCODING_LITERAL,
    ENCODING_FIXED,
    ENCODING_VARIABLE,
    ENCODING_ARRAY,
    ENCODING_CHAR6,
    ENCODING_BLOB
} Encoding;

typedef struct FieldFormat {
    Encoding encoding;
    uint64_t value; /* the literal, or the width */
} FieldFormat;

struct Abbreviation {
    uint32_t count;
    FieldFormat *fields;
};

static NORETURN void fail_truncated(const Bitstream *stream)
{
    dxil_malformed(stream->context, "the bitcode is truncated");
}

static inline uint32_t read_fixed(Bitstream *stream, uint32_t width)
{
    uint64_t position = stream->position;
    if (position + width > stream->size)
        fail_truncated(stream);
    const uint8_t *b = stream->data + position / 8;
    uint64_t bits = b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
                    (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
                    (uint64_t)b[7] << 56;
    stream->position = position + width;
    return (uint32_t)(bits >> position % 8 & ((UINT64_C(1) << width) - 1));
}

/* Chunks of `width` bits, whose top bit says that another follows. */
static inline uint64_t read_variable(Bitstream *stream, uint32_t width)
{
    uint32_t more = 1u << (width - 1);
    uint64_t value = 0;
    for (uint32_t shift = 0; shift < 64; shift += width - 1) {
        uint32_t chunk = read_fixed(stream, width);
        value |= (uint64_t)(chunk & (more - 1)) << shift;
        if (!(chunk & more))
            return value;
    }
    dxil_malformed(stream->context, "a number in the bitcode has more than 64 bits");
}

static void align_to_word(Bitstream *stream)
{
    read_fixed(stream, (uint32_t)((32 - stream->position % 32) % 32));
}

/* Reads the length of a list whose items take a bit or more each, and makes room for them. */
static uint32_t read_length(Bitstream *stream)
{
    uint64_t length = read_variable(stream, 6);
    if (length > stream->size - stream->position || length > INT32_MAX)
        fail_truncated(stream);
    vec_reserve(stream->arena, &stream->fields, length + MAX_ABBREVIATION_FIELDS);
    return (uint32_t)length;
}

static inline uint64_t read_scalar(Bitstream *stream, FieldFormat format)
{
    static const char char6[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    switch (format.encoding) {
    case ENCODING_FIXED: return read_fixed(stream, (uint32_t)format.value);
    case ENCODING_VARIABLE: return read_variable(stream, (uint32_t)format.value);
    case ENCODING_CHAR6: return (uint64_t)char6[read_fixed(stream, 6)];
    default: return format.value;
    }
}

static void read_list(Bitstream *stream, uint32_t length, FieldFormat format)
{
    uint64_t *fields = stream->fields.data + stream->fields.count;
    for (uint32_t i = 0; i < length; i++)
        fields[i] = read_scalar(stream, format);
    stream->fields.count += length;
}

static FieldFormat read_field_format(Bitstream *stream)
{
    if (read_fixed(stream, 1))
        return (FieldFormat){ENCODING_LITERAL, read_variable(stream, 8)};
    uint32_t encoding = read_fixed(stream, 3);
    if (encoding < ENCODING_FIXED || encoding > ENCODING_BLOB)
        dxil_malformed(stream->context, "an abbreviation has the unknown encoding %u", encoding);
    if (encoding > ENCODING_VARIABLE)
        return (FieldFormat){(Encoding)encoding, 0};
    uint64_t width = read_variable(stream, 5);
    if (width > MAX_FIELD_WIDTH || (width == 1 && encoding == ENCODING_VARIABLE))
        dxil_malformed(stream->context, "an abbreviation has a field of a bad width");
    return (FieldFormat){width ? (Encoding)encoding : ENCODING_LITERAL, width};
}

static bool is_list(FieldFormat format)
{
    return format.encoding == ENCODING_ARRAY || format.encoding == ENCODING_BLOB;
}

static const Abbreviation *read_abbreviation(Bitstream *stream)
{
    uint64_t count = read_variable(stream, 5);
    if (count == 0 || count > MAX_ABBREVIATION_FIELDS)
        dxil_malformed(stream->context, "an abbreviation has a bad number of fields");
    FieldFormat *fields = arena_array(stream->arena, FieldFormat, (size_t)count);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = read_field_format(stream);
    for (uint32_t i = 0; i < count; i++) {
        bool is_array = fields[i].encoding == ENCODING_ARRAY;
        if (is_list(fields[i]) &&
            (i == 0 || i + 1 + is_array != count ||
             (is_array && (is_list(fields[i + 1]) || fields[i + 1].encoding == ENCODING_LITERAL))))
            dxil_malformed(stream->context, "an abbreviation has a misplaced array");
    }
    Abbreviation *abbreviation = arena_array(stream->arena, Abbreviation, 1);
    *abbreviation = (Abbreviation){(uint32_t)count, fields};
    return abbreviation;
}

static void read_abbreviated_record(Bitstream *stream, const Abbreviation *abbreviation)
{
    stream->code = (uint32_t)read_scalar(stream, abbreviation->fields[0]);
    for (uint32_t i = 1; i < abbreviation->count; i++) {
        FieldFormat format = abbreviation->fields[i];
        if (format.encoding == ENCODING_ARRAY) {
            read_list(stream, read_length(stream), abbreviation->fields[++i]);
        } else if (format.encoding == ENCODING_BLOB) {
            uint32_t length = read_length(stream);
            align_to_word(stream);
            read_list(stream, length, (FieldFormat){ENCODING_FIXED, 8});
            align_to_word(stream);
        } else {
            stream->fields.data[stream->fields.count++] = read_scalar(stream, format);
        }
    }
}

static void read_record(Bitstream *stream, const BitstreamBlock *block, uint32_t id)
{
    stream->fields.count = 0;
    if (id == UNABBREVIATED_RECORD) {
        stream->code = (uint32_t)read_variable(stream, 6);
        read_list(stream, read_length(stream), (FieldFormat){ENCODING_VARIABLE, 6});
        return;
    }
    uint32_t index = id - FIRST_ABBREVIATION;
    if (index < block->predefined.count)
        read_abbreviated_record(stream, block->predefined.data[index]);
    else if (index - block->predefined.count < block->own.count)
        read_abbreviated_record(stream, block->own.data[index - block->predefined.count]);
    else
        dxil_malformed(stream->context, "a record uses the undefined abbreviation %u", id);
}

static void read_block_header(Bitstream *stream)
{
    stream->code = (uint32_t)read_variable(stream, 8);
    uint64_t width = read_variable(stream, 4);
    if (width < 2 || width > MAX_FIELD_WIDTH)
        dxil_malformed(stream->context, "a block's codes have a bad width");
    stream->block_code_width = (uint32_t)width;
    align_to_word(stream);
    uint64_t words = read_fixed(stream, 32);
    stream->block_end = stream->position + words * 32;
    if (stream->block_end > stream->size)
        fail_truncated(stream);
}

/* The block that defines abbreviations for all blocks of a kind. */
static void read_block_info(Bitstream *stream)
{
    BitstreamBlock block = bitstream_enter(stream);
    uint64_t subject = BITSTREAM_BLOCK_KINDS;
    for (uint32_t id; (id = read_fixed(stream, block.code_width)) != END_BLOCK;) {
        if (id == ENTER_BLOCK) {
            read_block_header(stream);
            bitstream_skip(stream);
        } else if (id == DEFINE_ABBREVIATION) {
            const Abbreviation *abbreviation = read_abbreviation(stream);
            if (subject < BITSTREAM_BLOCK_KINDS)
                vec_push(stream->arena, &stream->predefined[subject], abbreviation);
        } else {
            read_record(stream, &block, id);
            if (stream->code == BLOCK_INFO_SET_ID && stream->fields.count)
                subject = stream->fields.data[0];
        }
    }
    align_to_word(stream);
}

BitstreamBlock bitstream_open(Bitstream *stream, Context *context, Arena *arena, Bytes bitcode)
{
    uint8_t *padded = arena_alloc(arena, bitcode.size + sizeof(uint64_t));
    memcpy(padded, bitcode.data, bitcode.size);
    memset(padded + bitcode.size, 0, sizeof(uint64_t));
    *stream = (Bitstream){
        .context = context, .arena = arena, .data = padded, .size = (uint64_t)bitcode.size * 8};
    vec_reserve(arena, &stream->fields, MAX_ABBREVIATION_FIELDS);
    read_fixed(stream, 32);
    return (BitstreamBlock){.code_width = 2};
}

BitstreamEntry bitstream_next(Bitstream *stream, BitstreamBlock *block)
{
    for (;;) {
        uint32_t id = read_fixed(stream, block->code_width);
        if (id == END_BLOCK) {
            align_to_word(stream);
            return BITSTREAM_END;
        }
        if (id == ENTER_BLOCK) {
            read_block_header(stream);
            if (stream->code != BLOCK_INFO)
                return BITSTREAM_BLOCK;
            read_block_info(stream);
        } else if (id == DEFINE_ABBREVIATION) {
            const Abbreviation *abbreviation = read_abbreviation(stream);
            vec_push(stream->arena, &block->own, abbreviation);
        } else {
            read_record(stream, block, id);
            return BITSTREAM_RECORD;
        }
    }
}

BitstreamBlock bitstream_enter(Bitstream *stream)
{
    assert(stream->code < BITSTREAM_BLOCK_KINDS);
    return (BitstreamBlock){.code_width = stream->block_code_width,
                            .predefined = stream->predefined[stream->code]};
}

void bitstream_skip(Bitstream *stream)
{
    stream->position = stream->block_end;
}

bool bitstream_next_record(Bitstream *stream, BitstreamBlock *block)
{
    BitstreamEntry entry;
    while ((entry = bitstream_next(stream, block)) == BITSTREAM_BLOCK)
        bitstream_skip(stream);
    return entry == BITSTREAM_RECORD;
}
