/* The operating system's file calls under one set of names. file.h is what other code uses.
 *
 * Paths are UTF-8. Calls that return int give 0 or an errno value. */
#ifndef SPVKIT_OS_SYSTEM_H
#define SPVKIT_OS_SYSTEM_H

#include "os/file.h"

typedef struct FileStatus {
    FileKind kind;
    uint32_t mode;
    uint64_t size;
} FileStatus;

typedef enum OpenMode {
    OPEN_READ,
    OPEN_NEW, /* fails with EEXIST if there is such a file */
    OPEN_APPEND
} OpenMode;

typedef struct FolderEntry {
    const char *name;
    FileKind kind; /* links are not followed */
} FolderEntry;

typedef VEC(FolderEntry) FolderEntryVec;

int system_status(Arena *arena, const char *path, bool follow_links, FileStatus *status);
int system_open(Arena *arena, const char *path, OpenMode mode, int *file);
int system_close(int file);

/* The size of a regular file; 0 for anything else. */
uint64_t system_size(int file);
int system_read(int file, void *data, size_t size, size_t *read_size);
int system_write(int file, const void *data, size_t size, size_t *written_size);
bool system_is_terminal(int file);

/* Gives `file` the permissions of the file that it will replace, unless that one is read-only. */
int system_inherit_mode(int file, const char *old_path, const FileStatus *old);
int system_read_link(Arena *arena, const char *path, const char **target);
int system_rename(Arena *arena, const char *from, const char *to);
void system_remove(Arena *arena, const char *path);
int system_make_folder(Arena *arena, const char *path);
int system_list_folder(Arena *arena, const char *path, FolderEntryVec *entries);

/* An absolute path without links or dots, or NULL if it cannot be had. */
const char *system_real_path(Arena *arena, const char *path);
uint32_t system_process_id(void);

#ifdef _WIN32
/* A path as Windows' wide functions take it, however long it is. */
const wchar_t *system_wide_path(Arena *arena, const char *path);
#endif

#endif
