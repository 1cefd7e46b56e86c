/* Each kind of damage is undone exactly. */
#include "tests/support/scratch.h"
#include "tests/undo/trial.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char state_elsewhere[] = "/dev/shm/safesh-XXXXXX";

static void open_with_state_elsewhere(void)
{
    fixture_open();
    struct stat here, there;
    cr_assert(mkdtemp(state_elsewhere) && stat(state_elsewhere, &there) == 0 && stat(".", &here) == 0 &&
              here.st_dev != there.st_dev);
    setenv("XDG_STATE_HOME", state_elsewhere, 1);
}

static void close_with_state_elsewhere(void)
{
    scratch_remove(state_elsewhere);
    fixture_close();
}

TestSuite(undo_cases, .init = fixture_open, .fini = fixture_close);
TestSuite(undo_across_filesystems, .init = open_with_state_elsewhere, .fini = close_with_state_elsewhere);

/* The undo is undone too, and then that undo. */
static void try_command(const char *setup, const char *command)
{
    as_user(setup);
    const struct snapshot before = trial_snapshot();
    const char *id = trial_run(command);
    expect_changed_since(&before);
    const struct snapshot after = trial_snapshot();
    id = trial_undo(id);
    expect_as_before(&before);
    id = trial_undo(id);
    expect_as_before(&after);
    trial_undo(id);
    expect_as_before(&before);
}

static void try_shell(const char *setup, const char *lines)
{
    fixture_write("case.sh", format("set -e\n%s\n", lines));
    try_command(setup, "sh case.sh");
}

static void try_python(const char *setup, const char *lines)
{
    fixture_write("case.py", format("import ctypes, fcntl, mmap, os, shutil, socket\n%s\n", lines));
    try_command(setup, PYTHON " case.py");
}

#define CASE(name, try, setup, damage)  \
    Test(undo_cases, name)              \
    {                                   \
        try(setup, damage);             \
    }                                   \
    Test(undo_across_filesystems, name) \
    {                                   \
        try(setup, damage);             \
    }

#define MIXED_TREE                                                                                         \
    "mkdir -p t/empty t/deep/er; seq 50000 >t/deep/er/big; : >t/nothing; echo x >t/run; mkfifo t/pipe;"    \
    "ln -s deep t/link; ln -s missing t/dangling; chmod 751 t/run; chmod 700 t/deep; chmod 444 t/nothing;" \
    "touch -h -d @1000000000.123456789 t/link t/run t/empty"
#define EDITS "echo edit >>a.txt; echo staged >src/b.c; git add src/b.c; echo new >untracked"
#define ODD_NAMES                                                                                    \
    "mkdir odd; cd odd; for n in 'a\\nb' '\\377\\376' ' -x\\t\"\\\\'; do n=$(printf \"$n\"); mkdir " \
    "\"./$n\"; echo x >\"./$n/$n\"; ln -s \"./$n\" \"./$n.l\"; done"

CASE(rm_r, try_command, MIXED_TREE, "rm -rf t src notes")
CASE(rmtree, try_python, MIXED_TREE, "shutil.rmtree('t'); shutil.rmtree('notes')")
CASE(git_reset_hard, try_command, "echo 2 >two; git add two; git commit -qm Two;" EDITS,
     "git reset --hard HEAD~1")
CASE(git_restore, try_command, EDITS, "git restore .")
CASE(git_clean, try_command, MIXED_TREE, "git clean -fdx")
CASE(git_stash_drop, try_command, EDITS "; git stash -u", "git stash drop")
CASE(git_branch_delete, try_command, "git switch topic; git commit --allow-empty -m Only; git switch main",
     "git branch -D topic")
CASE(git_packed_branch_delete, try_command, "git pack-refs --all", "git branch -D topic")
CASE(git_commit, try_command, EDITS, "git commit -am Edit")
CASE(make_clean, try_command, "printf 'clean:\\n\\trm -rf build $(OUT)src/*.c\\n' >>Makefile", "make clean")
CASE(mv_over_a_file, try_command, "", "mv a.txt notes/n.md")
CASE(cp_over_a_file, try_command, "", "cp a.txt notes/n.md")
CASE(redirection, try_command, "", "echo gone > notes/n.md")
CASE(redirection_through_a_symlink, try_command, "", "echo gone > in/a.c")
CASE(append, try_command, "", "echo more >> notes/n.md")
CASE(sed_in_place, try_command, "", "sed -i s/cat/dog/ a.txt")
CASE(mmap_write, try_python, "",
     "f = open('a.txt', 'r+b'); m = mmap.mmap(f.fileno(), 0); f.close(); m[:2] = b'XX'")
CASE(write_with_the_old_mtime, try_python, "",
     "s = os.stat('a.txt'); os.write(os.open('a.txt', os.O_WRONLY), b'XX')\n"
     "os.utime('a.txt', ns=(s.st_atime_ns, s.st_mtime_ns))")
CASE(folder_rename, try_command, MIXED_TREE, "mv t src/moved")
CASE(folder_rename_then_damage, try_shell, MIXED_TREE,
     "mv t u; echo x >u/deep/er/big; rm u/run; mkdir t; mv u/deep t/run; mv src u/src")
CASE(odd_names_deleted, try_command, ODD_NAMES, "rm -r odd")
CASE(odd_names_moved_and_written, try_shell, ODD_NAMES,
     "mv odd even; for f in even/*/*; do echo y >\"$f\"; done")
CASE(hard_link_written, try_command, "ln notes/n.md src/twin", "echo gone > src/twin")
CASE(hard_link_deleted_and_its_twin_written, try_shell, "ln notes/n.md twin",
     "rm twin; echo gone >notes/n.md")
CASE(new_hard_link_written, try_shell, "", "ln notes/n.md twin; echo gone >twin; rm twin")
CASE(append_then_truncate, try_python, "",
     "f = os.open('a.txt', os.O_WRONLY | os.O_APPEND); os.write(f, b'more'); os.ftruncate(f, 2)")
CASE(append_then_overwrite, try_python, "",
     "f = os.open('a.txt', os.O_WRONLY | os.O_APPEND); fcntl.fcntl(f, fcntl.F_SETFL, 0); os.pwrite(f, b'XX', "
     "0)")
/* The flag is RWF_NOAPPEND, which kernels before 6.9 refuse. */
CASE(append_then_overwrite_by_flag, try_python, "",
     "f = os.open('a.txt', os.O_WRONLY | os.O_APPEND); os.write(f, b'more')\n"
     "try: os.pwritev(f, [b'XX'], 0, 0x20)\nexcept (OSError, NotImplementedError): pass")
CASE(append_then_delete, try_shell, "", "echo more >>a.txt; rm a.txt")
CASE(write_after_delete, try_python, "",
     "f = os.open('a.txt', os.O_RDONLY); os.unlink('a.txt'); open(f'/proc/self/fd/{f}', 'w').write('gone')")
CASE(chmod_and_touch, try_shell, MIXED_TREE, "chmod -R go= t; chmod +x a.txt; touch -h t/link src notes/n.md")
CASE(read_only_folder, try_shell, "chmod 555 src; chmod 400 src/a.c", "chmod u+w src; rm -rf src")
CASE(unreadable, try_shell, "chmod 0 src/a.c src", "chmod 700 src; rm -rf src; chmod 0 a.txt notes")
CASE(types_swapped, try_shell, "",
     "rm -r src a.txt in; echo x >src; mkdir a.txt in; echo x >in/a.c; rm -r notes; ln -s tests notes")
CASE(tmpfile, try_python, "",
     "f = os.open('.', os.O_TMPFILE | os.O_WRONLY); os.write(f, b'new')\n"
     "os.link(f'/proc/self/fd/{f}', 'new', dst_dir_fd=os.open('.', os.O_PATH)); os.rename('new', 'a.txt')")
CASE(rename_exchange, try_python, "",
     "for a, b in (b'src', b'notes'), (b'a.txt', b'tests'): assert ctypes.CDLL(None).renameat2(-100, a, "
     "-100, b, 2) == 0\n"
     "open('notes/a.c', 'w')")

Test(undo_cases, a_large_folder_rename)
{
    try_shell("mkdir big; cd big; seq 2500 | split -l 1 -a 3",
              "mv big moved; echo x >moved/xaaa; echo x >moved/xdsd; rm moved/xc[a-c]*");
}

Test(undo_cases, a_socket_is_removed)
{
    fixture_write("case.py", "import socket\nsocket.socket(socket.AF_UNIX).bind('src/socket')\n");
    expect_undone_exactly(PYTHON " case.py");
}

Test(undo_cases, write_grants)
{
    const char *photos = format("%s/photos", fixture.home);
    fixture_configure(format("paths: {write: [%s]}\n", photos));
    const struct snapshot before = snapshot_take(&fixture.arena, photos);
    fixture_write("case.sh", "set -e; echo x >out/keep.jpg; mv out/keep.jpg .; mv src out/\n");
    expect_undone_exactly("sh case.sh");
    expect_as_before(&before);
}

Test(undo_cases, an_undo_needs_the_grant_that_the_command_had)
{
    const char *photos = format("%s/photos", fixture.home);
    const struct snapshot before = snapshot_take(&fixture.arena, photos);
    const char *const *argv = ARGV(fixture.program, "--json", "--write", photos, "-c", "rm out/keep.jpg");
    const char *id = trial_finish(child_start(argv, NULL));
    expect_undo_refused(id, "keep.jpg");
    trial_finish(child_start(ARGV(fixture.program, "undo", "--json", "--write", photos, id), NULL));
    expect_as_before(&before);
}

Test(undo_cases, a_linked_worktree)
{
    as_user("git worktree add ../linked topic; cd ../linked; git commit --allow-empty -m Only;" EDITS);
    const struct snapshot repository = trial_snapshot();
    fixture.workspace = format("%s/linked", fixture.home);
    cr_assert_eq(chdir(fixture.workspace), 0);
    expect_undone_exactly("git reset --hard HEAD~1");
    expect_as_before(&repository);
}

#define REFRESH_INDEX(year) "touch -d " year "-01-01 src/a.c; git status -s"

Test(undo_cases, git_status_outside_is_no_conflict_but_git_add_is)
{
    as_user("echo edit >>a.txt");
    const char *first = trial_run("git reset --hard");
    as_user(REFRESH_INDEX("2001"));
    trial_run("git rm -q a.txt");
    as_user("echo new >new; git add new");
    expect_undo_refused("2", ".git/index: was changed since");
    as_user("git rm -q --cached new;" REFRESH_INDEX("2002"));
    const struct result undone = SAFESH("undo", "--since", first);
    cr_expect_eq(undone.status, 0, "%s", undone.err);
    as_user("grep -q edit a.txt; git diff --cached --quiet");
}

Test(undo_cases, a_submodule_or_nested_repository_keeps_its_objects)
{
    as_user(
        "git init -qb main ../lib; git -C ../lib commit -q --allow-empty -m One; git clone -q ../lib nested;"
        "git -c protocol.file.allow=always submodule -q add \"$PWD/../lib\" lib");
    static const char *const folders[] = {"lib", "nested"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        as_user(format("echo needed >%s/f", folders[i]));
        const char *id = trial_run(format("git -C %s add f", folders[i]));
        as_user(format("cd %s; git tag kept $(git write-tree)", folders[i]));
        cr_expect_eq(SAFESH("undo", "--force", id).status, 0);
        as_user(format("git -C %s cat-file -p kept:f", folders[i]));
    }
}

Test(undo_cases, compiled_files_go_unannounced_and_come_back)
{
    as_user("echo code >src/a.o; echo code >src/only.o");
    const char *said = SAFESH("-c", "rm src/a.o src/only.o").err;
    cr_expect(strstr(said, "deleted 1 file;"), "%s", said);
    trial_undo("1");
    cr_expect(fixture_exists("src/a.o"));
}

Test(undo_cases, scripts_cannot_make_protected_names)
{
    fixture_write("case.sh",
                  "for way in 'echo x >.envrc' 'echo x >>in/../.envrc' 'mkdir .codex' 'mkfifo .mcp.json' \\\n"
                  "    'ln -s a.txt .envrc' 'ln a.txt .safesh.yaml' 'mv src .cursor' 'echo x >lure' \\\n"
                  "    'cd src; cp a.c /proc/self/cwd/../opencode.json'\n"
                  "do (eval \"$way\") 2>/dev/null && echo \"$way\"; done; echo tried\n");
    as_user("ln -s .envrc lure");
    const struct snapshot before = trial_snapshot();
    const char *worked = must_run("sh case.sh");
    cr_expect_str_eq(worked, "tried\n", "%s", worked);
    expect_as_before(&before);
}

#define LINKED_NODES \
    "mkdir d; ln -s missing a; ln -P a b; ln -P a d/c; mkfifo p; ln p q; touch -h -d 2001-01-01 a p"

CASE(other_names_of_a_symlink_or_pipe, try_shell, LINKED_NODES, "touch -h a; chmod 600 p")
CASE(other_names_of_a_symlink_that_move, try_shell, LINKED_NODES, "mv a z; touch -h z; mv d e; rm b")

Test(undo_cases, since_a_request_that_changed_nothing)
{
    as_user("echo 1 >a; echo 2 >b");
    const struct snapshot before = trial_snapshot();
    const char *idle = trial_run("true");
    trial_run("rm a");
    trial_run("rm b");
    cr_expect_eq(SAFESH("undo", "--since", idle).status, 0);
    expect_as_before(&before);
}

Test(undo_cases, since_a_request_that_has_expired)
{
    as_user("echo 1 >a; echo 2 >b");
    const char *idle = trial_run("true"), *expired = trial_run("rm a");
    trial_run("rm b");
    as_user(format("rm -r '%s'/.local/state/safesh/*/journal/%s", fixture.home, expired));
    const struct snapshot after = trial_snapshot();
    const char *const starts[] = {idle, expired};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const struct result undo = SAFESH("undo", "--since", starts[i]);
        cr_expect(undo.status != 0 && strstr(undo.err, format("request %s has expired", expired)), "%s",
                  undo.err);
        expect_as_before(&after);
    }
}

/* Two symlinks keep swapping places while other threads write through one of them. */
Test(undo_cases, writes_that_race_a_rename)
{
    as_user("mkdir a b; for n in $(seq 0 299); do echo a$n >a/$n; echo b$n >b/$n; done; ln -s a here; ln -s "
            "b there");
    fixture_write("case.py", "import ctypes, threading\n"
                             "def write(first):\n"
                             "    for n in range(first, 300, 3):\n"
                             "        open(f'here/{n}', 'w').write('spoilt')\n"
                             "writers = [threading.Thread(target=write, args=(n,)) for n in range(3)]\n"
                             "swap = ctypes.CDLL(None).renameat2\n"
                             "[writer.start() for writer in writers]\n"
                             "while any(writer.is_alive() for writer in writers):\n"
                             "    swap(-100, b'here', -100, b'there', 2)\n");
    expect_undone_exactly(PYTHON " case.py");
}
