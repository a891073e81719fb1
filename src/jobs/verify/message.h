/* What a verifier and its worker say to each other. Both are the same version of spvkit. */
#ifndef SPVKIT_JOBS_VERIFY_MESSAGE_H
#define SPVKIT_JOBS_VERIFY_MESSAGE_H

#include "os/process.h"

typedef enum MessageKind {
    /* To the worker */
    MESSAGE_OPEN, /* the choice of device, or nothing */
    MESSAGE_ENTRY_POINT,
    MESSAGE_GIVEN, /* a byte for the kind, the name, a NUL and the data */
    MESSAGE_MODULE_A,
    MESSAGE_MODULE_B,
    MESSAGE_COMPARE, /* Settings */

    /* From the worker */
    MESSAGE_READY, /* its version */
    MESSAGE_STEP,  /* what the driver is about to do */
    MESSAGE_SEARCH_SKIPPED,
    MESSAGE_PICTURE, /* a name, a NUL and a PNG file */
    MESSAGE_EQUAL,   /* the rest hold a report */
    MESSAGE_DIFFERENT,
    MESSAGE_UNDECIDED,
    MESSAGE_REFUSED, /* what the user gave does not fit the modules */
    MESSAGE_FINISHED /* undecided, and the worker has no device to go on with */
} MessageKind;

/* A NUL follows the data of a message that was received. */
typedef struct Message {
    MessageKind kind;
    const char *data;
    size_t size;
} Message;

bool message_send(Process *process, MessageKind kind, const void *data, size_t size);
bool message_send_string(Process *process, MessageKind kind, const char *string);
Received message_receive(Process *process, Arena *arena, uint32_t seconds, Message *message);

#endif
