#include "jobs/dxil/container.h"

enum {
    CONTAINER_SIZE_AT = 24,
    CONTAINER_PART_COUNT_AT = 28,
    CONTAINER_HEADER_SIZE = 32,
    PART_HEADER_SIZE = 8,
    PROGRAM_MAGIC_AT = 8, /* the bitcode's offset counts from here */
    PROGRAM_OFFSET_AT = 16,
    PROGRAM_SIZE_AT = 20,
    PROGRAM_HEADER_SIZE = 24
};

#define BITCODE_MAGIC "BC\xC0\xDE"

void dxil_malformed(Context *context, const char *format, ...)
{
    Text text = {.arena = &context->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    fail(context, SPK_INVALID_INPUT, "malformed DXIL: %s", text_string(&text));
}

static bool has_code(Bytes bytes, size_t at, const char *code)
{
    return bytes.size >= at + 4 && memcmp(bytes.data + at, code, 4) == 0;
}

static uint32_t word_at(Bytes bytes, size_t at)
{
    const uint8_t *b = bytes.data + at;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static Bytes slice(Context *context, Bytes bytes, uint64_t at, uint64_t size, const char *what)
{
    if (at > bytes.size || size > bytes.size - at)
        dxil_malformed(context, "%s is truncated", what);
    return (Bytes){bytes.data + at, (size_t)size};
}

static Bytes bitcode_of_part(Context *context, Bytes part)
{
    slice(context, part, 0, PROGRAM_HEADER_SIZE, "a program header");
    if (!has_code(part, PROGRAM_MAGIC_AT, "DXIL"))
        dxil_malformed(context, "a program header lacks its magic number");
    Bytes bitcode =
        slice(context, part, (uint64_t)PROGRAM_MAGIC_AT + word_at(part, PROGRAM_OFFSET_AT),
              word_at(part, PROGRAM_SIZE_AT), "the bitcode");
    if (!has_code(bitcode, 0, BITCODE_MAGIC))
        dxil_malformed(context, "the bitcode lacks its magic number");
    return bitcode;
}

bool dxil_has_magic(const void *data, size_t size)
{
    Bytes bytes = {data, size};
    return has_code(bytes, 0, "DXBC") || has_code(bytes, 0, BITCODE_MAGIC);
}

DxilContainer dxil_read_container(Context *context, const void *data, size_t size)
{
    Bytes file = {data, size};
    if (has_code(file, 0, BITCODE_MAGIC))
        return (DxilContainer){.program = file};
    if (!has_code(file, 0, "DXBC"))
        fail(context, SPK_INVALID_INPUT, "not DXIL: neither a DXBC container nor LLVM bitcode");

    slice(context, file, 0, CONTAINER_HEADER_SIZE, "the container's header");
    uint32_t declared_size = word_at(file, CONTAINER_SIZE_AT);
    uint32_t part_count = word_at(file, CONTAINER_PART_COUNT_AT);
    if (declared_size > size)
        dxil_malformed(context, "the file is truncated: it has %zu of %u bytes", size,
                       declared_size);
    file.size = declared_size;
    Bytes offsets =
        slice(context, file, CONTAINER_HEADER_SIZE, part_count * UINT64_C(4), "the list of parts");

    DxilContainer container = {0};
    Bytes debug = {0};
    bool has_bytecode = false;
    for (size_t i = 0; i < part_count; i++) {
        uint64_t at = word_at(offsets, i * 4);
        Bytes header = slice(context, file, at, PART_HEADER_SIZE, "a part's header");
        Bytes part = slice(context, file, at + PART_HEADER_SIZE, word_at(header, 4), "a part");
        if (has_code(header, 0, "DXIL"))
            container.program = bitcode_of_part(context, part);
        else if (has_code(header, 0, "ILDB"))
            debug = bitcode_of_part(context, part);
        else if (has_code(header, 0, "STAT") && has_code(part, PROGRAM_MAGIC_AT, "DXIL"))
            container.reflection = bitcode_of_part(context, part);
        else if (has_code(header, 0, "SHEX") || has_code(header, 0, "SHDR"))
            has_bytecode = true;
    }
    if (debug.data)
        return (DxilContainer){.program = debug};
    if (!container.program.data && has_bytecode)
        fail(context, SPK_UNSUPPORTED,
             "this is bytecode of shader model 5 or older (DXBC), not DXIL; compile it with DXC");
    if (!container.program.data)
        fail(context, SPK_INVALID_INPUT, "the container has no DXIL part");
    return container;
}
