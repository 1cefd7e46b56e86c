#include "exec/filter.h"

#include "base/vec.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

/* What reaches past the namespaces. Debuggers, sanitizers and nested sandboxes keep ptrace, personality,
 * unshare and mount; what needs a capability on the host fails without being listed. */
static const struct {
    int call, answer;
} refused_calls[] = {
    /* The user's keyrings are inherited, and hold credentials. */
    {SCMP_SYS(add_key), EPERM},
    {SCMP_SYS(keyctl), EPERM},
    {SCMP_SYS(request_key), EPERM},
    /* The kernel's log, and its riskier interfaces. */
    {SCMP_SYS(syslog), EPERM},
    {SCMP_SYS(bpf), EPERM},
    {SCMP_SYS(perf_event_open), EPERM},
    {SCMP_SYS(userfaultfd), EPERM},
    {SCMP_SYS(open_by_handle_at), EPERM},
    /* Does I/O that no filter sees. On ENOSYS, runtimes fall back to ordinary calls. */
    {SCMP_SYS(io_uring_setup), ENOSYS},
    {SCMP_SYS(io_uring_enter), ENOSYS},
    {SCMP_SYS(io_uring_register), ENOSYS},
};

/* These type into a terminal. */
static const unsigned refused_ioctls[] = {TIOCSTI, TIOCLINUX};

/* The other ABIs that a kernel runs, each with its own call numbers. A call in any further one, such as x32,
 * kills its thread. */
static const struct {
    uint32_t native, other;
} other_abis[] = {
    {SCMP_ARCH_X86_64, SCMP_ARCH_X86},
    {SCMP_ARCH_AARCH64, SCMP_ARCH_ARM},
};

/* The kernel reads only the low half of these arguments, so the high half must not matter. */
static int refuse_argument(scmp_filter_ctx filter, int call, unsigned index, unsigned value, unsigned answer)
{
    return seccomp_rule_add(filter, SCMP_ACT_ERRNO(answer), call, 1,
                            SCMP_CMP(index, SCMP_CMP_MASKED_EQ, UINT32_MAX, value));
}

/* Gives 0 or a negative errno, like libseccomp. */
static int add_rules(scmp_filter_ctx filter)
{
    /* A vsock ignores the network namespace. This rule precedes the other ABIs because behind i386's
     * socketcall the family cannot be seen, and every socket would be refused. */
    int result = refuse_argument(filter, SCMP_SYS(socket), 0, AF_VSOCK, EAFNOSUPPORT);
    for (size_t i = 0; i < COUNT_OF(other_abis) && !result; i++)
        if (other_abis[i].native == seccomp_arch_native())
            result = seccomp_arch_add(filter, other_abis[i].other);
    for (size_t i = 0; i < COUNT_OF(refused_calls) && !result; i++)
        result = seccomp_rule_add(filter, SCMP_ACT_ERRNO((unsigned)refused_calls[i].answer),
                                  refused_calls[i].call, 0);
    for (size_t i = 0; i < COUNT_OF(refused_ioctls) && !result; i++)
        result = refuse_argument(filter, SCMP_SYS(ioctl), 1, refused_ioctls[i], EPERM);
    return result;
}

bool filter_send(int socket, struct error *error)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int result = filter ? seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1) : -ENOMEM;
    if (!result)
        result = add_rules(filter);
    if (!result)
        result = seccomp_export_bpf(filter, socket);
    seccomp_release(filter);
    errno = -result;
    return !result || errno == EPIPE || fail_errno(error, "cannot build the seccomp filter");
}

bool filter_receive(int socket, struct error *error)
{
    struct sock_filter code[BPF_MAXINSNS];
    const ssize_t size = read(socket, code, sizeof code);
    if (size <= 0)
        return fail(error, "the launcher got no seccomp filter");
    const struct sock_fprog program = {.len = (unsigned short)((size_t)size / sizeof *code), .filter = code};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
        return fail_errno(error, "cannot load the seccomp filter");
    return true;
}
