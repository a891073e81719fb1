/* Threads and a lock. C11's <threads.h> is missing from macOS and MinGW. */
#ifndef SPVKIT_OS_THREAD_H
#define SPVKIT_OS_THREAD_H

#include "base/base.h"

#ifdef _WIN32
typedef void *NativeThread;
typedef void *NativeMutex; /* an SRWLOCK */
#else
#include <pthread.h>
typedef pthread_t NativeThread;
typedef pthread_mutex_t NativeMutex;
#endif

/* It must stay where it is until it is joined. */
typedef struct Thread {
    NativeThread native;
    void (*work)(void *);
    void *argument;
} Thread;

typedef struct Mutex {
    NativeMutex native;
} Mutex;

/* Returns false if the system has no thread to give. */
bool thread_start(Thread *thread, void (*work)(void *), void *argument);
void thread_join(Thread *thread);

/* How many cores this process may use; at least 1. */
uint32_t thread_core_count(void);

void mutex_init(Mutex *mutex);
void mutex_destroy(Mutex *mutex);
void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);

#endif
