/* What every job shares: contexts, buffers, status codes and diagnostics. */
#ifndef SPVKIT_CORE_H
#define SPVKIT_CORE_H

#include <stddef.h>
#include <stdint.h>

/* A DLL exports these by a list that the build makes. */
#if defined(__GNUC__) && !defined(_WIN32)
#define SPK_API __attribute__((visibility("default")))
#else
#define SPK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum spk_status {
    SPK_OK = 0,
    SPK_INVALID_INPUT = 1,    /* malformed or invalid input, or a failed check */
    SPK_INVALID_ARGUMENT = 2, /* the call itself is wrong */
    SPK_UNSUPPORTED = 3,      /* valid input that this job cannot handle */
    SPK_LIMIT_EXCEEDED = 4,   /* see docs/limits.md */
    SPK_OUT_OF_MEMORY = 5,
    SPK_INVALID_OUTPUT = 6 /* a pass or job made a module that does not validate */
} spk_status;

typedef enum spk_severity {
    SPK_NOTE = 0,
    SPK_WARNING = 1,
    SPK_ERROR = 2
} spk_severity;

/* Valid during the callback only. Releases add fields at the end; see spk_diagnostic_size. */
typedef struct spk_diagnostic {
    spk_severity severity;
    const char *input;       /* name of the input concerned, or NULL */
    const char *message;     /* what is wrong, on one line */
    const char *instruction; /* the instruction as text, or NULL */
    const char *function;    /* the function that holds it, or NULL */
    const char *source_file; /* NULL if unknown */
    uint32_t source_line;    /* from 1; 0 if unknown */
    uint32_t source_column;  /* from 1; 0 if unknown */
    const char *excerpt;     /* for text input, the offending line; or NULL */
    uint32_t word_offset; /* for binary input, where the instruction starts in it; 0 if unknown */
} spk_diagnostic;

/* The size of spk_diagnostic in the library that is running, which may be older than this header.
 * A field is there if its offset is less. */
SPK_API size_t spk_diagnostic_size(void);

typedef void (*spk_diagnostic_callback)(void *user, const spk_diagnostic *diagnostic);

/* Receives text that was asked for, such as dumps and reports. It is not NUL-terminated. */
typedef void (*spk_text_callback)(void *user, const char *text, size_t size);

/* `allocate` returns memory aligned as malloc's is, or NULL. */
typedef struct spk_allocator {
    void *user;
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
} spk_allocator;

/* A module in any form that spvkit reads, told apart by content. `data` needs no alignment. */
typedef struct spk_input {
    const void *data;
    size_t size;
    const char *name; /* for diagnostics; may be NULL */
} spk_input;

/* A job's result, followed by a NUL that `size` leaves out. Empty after a failure, except for
 * spk_validate's JSON. */
typedef struct spk_buffer {
    void *data;
    size_t size;
} spk_buffer;

/* Flags for spk_set_flags. Those that relax a rule mean what spirv-val's options do. While any
 * other bit is set, each job fails with SPK_INVALID_ARGUMENT. */
enum {
    SPK_SKIP_VALIDATION = 1 << 0, /* keep only the checks that prevent a crash */
    SPK_VALIDATE_AFTER_ALL = 1 << 1,
    SPK_KHRONOS_VALIDATOR = 1 << 2, /* also ask libSPIRV-Tools, opened at run time */
    SPK_WARNINGS_AS_ERRORS = 1 << 3,
    SPK_RELAX_BLOCK_LAYOUT = 1 << 4,
    SPK_UNIFORM_BUFFER_STANDARD_LAYOUT = 1 << 5,
    SPK_SCALAR_BLOCK_LAYOUT = 1 << 6,
    SPK_WORKGROUP_SCALAR_BLOCK_LAYOUT = 1 << 7,
    SPK_SKIP_BLOCK_LAYOUT = 1 << 8,
    SPK_RELAX_LOGICAL_POINTER = 1 << 9,
    SPK_RELAX_STRUCT_STORE = 1 << 10,
    SPK_BEFORE_HLSL_LEGALIZATION = 1 << 11,
    SPK_BINARY_INPUT =
        1 << 12, /* refuse text and DXIL, but in spk_assemble and spk_translate_dxil */

    /* Only spk_validate needs these. Other jobs take what a device feature can make legal. */
    SPK_ALLOW_LOCAL_SIZE_ID = 1 << 13,
    SPK_ALLOW_OFFSET_TEXTURE_OPERAND = 1 << 14,
    SPK_ALLOW_VULKAN_32_BIT_BITWISE = 1 << 15
};

/* A context holds settings and the memory that jobs reuse. One thread may use it at a time;
 * different contexts share nothing. */
typedef struct spk_context spk_context;

/* `allocator` is copied; NULL means malloc and free. Returns NULL when out of memory. */
SPK_API spk_context *spk_context_create(const spk_allocator *allocator);
SPK_API void spk_context_destroy(spk_context *context);

/* Gives back the memory that the context keeps for later jobs; its settings stay. It also ends a
 * job that a callback has left by longjmp, so it must not be called from a callback. */
SPK_API void spk_context_trim(spk_context *context);

SPK_API void spk_set_diagnostic_callback(spk_context *context, spk_diagnostic_callback callback,
                                         void *user);
SPK_API void spk_set_text_callback(spk_context *context, spk_text_callback callback, void *user);
SPK_API void spk_set_flags(spk_context *context, uint32_t flags);

/* `name` is one of spirv-val's, such as "vulkan1.3". The default, also for NULL, is "spv1.6". */
SPK_API spk_status spk_set_target_env(spk_context *context, const char *name);

/* `context` is any context with the allocator of the one that made the buffer. */
SPK_API void spk_buffer_free(spk_context *context, spk_buffer *buffer);

SPK_API const char *spk_status_name(spk_status status);
SPK_API const char *spk_version(void);

#ifdef __cplusplus
}
#endif

#endif
