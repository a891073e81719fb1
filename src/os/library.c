#include "os/library.h"

#include "os/system.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static Library *check_opened(Arena *arena, HMODULE module, const char **error)
{
    if (module)
        return (Library *)module;
    DWORD code = GetLastError();
    if (code == ERROR_MOD_NOT_FOUND)
        *error = "it, or a library that it needs, was not found";
    else if (code == ERROR_BAD_EXE_FORMAT)
        *error = "it is not a library for this machine";
    else
        *error = arena_printf(arena, "Windows error %lu", (unsigned long)code);
    return NULL;
}

Library *library_open_file(Arena *arena, const char *path, const char **error)
{
    const wchar_t *wide = system_wide_path(arena, path);
    return check_opened(arena, LoadLibraryExW(wide, NULL, LOAD_WITH_ALTERED_SEARCH_PATH), error);
}

Library *library_open_installed(Arena *arena, const char *name, const char **error)
{
    return check_opened(arena, LoadLibraryA(name), error);
}

LibraryFunction library_function(Library *library, const char *name)
{
    return (LibraryFunction)GetProcAddress((HMODULE)library, name);
}

void library_close(Library *library)
{
    if (library)
        FreeLibrary((HMODULE)library);
}
#else
#include <dlfcn.h>

Library *library_open_installed(Arena *arena, const char *name, const char **error)
{
    Library *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        const char *reason = dlerror();
        *error = reason ? arena_string(arena, reason, strlen(reason)) : "unknown error";
    }
    return library;
}

Library *library_open_file(Arena *arena, const char *path, const char **error)
{
    /* dlopen searches for a name that has no slash. */
    const char *name = strchr(path, '/') ? path : arena_printf(arena, "./%s", path);
    return library_open_installed(arena, name, error);
}

LibraryFunction library_function(Library *library, const char *name)
{
    void *symbol = dlsym(library, name);
    LibraryFunction function;
    memcpy((void *)&function, (const void *)&symbol, sizeof function);
    return function;
}

void library_close(Library *library)
{
    if (library)
        dlclose(library);
}
#endif
