/* Shared libraries opened at run time. */
#ifndef SPVKIT_OS_LIBRARY_H
#define SPVKIT_OS_LIBRARY_H

#include "base/arena.h"

typedef struct Library Library;

/* Cast it to the function's real type. */
typedef void (*LibraryFunction)(void);

/* Opens the file at `path`, and never searches. On failure these return NULL and set `*error`. */
Library *library_open_file(Arena *arena, const char *path, const char **error);

/* Opens a library by a name such as "libvulkan.so.1", from the system's search path. */
Library *library_open_installed(Arena *arena, const char *name, const char **error);

/* NULL if the library has no such symbol. */
LibraryFunction library_function(Library *library, const char *name);
void library_close(Library *library);

#endif
