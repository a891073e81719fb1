#include "os/file.h"

#include <errno.h>
#include <stdlib.h>

#include "base/bounds.h"
#include "base/map.h"
#include "os/system.h"

enum {
    FIRST_READ_SIZE = 64 << 10,
    MOST_LINKS = 40,
    MOST_TEMPORARY_NAMES = 100
};

/* strerror depends on the locale and need not be thread-safe. */
static FileError describe(int error)
{
    switch (error) {
    case 0: return NULL;
    case ENOENT: return "no such file or folder";
    case EACCES:
    case EPERM: return "permission denied";
    case EISDIR: return "it is a folder";
    case ENOTDIR: return "a part of the path is not a folder";
    case EEXIST: return "a file of that name is in the way";
    case ENOSPC: return "no space left on the device";
    case EROFS: return "the file system is read-only";
    case ENAMETOOLONG: return "the name is too long";
    case EINVAL: return "the name is not valid";
    case ELOOP: return "too many levels of links";
    case EBUSY: return "another program is using it";
    case EMFILE:
    case ENFILE: return "too many open files";
    case EPIPE: return "the pipe is closed";
    case EBADF: return "the stream is closed";
    case EFBIG: return "the file is too large for the file size limit or the file system";
    default: return "input/output error";
    }
}

static bool is_separator(char c)
{
#ifdef _WIN32
    return c == '/' || c == '\\' || c == ':';
#else
    return c == '/';
#endif
}

const char *path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;
    return name;
}

const char *path_extension(const char *path)
{
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

bool path_has_extension(Arena *arena, const char *path, const char *extensions)
{
    const char *extension = path_lower_case(arena, path_extension(path));
    for (const char *next = extensions; *next; next += strspn(next, " ")) {
        size_t length = strcspn(next, " ");
        if (equals_span(extension, next, length))
            return true;
        next += length;
    }
    return false;
}

const char *path_folder(Arena *arena, const char *path)
{
    return arena_string(arena, path, (size_t)(path_name(path) - path));
}

const char *path_lower_case(Arena *arena, const char *path)
{
    char *copy = arena_string(arena, path, strlen(path));
    for (char *c = copy; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c = (char)(*c - 'A' + 'a');
    return copy;
}

const char *path_join(Arena *arena, const char *folder, const char *name)
{
    Text path = {.arena = arena};
    text_put(&path, folder);
    if (*name && *path_name(folder))
        text_put_char(&path, '/');
    text_put(&path, name);
    return text_string(&path);
}

FileKind file_kind(Arena *arena, const char *path)
{
    FileStatus status;
    system_status(arena, path, true, &status);
    return status.kind;
}

static FileError read_all(int file, Text *contents)
{
    static const char too_large[] = "it is larger than the limit of 1 GiB";
    uint64_t size = system_size(file);
    if (size > LIMIT_INPUT_BYTES)
        return too_large;
    /* The spare byte lets the read that finds the end go without growing the buffer. */
    text_reserve(contents, size ? (size_t)size + 1 : FIRST_READ_SIZE);
    for (;;) {
        char *end = text_reserve(contents, 1);
        size_t count;
        int error = system_read(file, end, contents->capacity - contents->size - 1, &count);
        if (error == EINTR)
            continue;
        if (error || !count)
            return describe(error);
        contents->size += count;
        if (contents->size > LIMIT_INPUT_BYTES)
            return too_large;
    }
}

FileError file_read(const char *path, Text *contents)
{
    int file, error = system_open(contents->arena, path, OPEN_READ, &file);
    if (error)
        return describe(file_kind(contents->arena, path) == FILE_FOLDER ? EISDIR : error);
    FileError result = read_all(file, contents);
    system_close(file);
    return result;
}

FileError stream_read(Text *contents)
{
    return read_all(STREAM_INPUT, contents);
}

static int write_all(int file, const char *data, size_t size)
{
    while (size) {
        size_t count;
        int error = system_write(file, data, size, &count);
        if (error && error != EINTR)
            return error;
        data += count;
        size -= count;
    }
    return 0;
}

static int write_and_close(int file, const void *data, size_t size)
{
    int error = write_all(file, data, size), close_error = system_close(file);
    return error ? error : close_error;
}

FileError stream_write(Stream stream, const void *data, size_t size)
{
    return describe(write_all((int)stream, data, size));
}

bool stream_is_terminal(Stream stream)
{
    return system_is_terminal((int)stream);
}

/* These name a file that is already open, and renaming over it would cut its holder off. */
static bool names_descriptor(const char *path)
{
    return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
           starts_with(path, "/proc/self/fd/");
}

/* Finds what writing to `*path` replaces. A link to nothing leads to the file to make. */
static int follow_links(Arena *arena, const char **path, FileStatus *status)
{
    for (int links = 0; links < MOST_LINKS; links++) {
        if (names_descriptor(*path)) {
            *status = (FileStatus){.kind = FILE_SPECIAL};
            return 0;
        }
        int error = system_status(arena, *path, false, status);
        if (status->kind != FILE_LINK)
            return error == ENOENT && *path_name(*path) ? 0 : error;
        const char *target = "";
        error = system_read_link(arena, *path, &target);
        if (error)
            return error;
        *path = *target == '/' ? target : path_join(arena, path_folder(arena, *path), target);
    }
    return ELOOP;
}

static int open_temporary(Arena *arena, StagedFile *staged, int *file)
{
    uint32_t number = hash_mix(hash_bytes(staged->path, strlen(staged->path)), system_process_id());
    int error = EEXIST;
    for (uint32_t attempt = 0; error == EEXIST && attempt < MOST_TEMPORARY_NAMES; attempt++) {
        Text name = {.arena = arena};
        text_put(&name, path_folder(arena, staged->path));
        text_put(&name, ".spvkit-");
        text_put_unsigned(&name, number + attempt);
        staged->temporary = text_string(&name);
        error = system_open(arena, staged->temporary, OPEN_NEW, file);
    }
    return error;
}

FileError file_stage(Arena *arena, const char *path, const void *data, size_t size,
                     StagedFile *staged)
{
    *staged = (StagedFile){.path = path, .data = data, .size = size};
    FileStatus old;
    int error = follow_links(arena, &staged->path, &old);
    if (error || old.kind == FILE_SPECIAL)
        return describe(error);
    if (old.kind == FILE_FOLDER)
        return describe(EISDIR);

    int file;
    error = open_temporary(arena, staged, &file);
    if (error)
        return describe(error);
    if (old.kind == FILE_REGULAR)
        error = system_inherit_mode(file, staged->path, &old);
    if (error)
        system_close(file);
    else
        error = write_and_close(file, data, size);
    if (error)
        file_discard(arena, staged);
    return describe(error);
}

FileError file_commit(Arena *arena, const StagedFile *staged)
{
    if (!staged->temporary) {
        int file, error = system_open(arena, staged->path, OPEN_APPEND, &file);
        return describe(error ? error : write_and_close(file, staged->data, staged->size));
    }
    int error = system_rename(arena, staged->temporary, staged->path);
    if (error)
        file_discard(arena, staged);
    return describe(error);
}

void file_discard(Arena *arena, const StagedFile *staged)
{
    if (staged->temporary)
        system_remove(arena, staged->temporary);
}

FileError file_write(Arena *arena, const char *path, const void *data, size_t size)
{
    StagedFile staged;
    FileError error = file_stage(arena, path, data, size, &staged);
    return error ? error : file_commit(arena, &staged);
}

FileError folder_make(Arena *arena, const char *path)
{
    if (!*path || file_kind(arena, path) == FILE_FOLDER)
        return NULL;
    /* Only the last outcome counts: a drive or a share cannot be made, and need not be. */
    int error = 0;
    for (size_t i = 1, length = strlen(path); i <= length; i++)
        if (i == length || is_separator(path[i]))
            error = system_make_folder(arena, arena_string(arena, path, i));
    return file_kind(arena, path) == FILE_FOLDER ? NULL : describe(error ? error : EIO);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool is_same_folder(Arena *arena, const char *path, const char *real_path)
{
    const char *real = real_path ? system_real_path(arena, path) : NULL;
    return real && strcmp(real, real_path) == 0;
}

FileError folder_walk(Arena *arena, const char *root, const char *skipped, StringVec *files,
                      const char **culprit)
{
    const char *real_skipped = skipped ? system_real_path(arena, skipped) : NULL;
    uint32_t first = files->count;
    StringVec pending = {0};
    vec_push(arena, &pending, "");
    while (pending.count) {
        const char *folder = vec_pop(&pending);
        *culprit = path_join(arena, root, folder);
        if (*folder && is_same_folder(arena, *culprit, real_skipped))
            continue;
        FolderEntryVec entries = {0};
        int error = system_list_folder(arena, *culprit, &entries);
        if (error)
            return describe(error);
        vec_foreach(FolderEntry, entry, &entries) {
            if (strcmp(entry->name, ".") == 0 || strcmp(entry->name, "..") == 0)
                continue;
            const char *name = path_join(arena, folder, entry->name);
            if (entry->kind == FILE_FOLDER)
                vec_push(arena, &pending, name);
            else if (entry->kind == FILE_REGULAR ||
                     (entry->kind == FILE_LINK &&
                      file_kind(arena, path_join(arena, root, name)) != FILE_FOLDER))
                vec_push(arena, files, name);
        }
    }
    if (files->count > first)
        qsort((void *)(files->data + first), files->count - first, sizeof *files->data,
              compare_strings);
    return NULL;
}
