#ifndef _WIN32
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#endif

#include "os/process.h"

#ifndef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#ifndef MSG_NOSIGNAL
#define MSG_NOSIGNAL 0
#endif
#ifndef SOCK_CLOEXEC
#define SOCK_CLOEXEC 0
#endif

extern char **environ; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): POSIX's */

enum {
    LONGEST_PATH = 4096,
    FIRST_FREE_FILE = 3
};

const char *process_own_path(Arena *arena)
{
    char *path = arena_zeroed(arena, char, LONGEST_PATH);
#ifdef __APPLE__
    uint32_t size = LONGEST_PATH;
    return _NSGetExecutablePath(path, &size) == 0 ? path : NULL;
#else
    return readlink("/proc/self/exe", path, LONGEST_PATH - 1) > 0 ? path : NULL;
#endif
}

/* Unlike a pipe, a socket can be written to after the reader's death without a SIGPIPE. */
static bool make_sockets(int ends[2])
{
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return false;
    for (int i = 0; i < 2; i++) {
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
#ifdef SO_NOSIGPIPE
        setsockopt(ends[i], SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int));
#endif
    }
    return true;
}

bool process_start(Arena *arena, const char *const *arguments, Process *process)
{
    (void)arena;
    int ends[2];
    if (!make_sockets(ends))
        return false;
    pid_t child = 0;
    posix_spawn_file_actions_t actions;
    bool started = posix_spawn_file_actions_init(&actions) == 0;
    if (started) {
        started = !posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO) &&
                  !posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) &&
                  !posix_spawnp(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    close(ends[1]);
    if (started)
        *process = (Process){.is_open = true, .child = child, .input = ends[0], .output = ends[0]};
    else
        close(ends[0]);
    return started;
}

void process_stop(Process *process, char ending[32])
{
    int status = 0;
    kill((pid_t)process->child, SIGKILL);
    while (waitpid((pid_t)process->child, &status, 0) < 0 && errno == EINTR) {
    }
    close((int)process->input);
    *process = (Process){0};
    if (WIFSIGNALED(status))
        (void)snprintf(ending, 32, "signal %d", WTERMSIG(status));
    else
        (void)snprintf(ending, 32, "exit status %d", WEXITSTATUS(status));
}

bool process_send(Process *process, const void *data, size_t size)
{
    for (const char *next = data; size;) {
        ssize_t sent = send((int)process->output, next, size, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        next += MAX(sent, 0);
        size -= (size_t)MAX(sent, 0);
    }
    return true;
}

Received process_receive(Process *process, void *data, size_t size, uint32_t seconds)
{
    for (char *next = data; size;) {
        struct pollfd waiting = {.fd = (int)process->input, .events = POLLIN};
        int ready = poll(&waiting, 1, seconds ? (int)seconds * 1000 : -1);
        if (!ready)
            return RECEIVED_LATE;
        ssize_t got = ready < 0 ? -1 : read(waiting.fd, next, size);
        if (!got || (got < 0 && errno != EINTR))
            return RECEIVED_END;
        next += MAX(got, 0);
        size -= (size_t)MAX(got, 0);
    }
    return RECEIVED_ALL;
}

Process process_join_parent(void)
{
    int socket = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, FIRST_FREE_FILE);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    return (Process){.is_open = true, .input = socket, .output = socket};
}

void process_limit_life(uint32_t seconds)
{
    alarm(seconds);
}

void process_default_variable(const char *name, const char *value)
{
    setenv(name, value, 0);
}

void process_leave(int status)
{
    _exit(status);
}
#endif
