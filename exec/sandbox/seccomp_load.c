/* The filter's way from the supervisor to the launcher, and into the kernel. */
#include "exec/sandbox/seccomp.h"

#include "base/fdpass.h"
#include "base/file.h"
#include "exec/sandbox/protocol.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

bool filter_send(int socket, bool trapping, struct error *error)
{
    const struct sock_fprog *program = trapping ? &filter_trapping : &filter_plain;
    return fdpass_send(socket, program->filter, program->len * sizeof *program->filter, -1) ||
           errno == EPIPE || errno == ECONNRESET || fail_errno(error, "cannot send the seccomp filter");
}

static bool traps_calls(const struct filter_program *program)
{
    for (size_t i = 0; i < program->length; i++)
        if (program->code[i].code == (BPF_RET | BPF_K) && program->code[i].k == SECCOMP_RET_USER_NOTIF)
            return true;
    return false;
}

static int load(struct filter_program *program, unsigned long flags)
{
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags,
                        &(struct sock_fprog){.len = program->length, .filter = program->code});
}

static int load_with_listener(struct filter_program *program)
{
    /* The supervisor needs openat2, of Linux 5.6, and by then a trapped call can be told to go on. */
    if (syscall(SYS_openat2, -1, "", NULL, 0) < 0 && errno == ENOSYS)
        return -1;
    /* From Linux 5.19, a signal need not interrupt a call that is being recorded. */
    const int listener =
        load(program, SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
    return listener < 0 && errno == EINVAL ? load(program, SECCOMP_FILTER_FLAG_NEW_LISTENER) : listener;
}

/* The kernel would replace a file named `core` with no call to trap. */
static bool stop_core_dumps(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_CORE, &limit) == 0 &&
           setrlimit(RLIMIT_CORE, &(struct rlimit){0, limit.rlim_max}) == 0;
}

/* A dummy call, made only to be trapped: the supervisor takes the sandbox's root from the first caller, and a
 * command could have changed its own. */
static bool show_root(void)
{
    return fchmod(-1, 0) != 0 && errno == EBADF;
}

bool filter_receive(int socket, struct error *error)
{
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return fail_errno(error, "cannot give up new privileges");
    struct filter_program program;
    for (ssize_t size; (size = read(socket, program.code, sizeof program.code)) > 0;) {
        program.length = (unsigned short)((size_t)size / sizeof *program.code);
        if (!traps_calls(&program))
            return load(&program, 0) == 0 || fail_errno(error, "cannot load the seccomp filter");
        FD_SCOPED listener = load_with_listener(&program);
        const unsigned char message[] = {LAUNCHER_LISTENER, listener < 0 ? (unsigned char)errno : 0};
        if (!fdpass_send(socket, message, sizeof message, listener))
            return fail_errno(error, "cannot pass the seccomp listener on");
        if (listener < 0)
            continue;
        fd_close(&listener);
        return (show_root() && stop_core_dumps()) || fail_errno(error, "cannot prepare for recording");
    }
    return fail(error, "the launcher got no seccomp filter");
}
