/* exec/sandbox/seccomp.h: the seccomp filter. It is compiled when safesh is built, since libseccomp can crash
 * or loop when memory is short. The supervisor chooses one of its two forms, and the launcher loads that. */
#ifndef SAFESH_EXEC_SANDBOX_SECCOMP_H
#define SAFESH_EXEC_SANDBOX_SECCOMP_H

#include "base/error.h"

#include <linux/filter.h>

struct filter_program {
    struct sock_filter code[BPF_MAXINSNS];
    unsigned short length;
};

/* On failure errno holds the cause. */
MUST_CHECK bool filter_compile(struct filter_program *program, bool trapping);
/* What it gave at build time. */
extern const struct sock_fprog filter_plain, filter_trapping;

/* `socket` must keep messages whole. A peer that is already gone is no failure. With `trapping`, the calls of
 * exec/sandbox/syscalls.h wait for a listener, and the launcher answers with LAUNCHER_LISTENER: either the
 * descriptor comes with it, or an errno follows it and the launcher waits for another filter. */
MUST_CHECK bool filter_send(int socket, bool trapping, struct error *error);
/* Puts this process and all its descendants under the filter. */
MUST_CHECK bool filter_receive(int socket, struct error *error);

#endif
