/* The filter at run time: its way from the supervisor into the kernel, and the names of the calls it traps.
 */
#include "exec/sandbox/seccomp.h"

#include "base/fdpass.h"
#include "base/file.h"
#include "exec/sandbox/protocol.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

const struct call *filter_find_call(const struct seccomp_data *data)
{
    const struct filter_abi *abi = &filter_abis[data->arch != filter_abis[0].arch];
    const bool is_known = data->arch == abi->arch && data->nr >= 0 && data->nr <= CALLS_LAST_KNOWN;
    return is_known && abi->calls[data->nr] ? &calls[abi->calls[data->nr] - 1] : NULL;
}

bool filter_send(int socket, enum trapping trapping, struct error *error)
{
    return fdpass_send(socket, &trapping, sizeof trapping, -1) || errno == EPIPE || errno == ECONNRESET ||
           fail_errno(error, "cannot send the seccomp filter");
}

static int load(const struct sock_fprog *program, unsigned long flags)
{
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, program);
}

static int load_with_listener(const struct sock_fprog *program)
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

bool filter_receive(int socket, struct error *error)
{
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return fail_errno(error, "cannot give up new privileges");
    for (enum trapping trapping; read(socket, &trapping, sizeof trapping) == sizeof trapping;) {
        if (trapping == TRAP_NOTHING)
            return load(&filters[trapping], 0) == 0 || fail_errno(error, "cannot load the seccomp filter");
        FD_SCOPED listener = load_with_listener(&filters[trapping]);
        const unsigned char message[] = {LAUNCHER_LISTENER, listener < 0 ? (unsigned char)errno : 0};
        if (!fdpass_send(socket, message, sizeof message, listener))
            return fail_errno(error, "cannot pass the seccomp listener on");
        if (listener < 0)
            continue;
        return trapping == TRAP_CONNECT || stop_core_dumps() ||
               fail_errno(error, "cannot prepare for recording");
    }
    return fail(error, "the launcher got no seccomp filter");
}
