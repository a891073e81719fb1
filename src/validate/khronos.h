/* A second opinion from libSPIRV-Tools, which is opened at run time. */
#ifndef SPVKIT_VALIDATE_KHRONOS_H
#define SPVKIT_VALIDATE_KHRONOS_H

#include "base/context.h"
#include "os/library.h"

/* NULL, with `*error` set, if it is not installed. */
Library *khronos_open(Arena *arena, const char **error);

typedef enum KhronosVerdict {
    KHRONOS_VALID,
    KHRONOS_INVALID,
    KHRONOS_UNUSABLE /* the library lacks a function or the target environment */
} KhronosVerdict;

typedef struct KhronosAnswer {
    KhronosVerdict verdict;
    char message[400]; /* on one line */
} KhronosAnswer;

/* Validates a binary in the host's byte order, with the context's target and flags. */
KhronosAnswer khronos_ask(Library *library, const Context *context, const uint32_t *words,
                          uint32_t count);

/* Opens, asks and reports. False only for an invalid module: a missing library is a warning. */
bool khronos_validate(Context *context, const uint32_t *words, uint32_t count);

#endif
