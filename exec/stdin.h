/* exec/stdin.h: gives a file to the command through a pipe. With the file's own descriptor, the command could
 * open it again for writing, as /dev/stdin, wherever on the host it lies. */
#ifndef SAFESH_EXEC_STDIN_H
#define SAFESH_EXEC_STDIN_H

#include <sys/types.h>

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

#endif
