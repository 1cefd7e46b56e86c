/* The real filter, on one thread of the test. Arguments are -1 unless a probe says otherwise, which is no
 * descriptor and no address, so a call that gets through does nothing. */
#include "base/vec.h"
#include "exec/sandbox/seccomp.h"
#include "tests/exec/sandbox/abi.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* TRAPPED is the kernel's answer once the listener is closed. The fence answers LET_THROUGH to a call with
 * MARK as its third argument. */
enum { TRAPPED = ENOSYS, LET_THROUGH = EDOM, MARK = 0x5afe5afe };

struct probe {
    const char *name;
    int answer;
    struct {
        unsigned position; /* From 1. */
        long value;
    } arguments[2];
    bool native_only;
};

struct trial {
    const struct probe *probes;
    size_t count;
    bool fenced;
};

static int load(const struct sock_fprog *program, unsigned long flags)
{
    const long result = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, program);
    cr_assert_geq(result, 0, "cannot load a filter: %s", strerror(errno));
    return (int)result;
}

/* Keeps every probe from the kernel, which may well refuse it too. Of two errors, the later filter's wins. */
static void load_fence(void)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, MARK, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | LET_THROUGH),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    load(&(struct sock_fprog){COUNT_OF(code), code}, 0);
}

static void expect_answer(enum abi abi, const struct probe *probe, bool fenced)
{
    const int number = abi_number(abi, probe->name);
    if (number < 0 || (probe->native_only && abi != ABI_NATIVE))
        return;
    long words[ABI_ARGUMENTS] = {-1, -1, fenced ? MARK : -1, -1, -1, -1};
    for (size_t i = 0; i < COUNT_OF(probe->arguments) && probe->arguments[i].position; i++)
        words[probe->arguments[i].position - 1] = probe->arguments[i].value;
    const int answer = (int)-abi_call(abi, number, words);
    cr_expect_eq(answer, probe->answer, "%s with %ld, in ABI %d: %s", probe->name, probe->arguments[0].value,
                 abi, strerror(answer));
}

static void *try_each(void *context)
{
    const struct trial *trial = context;
    cr_assert_eq(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    if (trial->fenced)
        load_fence();
    close(load(&filters[TRAP_CHANGES], SECCOMP_FILTER_FLAG_NEW_LISTENER));
    for (enum abi abi = ABI_NATIVE; abi < ABI_COUNT; abi++)
        for (size_t i = 0; i < trial->count; i++)
            expect_answer(abi, &trial->probes[i], trial->fenced);
    return NULL;
}

static void expect_answers(struct trial trial)
{
    pthread_t thread;
    cr_assert(pthread_create(&thread, NULL, try_each, &trial) == 0 && pthread_join(thread, NULL) == 0);
}

Test(filter, refuses_what_reaches_past_the_namespaces)
{
    static const struct probe probes[] = {
        {"add_key", .answer = EPERM},
        {"keyctl", .answer = EPERM},
        {"request_key", .answer = EPERM},
        {"syslog", .answer = EPERM},
        {"bpf", .answer = EPERM},
        {"perf_event_open", .answer = EPERM},
        {"userfaultfd", .answer = EPERM},
        {"open_by_handle_at", .answer = EPERM},
        {"io_uring_setup", .answer = ENOSYS},
        {"io_uring_enter", .answer = ENOSYS},
        {"io_uring_register", .answer = ENOSYS},
        {"the next new call", .answer = ENOSYS},
        {"ioctl", EPERM, .arguments = {{2, TIOCSTI}}},
        {"ioctl", EPERM, .arguments = {{2, (long)(TIOCSTI | 1ULL << 32)}}},
        {"ioctl", EPERM, .arguments = {{2, TIOCLINUX}}},
        {"socket", EAFNOSUPPORT, {{1, AF_VSOCK}}, .native_only = true},

        {"ioctl", LET_THROUGH, .arguments = {{2, FIONREAD}}},
        {"socket", LET_THROUGH, .arguments = {{1, AF_INET}}},
        {"ptrace", .answer = LET_THROUGH},
        {"personality", .answer = LET_THROUGH},
        {"unshare", .answer = LET_THROUGH},
    };
    expect_answers((struct trial){probes, COUNT_OF(probes), .fenced = true});
}

Test(filter, traps_by_the_arguments)
{
    static const struct probe probes[] = {
        {"openat", TRAPPED, .arguments = {{3, O_WRONLY}}},
        {"openat", TRAPPED, .arguments = {{3, O_RDWR}}},
        {"openat", TRAPPED, .arguments = {{3, O_CREAT}}},
        {"openat", TRAPPED, .arguments = {{3, O_TRUNC}}},
        {"openat", EFAULT, .arguments = {{3, O_RDONLY}}},
        {"fcntl", TRAPPED, .arguments = {{2, F_SETFL}, {3, 0}}},
        {"fcntl", EBADF, .arguments = {{2, F_SETFL}, {3, O_APPEND}}},
        {"pwritev2", EBADF, .arguments = {{6, 0}}},
    };
    expect_answers((struct trial){probes, COUNT_OF(probes), .fenced = false});
}

/* What the others do is undone in test_traps.c. These change nothing that an undo could bring back. */
Test(filter, traps_the_calls_that_leave_no_trace)
{
    static const struct probe probes[] = {
        {"removexattr", .answer = TRAPPED},  {"lremovexattr", .answer = TRAPPED},
        {"fremovexattr", .answer = TRAPPED}, {"removexattrat", .answer = TRAPPED},
        {"file_setattr", .answer = TRAPPED}, {"mount", .answer = TRAPPED},
        {"chroot", .answer = TRAPPED},       {"pivot_root", .answer = TRAPPED},
        {"open_tree", .answer = TRAPPED},    {"open_tree_attr", .answer = TRAPPED},
        {"move_mount", .answer = TRAPPED},
    };
    expect_answers((struct trial){probes, COUNT_OF(probes), .fenced = false});
}
