/* The rules of the filter. Only tools/print-filters.c runs this. */
#include "exec/sandbox/seccomp.h"

#include "base/file.h"
#include "base/memfile.h"
#include "base/vec.h"

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PWRITE_NOAPPEND = 0x20, FIRST_PRIVATE_CALL = 0x1000 };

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

static int trap_flag(scmp_filter_ctx filter, int number, const struct call *call, unsigned flag)
{
    return seccomp_rule_add(filter, SCMP_ACT_NOTIFY, number, 1,
                            SCMP_CMP(call->flags - 1U, SCMP_CMP_MASKED_EQ, flag, flag));
}

/* What the arguments show to be harmless is not trapped, and so costs nothing. */
static int trap(scmp_filter_ctx filter, const struct call *call)
{
    static const unsigned changing_flags[] = {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC};
    const int number = seccomp_syscall_resolve_name(call->name);
    if (call->kind == CALL_SET_FLAGS)
        return seccomp_rule_add(filter, SCMP_ACT_NOTIFY, number, 2,
                                SCMP_A1(SCMP_CMP_MASKED_EQ, UINT32_MAX, F_SETFL),
                                SCMP_A2(SCMP_CMP_MASKED_EQ, O_APPEND, 0));
    if (call->kind == CALL_WRITE && call->flags)
        return trap_flag(filter, number, call, PWRITE_NOAPPEND);
    if (call->kind != CALL_OPEN || !call->flags)
        return seccomp_rule_add(filter, SCMP_ACT_NOTIFY, number, 0);
    int result = 0;
    for (size_t i = 0; i < COUNT_OF(changing_flags) && !result; i++)
        result = trap_flag(filter, number, call, changing_flags[i]);
    return result;
}

/* libseccomp's rule for bind or connect covers socketcall. */
static int add_traps(scmp_filter_ctx filter, enum trapping trapping)
{
    int result = 0;
    for (const struct call *call = calls; call < calls + calls_count && !result; call++)
        if (trapping == TRAP_CONNECT ? call->kind == CALL_CONNECT
                                     : !call->number && call->kind != CALL_SOCKETCALL)
            result = trap(filter, call);
    return result;
}

static void emit(struct filter_program *program, struct sock_filter instruction)
{
    program->code[program->length++] = instruction;
}

/* libseccomp cannot carry a call that it does not know over to another ABI, so these go ahead of its code. */
static void add_numbered_traps(struct filter_program *program)
{
    emit(program, (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)));
    for (const struct call *call = calls; call < calls + calls_count; call++) {
        if (!call->number)
            continue;
        emit(program, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call->number, 0, 1));
        emit(program, (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF));
    }
    emit(program, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, CALLS_LAST_KNOWN, 0, 2));
    emit(program, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, FIRST_PRIVATE_CALL, 1, 0));
    emit(program, (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS));
}

static int export_to(struct filter_program *program, scmp_filter_ctx filter)
{
    FD_SCOPED file = memfile_open("", 0);
    const int result = file < 0 ? -errno : seccomp_export_bpf(filter, file);
    if (result)
        return result;
    const size_t room = (BPF_MAXINSNS - program->length) * sizeof *program->code;
    const ssize_t size = pread(file, program->code + program->length, room, 0);
    if (size < 0)
        return -errno;
    program->length += (unsigned short)((size_t)size / sizeof *program->code);
    return 0;
}

bool filter_compile(struct filter_program *program, enum trapping trapping)
{
    program->length = 0;
    /* The filter must not depend on the kernel under which safesh is built. */
    const unsigned level_with_listener = 5;
    scmp_filter_ctx filter = seccomp_api_set(level_with_listener) == 0 ? seccomp_init(SCMP_ACT_ALLOW) : NULL;
    int result = filter ? seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1) : -ENOMEM;
    /* On loading a filter, the kernel runs it once for each call's number. A binary tree makes that quick. */
    if (!result)
        result = seccomp_attr_set(filter, SCMP_FLTATR_CTL_OPTIMIZE, 2);
    if (!result)
        result = add_rules(filter);
    if (trapping == TRAP_CHANGES)
        add_numbered_traps(program);
    if (!result && trapping != TRAP_NOTHING)
        result = add_traps(filter, trapping);
    if (!result)
        result = export_to(program, filter);
    seccomp_release(filter);
    errno = -result;
    return !result;
}

static void number_calls(struct filter_abi *abi, uint32_t arch)
{
    abi->arch = arch;
    for (int number = 0; number <= CALLS_LAST_KNOWN; number++) {
        char *name = seccomp_syscall_resolve_num_arch(arch, number);
        for (size_t i = 0; i < calls_count; i++)
            if (calls[i].number ? calls[i].number == number : name && strcmp(calls[i].name, name) == 0)
                abi->calls[number] = (unsigned char)(i + 1);
        free(name);
    }
}

void filter_number_calls(struct filter_abi abis[FILTER_ABI_COUNT])
{
    number_calls(&abis[0], seccomp_arch_native());
    for (size_t i = 0; i < COUNT_OF(other_abis); i++)
        if (other_abis[i].native == seccomp_arch_native())
            number_calls(&abis[1], other_abis[i].other);
}
