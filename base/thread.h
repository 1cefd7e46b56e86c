/* base/thread.h: a thread for one connection, which nobody waits for. */
#ifndef SAFESH_BASE_THREAD_H
#define SAFESH_BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

static inline bool thread_start_detached(void *(*work)(void *), void *context, size_t stack_bytes)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread;
    const bool started = pthread_create(&thread, &attributes, work, context) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

#endif
