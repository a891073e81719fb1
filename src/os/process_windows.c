#include "os/process.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#include "base/encoding.h"
#include "os/system.h"

enum {
    LONGEST_PATH = 32768,
    LARGEST_TRANSFER = 1 << 16
};

const char *process_own_path(Arena *arena)
{
    wchar_t *path = arena_array(arena, wchar_t, LONGEST_PATH);
    DWORD length = GetModuleFileNameW(NULL, path, LONGEST_PATH);
    return length ? utf16_to_utf8(arena, path, length, false).data : NULL;
}

static wchar_t *command_line(Arena *arena, const char *const *arguments)
{
    Text line = {.arena = arena};
    text_printf(&line, "\"%s\"", arguments[0]);
    while (*++arguments)
        text_printf(&line, " %s", *arguments);
    wchar_t *wide = arena_zeroed(arena, wchar_t, line.size + 1);
    MultiByteToWideChar(CP_UTF8, 0, line.data, (int)line.size, wide, (int)line.size);
    return wide;
}

/* The child dies with its job's last handle, and so with its parent. */
static HANDLE make_job(HANDLE child)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, child);
    return job;
}

bool process_start(Arena *arena, const char *const *arguments, Process *process)
{
    wchar_t *line = command_line(arena, arguments);
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    HANDLE input = NULL, output = NULL;
    PROCESS_INFORMATION child;
    bool started =
        CreatePipe(&startup.hStdInput, &output, NULL, LARGEST_TRANSFER) &&
        CreatePipe(&input, &startup.hStdOutput, NULL, LARGEST_TRANSFER) &&
        SetHandleInformation(startup.hStdInput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
        SetHandleInformation(startup.hStdOutput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
        CreateProcessW(NULL, line, NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL, &startup,
                       &child);
    CloseHandle(startup.hStdInput);
    CloseHandle(startup.hStdOutput);
    if (!started) {
        CloseHandle(input);
        CloseHandle(output);
        return false;
    }
    CloseHandle(child.hThread);
    *process = (Process){.is_open = true,
                         .child = (intptr_t)child.hProcess,
                         .job = (intptr_t)make_job(child.hProcess),
                         .input = (intptr_t)input,
                         .output = (intptr_t)output};
    return true;
}

void process_stop(Process *process, char ending[32])
{
    DWORD status = 0;
    TerminateProcess((HANDLE)process->child, 1);
    WaitForSingleObject((HANDLE)process->child, INFINITE);
    GetExitCodeProcess((HANDLE)process->child, &status);
    CloseHandle((HANDLE)process->child);
    CloseHandle((HANDLE)process->job);
    CloseHandle((HANDLE)process->input);
    CloseHandle((HANDLE)process->output);
    *process = (Process){0};
    (void)snprintf(ending, 32, "exit status 0x%lX", status);
}

bool process_send(Process *process, const void *data, size_t size)
{
    DWORD sent;
    for (const char *next = data; size; next += sent, size -= sent)
        if (!WriteFile((HANDLE)process->output, next, (DWORD)MIN(size, LARGEST_TRANSFER), &sent,
                       NULL))
            return false;
    return true;
}

/* An anonymous pipe cannot be waited on, so this polls. */
static Received await_input(const Process *process, uint32_t seconds)
{
    ULONGLONG deadline = GetTickCount64() + (ULONGLONG)seconds * 1000;
    for (;;) {
        DWORD waiting;
        /* Asked first, because a child may write its last words and end between the two. */
        bool has_ended = WaitForSingleObject((HANDLE)process->child, 0) != WAIT_TIMEOUT;
        if (!PeekNamedPipe((HANDLE)process->input, NULL, 0, NULL, &waiting, NULL))
            return RECEIVED_END;
        if (waiting || has_ended)
            return waiting ? RECEIVED_ALL : RECEIVED_END;
        if (GetTickCount64() > deadline)
            return RECEIVED_LATE;
        Sleep(1);
    }
}

Received process_receive(Process *process, void *data, size_t size, uint32_t seconds)
{
    DWORD got;
    for (char *next = data; size; next += got, size -= got) {
        Received received = seconds ? await_input(process, seconds) : RECEIVED_ALL;
        if (received != RECEIVED_ALL)
            return received;
        if (!ReadFile((HANDLE)process->input, next, (DWORD)MIN(size, LARGEST_TRANSFER), &got, NULL))
            return RECEIVED_END;
    }
    return RECEIVED_ALL;
}

Process process_join_parent(void)
{
    HANDLE self = GetCurrentProcess(), output = NULL;
    DuplicateHandle(self, GetStdHandle(STD_OUTPUT_HANDLE), self, &output, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    _dup2(STREAM_ERROR, STREAM_OUTPUT);
    SetStdHandle(STD_OUTPUT_HANDLE, GetStdHandle(STD_ERROR_HANDLE));
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    return (Process){.is_open = true,
                     .input = (intptr_t)GetStdHandle(STD_INPUT_HANDLE),
                     .output = (intptr_t)output};
}

void process_limit_life(uint32_t seconds)
{
    (void)seconds; /* the job sees to it */
}

void process_default_variable(const char *name, const char *value)
{
    if (!getenv(name))
        _putenv_s(name, value);
}

void process_leave(int status)
{
    _exit(status);
}
#endif
