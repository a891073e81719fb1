#ifndef _WIN32
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE
#endif

#include "os/thread.h"

/* As much as a main thread has on Linux, so that a job fares the same on any thread. */
enum {
    STACK_SIZE = 8 << 20
};

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

static unsigned __stdcall enter(void *argument)
{
    Thread *thread = argument;
    thread->work(thread->argument);
    return 0;
}

bool thread_start(Thread *thread, void (*work)(void *), void *argument)
{
    *thread = (Thread){.work = work, .argument = argument};
    thread->native = (HANDLE)_beginthreadex(NULL, STACK_SIZE, enter, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->native != NULL;
}

void thread_join(Thread *thread)
{
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}

uint32_t thread_core_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return MAX(system.dwNumberOfProcessors, 1);
}

void mutex_init(Mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

void mutex_destroy(Mutex *mutex)
{
    (void)mutex;
}

void mutex_lock(Mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void mutex_unlock(Mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}
#else
#include <sched.h>
#include <unistd.h>

static void *enter(void *argument)
{
    Thread *thread = argument;
    thread->work(thread->argument);
    return NULL;
}

bool thread_start(Thread *thread, void (*work)(void *), void *argument)
{
    *thread = (Thread){.work = work, .argument = argument};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool started = pthread_create(&thread->native, &attributes, enter, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void thread_join(Thread *thread)
{
    pthread_join(thread->native, NULL);
}

uint32_t thread_core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

void mutex_init(Mutex *mutex)
{
    pthread_mutex_init(&mutex->native, NULL);
}

void mutex_destroy(Mutex *mutex)
{
    pthread_mutex_destroy(&mutex->native);
}

void mutex_lock(Mutex *mutex)
{
    pthread_mutex_lock(&mutex->native);
}

void mutex_unlock(Mutex *mutex)
{
    pthread_mutex_unlock(&mutex->native);
}
#endif
