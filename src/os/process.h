/* A child process that its parent talks to through the child's standard input and output. */
#ifndef SPVKIT_OS_PROCESS_H
#define SPVKIT_OS_PROCESS_H

#include "base/arena.h"

/* One end of the conversation. Zeroed, it is closed. */
typedef struct Process {
    bool is_open;
    intptr_t child, job, input, output;
} Process;

typedef enum Received {
    RECEIVED_ALL,
    RECEIVED_END, /* the other end has gone */
    RECEIVED_LATE
} Received;

/* The path of the running program, or NULL if the system does not say. */
const char *process_own_path(Arena *arena);

/* `arguments` ends with NULL. The first is the program, looked for on the PATH if it is a bare
 * name; the others must need no quoting. */
bool process_start(Arena *arena, const char *const *arguments, Process *process);

/* Kills the child if it is still running, and says how it ended, as in "signal 11". */
void process_stop(Process *process, char ending[32]);

bool process_send(Process *process, const void *data, size_t size);

/* With zero `seconds` it waits for ever. */
Received process_receive(Process *process, void *data, size_t size, uint32_t seconds);

/* The rest is for the child. This takes the standard streams for the conversation, sends what
 * others print to standard error, and keeps a crash from leaving a dump or a dialogue box. */
Process process_join_parent(void);

/* Ends this process after so long, in case its parent has been killed. Zero cancels. */
void process_limit_life(uint32_t seconds);

/* Sets an environment variable unless the user has. */
void process_default_variable(const char *name, const char *value);

/* Exits without running any library's clean-up. */
NORETURN void process_leave(int status);

#endif
