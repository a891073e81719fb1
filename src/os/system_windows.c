#include "os/system.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <wchar.h>
#include <windows.h>

#include "base/encoding.h"

enum {
    LARGEST_TRANSFER = 1 << 30,
    LONGEST_PLAIN_PATH = 240,
    RENAME_ATTEMPTS = 20,
    RENAME_PAUSE_MILLISECONDS = 25
};

static int last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT: return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DISK_FULL: return ENOSPC;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_INVALID_NAME: return EINVAL;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    default: return EIO;
    }
}

static const wchar_t *widen(Arena *arena, const char *text)
{
    int count = MAX(MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0), 1);
    wchar_t *wide = arena_zeroed(arena, wchar_t, (size_t)count);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

static const char *narrow(Arena *arena, const wchar_t *wide)
{
    return utf16_to_utf8(arena, wide, wcslen(wide), false).data;
}

const char *system_real_path(Arena *arena, const char *path)
{
    const wchar_t *wide = widen(arena, path);
    DWORD count = GetFullPathNameW(wide, 0, NULL, NULL);
    wchar_t *full = arena_zeroed(arena, wchar_t, (size_t)count + 1);
    return count && GetFullPathNameW(wide, count, full, NULL) ? narrow(arena, full) : NULL;
}

const wchar_t *system_wide_path(Arena *arena, const char *path)
{
    const char *full = system_real_path(arena, path);
    if (!full)
        return widen(arena, path);
    if (strlen(full) < LONGEST_PLAIN_PATH || starts_with(full, "\\\\?\\"))
        return widen(arena, full);
    if (starts_with(full, "\\\\"))
        return widen(arena, arena_printf(arena, "\\\\?\\UNC%s", full + 1));
    return widen(arena, arena_printf(arena, "\\\\?\\%s", full));
}

static FileKind kind_of(DWORD attributes)
{
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
}

int system_status(Arena *arena, const char *path, bool follow_links, FileStatus *status)
{
    (void)follow_links;
    const wchar_t *wide = system_wide_path(arena, path);
    if (wcsncmp(wide, L"\\\\.\\", 4) == 0) { /* NUL, CON and named pipes */
        *status = (FileStatus){.kind = FILE_SPECIAL};
        return 0;
    }
    WIN32_FILE_ATTRIBUTE_DATA info;
    *status = (FileStatus){.kind = FILE_MISSING};
    if (!GetFileAttributesExW(wide, GetFileExInfoStandard, &info))
        return last_error();
    *status = (FileStatus){kind_of(info.dwFileAttributes), info.dwFileAttributes,
                           (uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow};
    return 0;
}

int system_open(Arena *arena, const char *path, OpenMode mode, int *file)
{
    static const int flags[] = {[OPEN_READ] = _O_RDONLY,
                                [OPEN_NEW] = _O_WRONLY | _O_CREAT | _O_EXCL,
                                [OPEN_APPEND] = _O_WRONLY};
    *file = _wopen(system_wide_path(arena, path), flags[mode] | _O_BINARY | _O_NOINHERIT,
                   _S_IREAD | _S_IWRITE);
    return *file < 0 ? errno : 0;
}

int system_close(int file)
{
    return _close(file) < 0 ? errno : 0;
}

static HANDLE handle_of(int file)
{
    return (HANDLE)_get_osfhandle(file);
}

uint64_t system_size(int file)
{
    LARGE_INTEGER size;
    bool is_file = GetFileType(handle_of(file)) == FILE_TYPE_DISK;
    return is_file && GetFileSizeEx(handle_of(file), &size) ? (uint64_t)size.QuadPart : 0;
}

/* Reading and writing go round the C runtime, whose standard streams translate line ends. */
int system_read(int file, void *data, size_t size, size_t *read_size)
{
    DWORD count = 0;
    BOOL done = ReadFile(handle_of(file), data, (DWORD)MIN(size, LARGEST_TRANSFER), &count, NULL);
    *read_size = count;
    return done || GetLastError() == ERROR_BROKEN_PIPE ? 0 : last_error();
}

/* A console takes UTF-16, whatever its code page. */
static BOOL write_console(int file, const char *text, size_t size, DWORD *written_size)
{
    wchar_t wide[1024];
    size_t taken = MIN(size, COUNT_OF(wide));
    while (taken < size && taken > COUNT_OF(wide) - 3 && (text[taken] & 0xC0) == 0x80)
        taken--;
    int count = MultiByteToWideChar(CP_UTF8, 0, text, (int)taken, wide, (int)COUNT_OF(wide));
    DWORD written_count;
    *written_size = (DWORD)taken;
    return WriteConsoleW(handle_of(file), wide, (DWORD)count, &written_count, NULL);
}

int system_write(int file, const void *data, size_t size, size_t *written_size)
{
    DWORD count = 0;
    BOOL done =
        system_is_terminal(file)
            ? write_console(file, data, size, &count)
            : WriteFile(handle_of(file), data, (DWORD)MIN(size, LARGEST_TRANSFER), &count, NULL);
    *written_size = count;
    return done ? 0 : last_error();
}

bool system_is_terminal(int file)
{
    DWORD mode;
    return GetConsoleMode(handle_of(file), &mode);
}

int system_inherit_mode(int file, const char *old_path, const FileStatus *old)
{
    (void)file;
    (void)old_path;
    return old->mode & FILE_ATTRIBUTE_READONLY ? EACCES : 0;
}

int system_read_link(Arena *arena, const char *path, const char **target)
{
    (void)arena;
    (void)path;
    (void)target;
    return EINVAL; /* system_status reports no links here */
}

/* Virus scanners and indexers hold new files open for a moment, so a refusal is tried again. */
int system_rename(Arena *arena, const char *from, const char *to)
{
    const wchar_t *wide_from = system_wide_path(arena, from);
    const wchar_t *wide_to = system_wide_path(arena, to);
    for (int attempt = 1; !MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING); attempt++) {
        int error = last_error();
        if (attempt == RENAME_ATTEMPTS || (error != EACCES && error != EBUSY))
            return error;
        Sleep(RENAME_PAUSE_MILLISECONDS);
    }
    return 0;
}

void system_remove(Arena *arena, const char *path)
{
    DeleteFileW(system_wide_path(arena, path));
}

int system_make_folder(Arena *arena, const char *path)
{
    return CreateDirectoryW(system_wide_path(arena, path), NULL) ? 0 : last_error();
}

int system_list_folder(Arena *arena, const char *path, FolderEntryVec *entries)
{
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(system_wide_path(arena, path_join(arena, path, "*")), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return last_error();
    do {
        DWORD attributes = entry.dwFileAttributes;
        bool is_link = attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
                       IsReparseTagNameSurrogate(entry.dwReserved0);
        const char *name = narrow(arena, entry.cFileName);
        vec_push(arena, entries, (FolderEntry){name, is_link ? FILE_LINK : kind_of(attributes)});
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return 0;
}

uint32_t system_process_id(void)
{
    return GetCurrentProcessId();
}
#endif
