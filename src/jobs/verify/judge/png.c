#include "jobs/verify/judge/png.h"

enum {
    LARGEST_STORED_BLOCK = 0xFFFF,
    ADLER_MODULUS = 65521
};

static void put_big_endian(Text *text, uint32_t word)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        text_put_char(text, (char)(word >> shift));
}

static void put_chunk(Text *file, const char *type, const char *data, size_t size)
{
    put_big_endian(file, (uint32_t)size);
    size_t start = file->size;
    text_put(file, type);
    text_append(file, data, size);
    uint32_t crc = UINT32_MAX;
    for (size_t i = start; i < file->size; i++) {
        crc ^= (uint8_t)file->data[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320u : 0);
    }
    put_big_endian(file, ~crc);
}

static Text zlib_stored(const Text *data)
{
    Text stream = {.arena = data->arena};
    text_put(&stream, "\x78\x01");
    for (size_t done = 0; done < data->size;) {
        size_t size = MIN(data->size - done, LARGEST_STORED_BLOCK);
        char header[] = {(char)(done + size == data->size), (char)size, (char)(size >> 8),
                         (char)~size, (char)(~size >> 8)};
        text_append(&stream, header, sizeof header);
        text_append(&stream, data->data + done, size);
        done += size;
    }
    uint32_t low = 1, high = 0;
    for (size_t i = 0; i < data->size; i++) {
        low = (low + (uint8_t)data->data[i]) % ADLER_MODULUS;
        high = (high + low) % ADLER_MODULUS;
    }
    put_big_endian(&stream, high << 16 | low);
    return stream;
}

Text png_encode(Arena *arena, const uint8_t *pixels, uint32_t width, uint32_t height, uint32_t zoom)
{
    Text header = {.arena = arena}, rows = {.arena = arena}, file = {.arena = arena};
    put_big_endian(&header, width * zoom);
    put_big_endian(&header, height * zoom);
    text_append(&header, "\x08\x02\0\0\0", 5); /* 8-bit RGB */
    for (size_t y = 0; y < (size_t)height * zoom; y++) {
        text_put_char(&rows, 0); /* no filter */
        for (size_t x = 0; x < (size_t)width * zoom; x++)
            text_append(&rows, (const char *)pixels + 3 * (y / zoom * width + x / zoom), 3);
    }
    Text stream = zlib_stored(&rows);
    text_put(&file, "\x89PNG\r\n\x1A\n");
    put_chunk(&file, "IHDR", header.data, header.size);
    put_chunk(&file, "IDAT", stream.data, stream.size);
    put_chunk(&file, "IEND", "", 0);
    return file;
}
