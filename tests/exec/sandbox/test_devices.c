/* paths.devices and paths.sockets, in the gate and in both ways of making the tree. */
#include "base/file.h"
#include "exec/netns/daemon.h"
#include "tests/exec/script.h"

#include <seccomp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/un.h>
#include <unistd.h>

TestSuite(devices, .init = fixture_open, .fini = fixture_close);

Test(devices, a_granted_socket_can_be_called_and_its_neighbours_stay_hidden)
{
    struct sockaddr_un address = {AF_UNIX, "../.ssh/agent"};
    FD_SCOPED agent = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert(bind(agent, (struct sockaddr *)&address, sizeof address) == 0 && listen(agent, 4) == 0);
    fixture_write("call.py", "import socket, sys\nsocket.socket(socket.AF_UNIX).connect(sys.argv[1])\n");
    expect_each_to_fail(MISSING, ARGV("python3 call.py ../.ssh/agent"));
    fixture_configure("paths: {sockets: [~/.ssh/agent, ~/not-running]}\n");
    must_run("python3 call.py ~/.ssh/agent");
    expect_each_to_fail(MISSING, ARGV("cat ../.ssh/id_ed25519"));
    expect_each_to_fail(READ_ONLY, ARGV("rm ../.ssh/agent", "chmod 0 ../.ssh/agent"));
    expect_verdicts(NULL, &(struct verdict_row){"path.readonly", "rm ~/.ssh/agent"}, 1);
}

/* Root can make a twin of /dev/zero, which the sandbox lacks. Others can only give it a second name. */
Test(devices, a_granted_device_opens)
{
    const char *device = format("%s/gpu", fixture.home);
    cr_assert(mknod(device, S_IFCHR | 0666, makedev(1, 5)) == 0 || symlink("/dev/zero", device) == 0);
    expect_verdicts(NULL, &(struct verdict_row){"path.outside", "head -c 3 ~/gpu"}, 1);
    fixture_configure("paths: {devices: [~/gpu]}\n");
    const char *want = HOST("od", "-An", "-N2", device).out;
    for (int way = 0; way < 2; way++) {
        const struct result result = SAFESH("-c", "od -An -N2 ~/gpu");
        cr_expect_str_eq(result.out, want, "%s", result.err);
        must_run("test -c ~/gpu");
        refuse_call(SCMP_SYS(mount_setattr));
    }
    expect_verdicts("strict", &(struct verdict_row){"allow", "echo x > ~/gpu"}, 1);
}

Test(devices, a_grant_of_the_wrong_kind_is_named)
{
    static const char *const rows[][2] = {
        {"devices: [~/photos]", "is neither a device nor a folder in /dev"},
        {"devices: [/dev]", "the sandbox has its own /dev"},
        {"sockets: [~/photos/keep.jpg]", "keep.jpg is not a socket"},
        {"sockets: [~/holder]", "lies in safesh's own state"},
    };
    must_run("true");
    cr_assert_eq(HOST("sh", "-c", "ln -s ~/.local/state/safesh/*/" NETNS_SOCKET " ~/holder").status, 0);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        fixture_configure(format("paths: {%s}\n", rows[i][0]));
        const struct result result = SAFESH("-c", "true");
        cr_expect_eq(result.status, 125);
        expect_part(result.err, rows[i][1]);
    }
}
