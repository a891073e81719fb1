#ifndef _WIN32
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#define _FILE_OFFSET_BITS 64
#endif

#include "os/system.h"

#ifndef _WIN32
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int outcome(int result)
{
    return result < 0 ? errno : 0;
}

int system_status(Arena *arena, const char *path, bool follow_links, FileStatus *status)
{
    (void)arena;
    struct stat info;
    *status = (FileStatus){.kind = FILE_MISSING};
    if ((follow_links ? stat(path, &info) : lstat(path, &info)) < 0)
        return errno;
    status->kind = S_ISREG(info.st_mode)   ? FILE_REGULAR
                   : S_ISDIR(info.st_mode) ? FILE_FOLDER
                   : S_ISLNK(info.st_mode) ? FILE_LINK
                                           : FILE_SPECIAL;
    status->mode = info.st_mode & 0777;
    status->size = (uint64_t)info.st_size;
    return 0;
}

int system_open(Arena *arena, const char *path, OpenMode mode, int *file)
{
    (void)arena;
    static const int flags[] = {[OPEN_READ] = O_RDONLY,
                                [OPEN_NEW] = O_WRONLY | O_CREAT | O_EXCL,
                                [OPEN_APPEND] = O_WRONLY | O_APPEND};
    *file = open(path, flags[mode] | O_CLOEXEC, 0666);
    return outcome(*file);
}

int system_close(int file)
{
    return outcome(close(file));
}

uint64_t system_size(int file)
{
    struct stat info;
    return fstat(file, &info) == 0 && S_ISREG(info.st_mode) ? (uint64_t)info.st_size : 0;
}

int system_read(int file, void *data, size_t size, size_t *read_size)
{
    ssize_t count = read(file, data, size);
    *read_size = count < 0 ? 0 : (size_t)count;
    return count < 0 ? errno : 0;
}

int system_write(int file, const void *data, size_t size, size_t *written_size)
{
    ssize_t count = write(file, data, size);
    *written_size = count < 0 ? 0 : (size_t)count;
    return count < 0 ? errno : 0;
}

bool system_is_terminal(int file)
{
    return isatty(file);
}

int system_inherit_mode(int file, const char *old_path, const FileStatus *old)
{
    if (access(old_path, W_OK) < 0)
        return errno;
    (void)fchmod(file, (mode_t)old->mode); /* some file systems have no modes */
    return 0;
}

int system_read_link(Arena *arena, const char *path, const char **target)
{
    char buffer[PATH_MAX];
    ssize_t length = readlink(path, buffer, sizeof buffer);
    if (length < 0)
        return errno;
    *target = arena_string(arena, buffer, (size_t)length);
    return 0;
}

int system_rename(Arena *arena, const char *from, const char *to)
{
    (void)arena;
    return outcome(rename(from, to));
}

void system_remove(Arena *arena, const char *path)
{
    (void)arena;
    unlink(path);
}

int system_make_folder(Arena *arena, const char *path)
{
    (void)arena;
    return outcome(mkdir(path, 0777));
}

int system_list_folder(Arena *arena, const char *path, FolderEntryVec *entries)
{
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        FileStatus status = {.kind = FILE_REGULAR};
        if (entry->d_type != DT_REG)
            system_status(arena, path_join(arena, path, entry->d_name), false, &status);
        const char *name = arena_string(arena, entry->d_name, strlen(entry->d_name));
        vec_push(arena, entries, (FolderEntry){name, status.kind});
    }
    closedir(folder);
    return 0;
}

const char *system_real_path(Arena *arena, const char *path)
{
    char buffer[PATH_MAX];
    return realpath(path, buffer) ? arena_string(arena, buffer, strlen(buffer)) : NULL;
}

uint32_t system_process_id(void)
{
    return (uint32_t)getpid();
}
#endif
