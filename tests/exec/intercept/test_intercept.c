#include "base/text.h"
#include "tests/exec/sandbox/abi.h"
#include "tests/exec/script.h"
#include "tests/undo/trial.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(traps, .init = fixture_open, .fini = fixture_close);

static const char prelude[] =
    "import ctypes, fcntl, mmap, os, socket, struct, subprocess, threading\n"
    "libc = ctypes.CDLL(None, use_errno=True)\n"
    "def call(*words):\n"
    "    got = libc.syscall(*[ctypes.c_long(w) if type(w) is int else w for w in words])\n"
    "    assert got >= 0, os.strerror(ctypes.get_errno())\n"
    "    return got\n"
    "def spoil(path): open(path, 'w').write('x')\n";

/* Each line works in a folder of its own, so that a record made for one cannot cover for another. */
static void expect_undone(const char *const *lines)
{
    struct text script = {.arena = &fixture.arena};
    text_printf(&script, "%stop = os.getcwd()\n", prelude);
    for (size_t i = 0; lines[i]; i++) {
        fixture_write(format("t/%zu/f", i), format("%100000s", "large enough not to be copied in any case"));
        fixture_write(format("t/%zu/d/g", i), "another text\n");
        /* A chown shows by taking the set-user-id bit away. */
        cr_assert(chmod(format("t/%zu/f", i), 04755) == 0 && chmod(format("t/%zu/d/g", i), 04755) == 0);
        cr_assert_eq(mkdir(format("t/%zu/vacant", i), 0755), 0);
        cr_assert_eq(symlink("f", format("t/%zu/to-f", i)), 0);
        cr_assert_eq(symlink("d/missing", format("t/%zu/dangling", i)), 0);
        text_printf(&script, "os.chdir(top + '/t/%zu')\n%s\n", i, lines[i]);
    }
    fixture_write("change.py", text_string(&script));
    expect_undone_exactly("python3 change.py");
}

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): some rows are long */
Test(traps, every_kind_of_call_is_recorded)
{
    expect_undone(ARGV(
        "os.open('f', os.O_RDONLY | os.O_TRUNC)", "os.open('new', os.O_RDONLY | os.O_CREAT)",
        "os.truncate('to-f', 2)", "os.ftruncate(os.open('f', os.O_WRONLY | os.O_APPEND), 2)",
        "fd = os.open('f', os.O_WRONLY | os.O_APPEND); fcntl.fcntl(fd, fcntl.F_SETFL, 0); os.pwrite(fd, "
        "b'x', 0)",
        "try: os.pwritev(os.open('f', os.O_WRONLY | os.O_APPEND), [b'x'], 0, 0x20)\nexcept Exception: pass",
        "mmap.mmap(os.open('f', os.O_RDWR | os.O_APPEND), 0)[0] = 1", "os.chmod('to-f', 0o600)",
        "os.fchmod(os.open('f', os.O_RDONLY), 0o600)", "os.utime(os.open('f', os.O_RDONLY), (1, 1))",
        "os.utime('to-f', (1, 1), follow_symlinks=False)", "os.utime('d/', (1, 1))", "os.chmod('.', 0o700)",
        "libc.syscall(452, os.open('f', os.O_PATH), b'', 0o600, 0x1000)", "os.mkfifo('fifo')",
        "os.mkdir('made/')", "os.symlink('f', 'link')", "os.link('f', 'hard'); spoil('hard')",
        "os.unlink('to-f')", "os.rename('d/', 'e'); spoil('e/g')",
        "assert libc.renameat2(-100, b'f', -100, b'd', 2) == 0",
        "socket.socket(socket.AF_UNIX).bind('socket')",
        "fd = os.open('.', os.O_TMPFILE | os.O_WRONLY); "
        "assert libc.linkat(-100, b'/proc/self/fd/%d' % fd, -100, b'named', 0x400) == 0",
        "call(437, os.open('d', os.O_PATH), b'/../g', struct.pack('QQQ', os.O_WRONLY | os.O_TRUNC, 0, 16), "
        "24)"));
}

Test(traps, every_spelling_of_a_path_is_followed)
{
    expect_undone(ARGV("spoil('to-f')", "spoil('dangling')", "spoil('d/../f')", "spoil('.//d/./g')",
                       "spoil('/../..' + os.getcwd() + '/f')", "spoil('/proc/self/cwd/f')",
                       "spoil('/proc/%d/root%s/f' % (os.getpid(), os.getcwd()))",
                       "spoil('/dev/fd/%d' % os.open('f', os.O_RDONLY))",
                       "os.unlink('/proc/thread-self/fd/%d/g' % os.open('d', os.O_RDONLY))",
                       "os.unlink('g', dir_fd=os.open('d', os.O_RDONLY))",
                       "os.symlink(os.getcwd(), '/tmp/way'); spoil('/tmp/way/f')",
                       "fd = os.open('f', os.O_RDONLY); os.unlink('f'); spoil('/dev/fd/%d' % fd)",
                       "os.mkdir('x (deleted)'); os.chdir('x (deleted)'); spoil('f')",
                       "t = threading.Thread(target=spoil, args=['f']); t.start(); t.join()",
                       "libc.prctl(4, 0, 0, 0, 0); os.fchmod(os.open('f', os.O_RDONLY), 0o600)",
                       "os.unlink('g', dir_fd=os.open('d', os.O_RDONLY))",
                       "spoil('/dev/fd/%d' % os.open('f', os.O_RDONLY))"));
}

Test(traps, a_call_that_failed_does_not_hide_a_later_change)
{
#define TRY(call) "try: " call "\nexcept OSError: pass\n"
    expect_undone(ARGV(
        TRY("open('d/g', 'x')") "spoil('d/g')", TRY("open('e/g', 'x')") "os.symlink('d', 'e'); spoil('e/g')",
        TRY("open('e/g', 'x')") "os.rename('d', 'e'); spoil('e/g')",
        TRY("spoil('e/g')") "os.mkdir('e'); spoil('e/g')", TRY("os.rename('f', 'e/g')") "spoil('e')",
        "os.symlink('d', 'e'); open('e/new', 'x')"));
#undef TRY
}

/* With no ids mapped, which root could not do in there, files can be changed but not made. */
Test(traps, a_nested_sandbox_is_recorded_under_the_real_names)
{
    expect_undone(
        ARGV("os.mkdir('/tmp/a'); os.mkdir('/tmp/b'); assert libc.unshare(0x10020000) == 0; "
             "assert libc.mount(b'.', b'/tmp/a', None, 0x5000, None) == 0; os.truncate('/tmp/a/d/g', 1); "
             "os.fchmod(os.open('/tmp/a/f', os.O_RDONLY), 0o600)",
             "assert libc.mount(b'f', b'd/g', None, 0x1000, None) == 0; os.truncate('d/g', 1)",
             "os.chroot('d'); os.truncate('/../g', 1)"));
}

Test(traps, a_nested_bwrap_is_recorded)
{
    if (geteuid() == 0)
        cr_skip_test("root cannot map its ids in a nested sandbox");
    expect_undone(
        ARGV("subprocess.check_call('bwrap --ro-bind / / --tmpfs /tmp --bind d /tmp/d --bind /var/tmp /tmp/v "
             "touch /tmp/own /tmp/v/private /tmp/d/g /tmp/d/new'.split())"));
}
/* NOLINTEND(bugprone-suspicious-missing-comma) */

/* `raw` copies strings to where 32 bits reach. It lets a recent call, a flag or ACLs be missing. */
static const char raw_prelude[] =
    "import errno\n"
    "word, acl = 'I' if abi else 'L', b'system.posix_acl_access'\n"
    "private = struct.pack('I' + 'HHi' * 3, 2, 1, 6, -1, 4, 0, -1, 32, 0, -1)\n"
    "low = mmap.mmap(-1, 1 << 16, mmap.MAP_PRIVATE | (0x40 if abi else 0))\n"
    "def at(data):\n"
    "    address = ctypes.addressof(ctypes.c_char.from_buffer(low, low.tell()))\n"
    "    low.write(data + bytes(8 - len(data) % 8))\n"
    "    return address\n"
    "def raw(number, *words):\n"
    "    words = (ctypes.c_long * 6)(*[at(w) if type(w) is bytes else w for w in words])\n"
    "    got = ctypes.CDLL(top + '/abi.so').abi_call(abi, ctypes.c_long(number), words)\n"
    "    assert got >= 0 or -got == errno.ENOTSUP or (-got == errno.ENOSYS and number > 450), got\n"
    "def wide(n): return [n, 0] if abi else [n]\n"
    "def d(): return os.open('d', os.O_PATH)\n"
    "def reading(): return os.open('f', os.O_RDONLY)\n"
    "def appending(): return os.open('f', os.O_WRONLY | os.O_APPEND)\n"
    "def unix(): return socket.socket(socket.AF_UNIX).detach()\n";

/* Each makes a change that no other trapped call would save the file for. test_filter.c has the rest. */
static const struct {
    const char *name, *line; /* `n` is the call's number. */
} raw_calls[] = {
    {"open", "raw(n, b'to-f', os.O_TRUNC)"},
    {"openat", "raw(n, d(), b'g', os.O_TRUNC)"},
    {"openat2", "raw(n, d(), b'g', struct.pack('QQQ', os.O_TRUNC, 0, 0), 24)"},
    {"creat", "raw(n, b'to-f', 0)"},
    {"truncate", "raw(n, b'to-f', 2)"},
    {"truncate64", "raw(n, b'to-f', 2, 0)"},
    {"ftruncate", "raw(n, appending(), 2)"},
    {"ftruncate64", "raw(n, appending(), 2, 0)"},
    {"fallocate", "raw(n, appending(), 3, *wide(0), *wide(9))"},
    {"pwritev2", "raw(n, appending(), struct.pack(word * 2, at(b'x'), 1), 1, 0, 0, 0x20)"},
    {"fcntl", "raw(n, fd := appending(), fcntl.F_SETFL, 0); os.pwrite(fd, b'x', 0)"},
    {"fcntl64", "raw(n, fd := appending(), fcntl.F_SETFL, 0); os.pwrite(fd, b'x', 0)"},
    {"chmod", "raw(n, b'to-f', 0o600)"},
    {"fchmod", "raw(n, reading(), 0o600)"},
    {"fchmodat", "raw(n, d(), b'g', 0o600)"},
    {"fchmodat2", "raw(n, d(), b'g', 0o600, 0)"},
    {"chown", "raw(n, b'to-f', -1, -1)"},
    {"chown32", "raw(n, b'to-f', -1, -1)"},
    {"lchown", "raw(n, b'f', -1, -1)"},
    {"lchown32", "raw(n, b'f', -1, -1)"},
    {"fchown", "raw(n, reading(), -1, -1)"},
    {"fchown32", "raw(n, reading(), -1, -1)"},
    {"fchownat", "raw(n, d(), b'g', -1, -1, 0)"},
    {"utime", "raw(n, b'to-f', bytes(32))"},
    {"utimes", "raw(n, b'to-f', bytes(32))"},
    {"futimesat", "raw(n, d(), b'g', bytes(32))"},
    {"utimensat", "raw(n, d(), b'g', bytes(32), 0)"},
    {"utimensat_time64", "raw(n, d(), b'g', bytes(32), 0)"},
    {"setxattr", "raw(n, b'to-f', acl, private, 28, 0)"},
    {"lsetxattr", "raw(n, b'f', acl, private, 28, 0)"},
    {"fsetxattr", "raw(n, reading(), acl, private, 28, 0)"},
    {"setxattrat", "raw(n, d(), b'g', 0, acl, struct.pack('QII', at(private), 28, 0), 16)"},
    {"unlink", "raw(n, b'to-f')"},
    {"unlinkat", "raw(n, d(), b'g', 0)"},
    {"rmdir", "raw(n, b'vacant')"},
    {"mknod", "raw(n, b'new', 0o10600, 0)"},
    {"mknodat", "raw(n, d(), b'new', 0o10600, 0)"},
    {"mkdir", "raw(n, b'new', 0o700)"},
    {"mkdirat", "raw(n, d(), b'new', 0o700)"},
    {"symlink", "raw(n, b'f', b'new')"},
    {"symlinkat", "raw(n, b'g', d(), b'new')"},
    {"link", "raw(n, b'f', b'new')"},
    {"linkat", "raw(n, d(), b'g', d(), b'new', 0)"},
    {"rename", "raw(n, b'f', b'd/g')"},
    {"renameat", "raw(n, d(), b'g', d(), b'new')"},
    {"renameat2", "raw(n, d(), b'g', d(), b'new', 0)"},
    {"bind", "raw(n, unix(), struct.pack('H3s', socket.AF_UNIX, b'new'), 5)"},
    {"socketcall",
     "raw(n, 2, struct.pack('III', unix(), at(struct.pack('H3s', socket.AF_UNIX, b'new')), 5))"},
};

Test(traps, each_call_is_undone_in_each_abi)
{
    const struct result built = HOST("cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-I", fixture.source, "-o",
                                     "abi.so", format("%s/tests/exec/sandbox/abi_call.c", fixture.source));
    cr_assert_eq(built.status, 0, "%s", built.err);
    struct strings lines = {0};
    for (enum abi abi = ABI_NATIVE; abi < ABI_COUNT; abi++) {
        strings_add(&fixture.arena, &lines, format("abi = %d\n%s", abi, raw_prelude));
        for (size_t i = 0; i < COUNT_OF(raw_calls); i++) {
            const int number = abi_number(abi, raw_calls[i].name);
            if (number >= 0)
                strings_add(&fixture.arena, &lines, format("n = %d; %s", number, raw_calls[i].line));
        }
    }
    expect_undone(lines.items);
}

Test(traps, failing_calls_keep_their_own_errors)
{
    fixture_write(
        "errors.py",
        format("%simport errno\n"
               "os.symlink('loop', 'loop')\n"
               "for each in [lambda: spoil('no/f'), lambda: spoil('a.txt/f'), lambda: spoil('loop'),\n"
               "    lambda: spoil('src'), lambda: spoil(''), lambda: spoil('x' * 5000),\n"
               "    lambda: os.mkdir('.git'), lambda: os.mkdir('.'), lambda: os.fchmod(99, 0),\n"
               "    lambda: os.rename('a.txt', '/tmp/a'), lambda: spoil('/usr/x')]:\n"
               "    try: each()\n"
               "    except OSError as e: print(errno.errorcode[e.errno], end=' ')\n",
               prelude));
    const struct result result = SAFESH("-c", "python3 errors.py");
    cr_expect_str_eq(result.out,
                     "ENOENT ENOTDIR ELOOP EISDIR ENOENT ENAMETOOLONG EEXIST EEXIST EBADF EXDEV EROFS ",
                     "%s%s", result.out, result.err);
    cr_expect_str_empty(result.err, "%s", result.err);
}

Test(traps, a_script_cannot_make_or_move_a_protected_name)
{
    fixture_configure("paths: {protect: [src/a.c, conf/key]}\n");
    cr_assert_eq(symlink("notes", ".cursor"), 0);
    cr_assert_eq(HOST("rm", "-rf", ".git/hooks").status, 0);
    expect_each_to_fail(READ_ONLY, ARGV(": >.envrc", "mkdir .codex", "ln -s a.txt .mcp.json",
                                        "ln a.txt .mcp.json", "mv a.txt .envrc", "ln -s .envrc way && : >way",
                                        "rm .cursor", "mv .cursor x", "mv src lib", "ln -s tests conf",
                                        "mkdir c && : >c/key && mv c conf", "mkdir .git/hooks"));
    const struct result result = script_run("mkdir conf && : >conf/other && : >tests/.envrc && : >.envrc");
    cr_expect(fixture_exists("tests/.envrc"));
    expect_part(result.err, ".envrc is protected");
}

Test(traps, only_git_makes_a_repository)
{
    cr_assert_eq(HOST("rm", "-rf", ".git").status, 0);
    fixture_write("make.sh", "mkdir .git\n");
    cr_expect_neq(SAFESH("--workspace", ".", "-c", "sh make.sh").status, 0);
    cr_expect(!fixture_exists(".git"));
    cr_expect_eq(SAFESH("--workspace", ".", "-c", "git init").status, 0);
    cr_expect(fixture_exists(".git/HEAD"));
}

Test(traps, git_checks_out_a_protected_name_but_its_hooks_cannot_make_one)
{
    cr_assert_eq(HOST("sh", "-c",
                      "git checkout -q topic && echo x >.envrc && git add -f .envrc && git commit -qm x && "
                      "git checkout -q main")
                     .status,
                 0);
    fixture_write(".git/hooks/post-checkout", "#!/bin/sh\ntouch .mcp.json\nexit 0\n");
    cr_assert_eq(chmod(".git/hooks/post-checkout", 0755), 0);
    expect_part(SAFESH("-c", "git checkout topic").err, ".mcp.json is protected");
    cr_expect(fixture_exists(".envrc") && !fixture_exists(".mcp.json"));
    must_run("git checkout main");
    cr_expect(!fixture_exists(".envrc"));
}

Test(traps, git_makes_the_hooks_folder_but_no_hook)
{
    cr_assert_eq(HOST("rm", "-rf", ".git/hooks").status, 0);
    fixture_write("kit/post-checkout", "#!/bin/sh\nmkdir -p .github/hooks; touch .github/hooks/a.json\n"
                                       "mkdir .git/hooks; cd .git/hooks; touch a.sample pre-push\n"
                                       "ln -s /bin/sh /tmp/git; /tmp/git -c ': >pre-commit' checkout\n"
                                       "/tmp/git -c ': >../mine' checkout; true\n");
    fixture_configure("paths: {protect: [.git/mine]}\n");
    cr_assert_eq(HOST("sh", "-c", "chmod +x kit/*; git config core.hooksPath kit").status, 0);
    must_run("git checkout topic");
    const char *hooks = HOST("ls", ".git/hooks").out;
    cr_expect_str_eq(hooks, "a.sample\n", "%s", hooks);
    cr_expect_str_empty(HOST("ls", ".github/hooks").out);
    cr_expect(!fixture_exists(".git/mine"));
}

/* Runs safesh under a filter that traps nothing, but has the one listener. */
#define WITHOUT_LISTENER(...) HOST("python3", "../hold.py", fixture.program, __VA_ARGS__)

static void write_listener_holder(void)
{
    fixture_write("../hold.py",
                  format("%simport sys\n"
                         "code = ctypes.create_string_buffer(struct.pack('HBBI', 6, 0, 0, 0x7fff0000))\n"
                         "libc.prctl(38, 1, 0, 0, 0)\n"
                         "held = call(%d, 1, 8, struct.pack('HP', 1, ctypes.addressof(code)))\n"
                         "sys.exit(subprocess.call(sys.argv[1:]))\n",
                         prelude, SYS_seccomp));
}

Test(traps, without_a_listener_a_remote_that_a_command_adds_is_not_the_users)
{
    write_listener_holder();
    fixture_configure("undo: {required: false}\n");
    const char *other = format("%s/other.git", fixture.home), *later = format("%s/later.git", fixture.home);
    cr_assert_eq(HOST("git", "clone", "-q", "--bare", ".", other).status, 0);
    cr_assert_eq(HOST("git", "clone", "-q", "--bare", ".", later).status, 0);
    cr_assert_eq(WITHOUT_LISTENER("-c", "git init -q made").status, 0);
    for (const char *const *git = ARGV("git", "git -C made"); *git; git++) {
        cr_assert_eq(WITHOUT_LISTENER("-c", format("%s remote add other %s", *git, other)).status, 0);
        expect_part(WITHOUT_LISTENER("-c", format("%s fetch other", *git)).err,
                    "not appear to be a git repo");
    }
    cr_assert_eq(HOST("git", "remote", "add", "later", later).status, 0);
    cr_expect_eq(WITHOUT_LISTENER("-c", "git fetch later").status, 0);
}

Test(traps, without_a_listener_writing_stops_unless_the_user_says_otherwise)
{
    write_listener_holder();
    const struct result stopped = WITHOUT_LISTENER("-c", "touch made");
    cr_expect_eq(stopped.status, 125);
    expect_part(stopped.err, "undo: {required: false}");
    cr_expect(!fixture_exists("made"));
    cr_expect_eq(WITHOUT_LISTENER("-c", "cat a.txt").status, 0);
    expect_part(WITHOUT_LISTENER("doctor").out, "fail  undo");
    expect_part(SAFESH("doctor").out, "ok    undo");

    fixture_configure("undo: {required: false}\n");
    cr_expect_eq(WITHOUT_LISTENER("-c", "touch made").status, 0);
    cr_expect(fixture_exists("made"));
    expect_part(WITHOUT_LISTENER("doctor").out, "note  undo");
}

Test(traps, a_stalled_reader_holds_up_neither_changes_nor_signals, .timeout = 60)
{
    const struct child child = script_start("head -c 100000 /dev/zero; : >made; exec sleep 50\n");
    while (!fixture_exists("made"))
        usleep(10000);
    cr_assert_eq(kill(child.pid, SIGTERM), 0);
    siginfo_t ended;
    cr_assert_eq(waitid(P_PID, (id_t)child.pid, &ended, WEXITED | WNOWAIT), 0);
    cr_expect_eq(child_finish(child).status, 128 + SIGTERM);
}

Test(traps, a_file_given_as_input_cannot_be_written)
{
    fixture_write("../input", "one\ntwo\n");
    fixture_write("read.sh", "read -r line; echo $line; true >/dev/stdin; chmod 0 /dev/stdin\n");
    const struct result result =
        HOST("sh", "-c", "{ \"$0\" -c 'sh read.sh'; cat; } <../input", fixture.program);
    cr_expect_str_eq(result.out, "one\ntwo\n", "%s%s", result.out, result.err);
    cr_expect_str_eq(fixture_read("../input"), "one\ntwo\n");
    cr_expect_str_eq(HOST("stat", "-c", "%a", "../input").out, "644\n");
    const struct result large =
        HOST("sh", "-c", "seq 200000 >../input; \"$0\" -c 'wc -l' <../input", fixture.program);
    cr_expect_str_eq(large.out, "200000\n");
}

Test(traps, another_users_id_is_refused_as_it_is_outside)
{
    fixture_write("ids.py",
                  "import os\n"
                  "def errno(call, *arguments):\n"
                  "    try: return call(*arguments) or 0\n"
                  "    except OSError as error: return error.errno\n"
                  "print(errno(os.chown, 'a.txt', 4321, -1), errno(os.chown, '/tmp', -1, 4321),\n"
                  "      errno(os.setuid, 4321), errno(os.setresgid, -1, 4321, -1),\n"
                  "      errno(os.chown, 'missing', 4321, 0), errno(os.chown, 'a.txt', os.getuid(), -1))\n");
    expect_output("python3 ids.py", "1 1 1 1 2 0\n");
}
