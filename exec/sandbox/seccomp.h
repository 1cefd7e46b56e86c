/* exec/sandbox/seccomp.h: the seccomp filter. It is compiled when safesh is built, since libseccomp can crash
 * or loop when memory is short. The supervisor chooses one of its forms, and the launcher loads that. */
#ifndef SAFESH_EXEC_SANDBOX_SECCOMP_H
#define SAFESH_EXEC_SANDBOX_SECCOMP_H

#include "base/error.h"
#include "exec/sandbox/syscalls.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdint.h>

/* Which calls of exec/sandbox/syscalls.h wait for a listener. */
enum trapping { TRAP_CHANGES, TRAP_CONNECT, TRAP_NOTHING, TRAPPING_COUNT };

struct filter_program {
    struct sock_filter code[BPF_MAXINSNS];
    unsigned short length;
};

/* On failure errno holds the cause. */
MUST_CHECK bool filter_compile(struct filter_program *program, enum trapping trapping);

/* The filter admits the native ABI and at most one other. */
struct filter_abi {
    uint32_t arch;
    unsigned char calls[CALLS_LAST_KNOWN + 1]; /* By number: the index in `calls` plus 1, or 0. */
};
enum { FILTER_ABI_COUNT = 2 };
/* `abis` must be zeroed. */
void filter_number_calls(struct filter_abi abis[FILTER_ABI_COUNT]);

/* What these gave at build time. */
extern const struct sock_fprog filters[TRAPPING_COUNT];
extern const struct filter_abi filter_abis[FILTER_ABI_COUNT];

/* NULL if it is not among `calls`. */
const struct call *filter_find_call(const struct seccomp_data *data);

/* `socket` must keep messages whole. A peer that is already gone is no failure. If calls are trapped, the
 * launcher answers with LAUNCHER_LISTENER: either the descriptor comes with it, or an errno follows it and
 * the launcher waits for another choice. */
MUST_CHECK bool filter_send(int socket, enum trapping trapping, struct error *error);
/* Puts this process and all its descendants under the filter. */
MUST_CHECK bool filter_receive(int socket, struct error *error);

#endif
