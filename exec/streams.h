/* exec/streams.h: the command's stdin, stdout and stderr, seen from outside the sandbox. */
#ifndef SAFESH_EXEC_STREAMS_H
#define SAFESH_EXEC_STREAMS_H

#include "exec/execution.h"

#include <pthread.h>
#include <sys/types.h>

/* A file on stdin goes through a pipe. With the file's own fd, the command could open it again for writing,
 * as /dev/stdin, wherever on the host it lies. */
struct stdin_pipe {
    int file;           /* Borrowed. */
    int reader, writer; /* -1 when there is nothing to feed, and the writer also at the file's end. */
    off_t start, next;
};

#define STDIN_PIPE_NONE ((struct stdin_pipe){.reader = -1, .writer = -1})

/* Gives a new descriptor for the command's standard input, or -1 with errno set. `input` is -1 for none. */
int stdin_pipe_open(struct stdin_pipe *stdin_pipe, int input);
/* When the writer has room. */
void stdin_pipe_more(struct stdin_pipe *stdin_pipe);
/* Leaves the file's offset after what the command has read. */
void stdin_pipe_close(struct stdin_pipe *stdin_pipe);

/* Copies the output to the sinks on a thread of its own, so that a stalled reader holds up neither the
 * journal, nor the limits, nor signals. */
struct output_copier {
    int *out, *err; /* The pipes. Each is closed, leaving -1, when it ends or its reader does. */
    const struct execution *execution;
    uint64_t bytes_left;
    pthread_t thread;
    /* The ends of one socket. `events` gets a byte when the output limit is passed, and ends with the thread.
     */
    int events, thread_end;
};

/* Start with the first three fields set. Whether a pipe holds any bytes. Closes one that has ended empty. */
bool output_copier_has_work(const struct output_copier *copier);
/* False leaves errno. */
MUST_CHECK bool output_copier_start(struct output_copier *copier);
/* The thread then ends once it has passed on what is in the pipes. */
void output_copier_drain(const struct output_copier *copier);
/* Waits for that, or with `at_once` drops what is left. */
void output_copier_finish(struct output_copier *copier, bool at_once);

#endif
