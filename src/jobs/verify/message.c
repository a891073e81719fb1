#include "jobs/verify/message.h"

#include "base/bounds.h"

enum {
    /* Tells a message from whatever else a program that is no worker may print. */
    MESSAGE_MARK = 0x564B5053
};

typedef struct Header {
    uint32_t mark, kind, size;
} Header;

bool message_send(Process *process, MessageKind kind, const void *data, size_t size)
{
    Header header = {MESSAGE_MARK, kind, (uint32_t)size};
    return process_send(process, &header, sizeof header) && process_send(process, data, size);
}

bool message_send_string(Process *process, MessageKind kind, const char *string)
{
    return message_send(process, kind, string, strlen(string));
}

Received message_receive(Process *process, Arena *arena, uint32_t seconds, Message *message)
{
    Header header;
    Received received = process_receive(process, &header, sizeof header, seconds);
    if (received != RECEIVED_ALL)
        return received;
    if (header.mark != MESSAGE_MARK || header.kind > MESSAGE_FINISHED ||
        header.size > LIMIT_INPUT_BYTES)
        return RECEIVED_END;
    char *data = arena_array(arena, char, (size_t)header.size + 1);
    data[header.size] = '\0';
    *message = (Message){(MessageKind)header.kind, data, header.size};
    return process_receive(process, data, header.size, seconds);
}
