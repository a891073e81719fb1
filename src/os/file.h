/* Whole files, folders and the standard streams. Paths are UTF-8 on every platform. */
#ifndef SPVKIT_OS_FILE_H
#define SPVKIT_OS_FILE_H

#include "base/text.h"
#include "base/vec.h"

/* NULL for success, else a constant phrase such as "no such file or folder". */
typedef const char *FileError;

typedef enum FileKind {
    FILE_MISSING,
    FILE_REGULAR,
    FILE_FOLDER,
    FILE_LINK,
    FILE_SPECIAL /* a device, pipe or socket */
} FileKind;

typedef enum Stream {
    STREAM_INPUT = 0,
    STREAM_OUTPUT = 1,
    STREAM_ERROR = 2
} Stream;

/* Follows links. */
FileKind file_kind(Arena *arena, const char *path);

/* These append to `contents`, and refuse more than LIMIT_INPUT_BYTES. */
FileError file_read(const char *path, Text *contents);
FileError stream_read(Text *contents);

FileError stream_write(Stream stream, const void *data, size_t size);
bool stream_is_terminal(Stream stream);

/* New contents that wait under a temporary name. Staging several files before committing any keeps
 * a set of outputs consistent when one cannot be written. */
typedef struct StagedFile {
    const char *path;      /* with links followed */
    const char *temporary; /* NULL for a device or pipe, which is written on commit */
    const void *data;
    size_t size;
} StagedFile;

FileError file_stage(Arena *arena, const char *path, const void *data, size_t size,
                     StagedFile *staged);
FileError file_commit(Arena *arena, const StagedFile *staged);
void file_discard(Arena *arena, const StagedFile *staged);

/* Stages and commits: a failure leaves the old file whole. */
FileError file_write(Arena *arena, const char *path, const void *data, size_t size);

/* Makes the folder and those above it, as far as they are missing. */
FileError folder_make(Arena *arena, const char *path);

/* Appends the files below `root`, relative to it and sorted. Links to folders are not followed, and
 * the subfolder `skipped` (may be NULL) is left out. On failure `*culprit` is the folder at fault.
 */
FileError folder_walk(Arena *arena, const char *root, const char *skipped, StringVec *files,
                      const char **culprit);

const char *path_join(Arena *arena, const char *folder, const char *name);

/* Only ASCII letters change. */
const char *path_lower_case(Arena *arena, const char *path);

/* The last component, and its extension with the dot ("" if none). Both point into `path`. */
const char *path_name(const char *path);
const char *path_extension(const char *path);

/* `extensions` is a list such as ".spv .spvasm". The path's may be in any case. */
bool path_has_extension(Arena *arena, const char *path, const char *extensions);

/* What comes before the last component, its separator included; "" if nothing does. */
const char *path_folder(Arena *arena, const char *path);

#endif
