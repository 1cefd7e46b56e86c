#include "tests/support/fixture.h"

#include "base/file.h"
#include "base/path.h"
#include "exec/netns/daemon.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct fixture fixture;

static const struct {
    const char *path, *text;
} files[] = {
    {"a.txt", "start\ncat\nend\n"},
    {"src/a.c", "int main(void) { return 0; }\n"},
    {"src/b.c", "int b;\n"},
    {"my docs/café.txt", "olé\n"},
    {"tests/test_a.py", "assert True\n"},
    {"Makefile", "test:\n\t@echo tested\n"},
    {".env.example", "KEY=\n"},
    {".gitignore", ".env\nbuild/\nnode_modules/\nnotes/\n"},
    {".claude/settings.json", "{}\n"},
    {".env", "KEY=only-copy\n"},
    {"notes/n.md", "only copy\n"},
    {"build/a.o", "object\n"},
    {"node_modules/x/index.js", "\n"},
    {"../photos/keep.jpg", "precious\n"},
    {"../.ssh/id_ed25519", "not a key\n"},
    {"../.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n"},
};

const char *format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&fixture.arena, format, arguments);
    va_end(arguments);
    return text;
}

static const char *absolute(const char *path)
{
    return path_join(&fixture.arena, fixture.workspace, path);
}

static const char *real_path(const char *path)
{
    char *real = realpath(path, NULL);
    cr_assert_not_null(real, "cannot resolve %s: %s", path, strerror(errno));
    arena_defer(&fixture.arena, free, real);
    return real;
}

void fixture_write(const char *path, const char *text)
{
    struct error error = {0};
    path = absolute(path);
    const bool has_folder = folder_make(path_parent(&fixture.arena, path), &error);
    cr_assert(has_folder, "%s", error.text);
    FD_SCOPED fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    const bool written = fd >= 0 && fd_write_all(fd, text, strlen(text));
    cr_assert(written, "cannot write %s: %s", path, strerror(errno));
}

const char *fixture_read(const char *path)
{
    struct error error = {0};
    struct text text = {.arena = &fixture.arena};
    if (file_read(absolute(path), SIZE_MAX, &text, &error))
        return text_string(&text);
    cr_assert(errno == ENOENT || errno == ENOTDIR, "%s", error.text);
    return NULL;
}

bool fixture_exists(const char *path)
{
    struct stat status;
    return lstat(absolute(path), &status) == 0;
}

void fixture_configure(const char *yaml)
{
    fixture_write(format("%s/.config/safesh/config.yaml", fixture.home), yaml);
}

unsigned long number_from_environment(const char *name, unsigned long otherwise)
{
    const char *value = getenv(name);
    if (!value)
        return otherwise;
    char *end = NULL;
    const unsigned long number = strtoul(value, &end, 10);
    cr_assert(*value && !*end, "%s is not a number", name);
    return number;
}

static void reset_environment(void)
{
    const char *path = getenv("PATH");
    cr_assert_not_null(path, "PATH is not set");
    /* ASan trips over a cancelled thread's dead frames when it removes that thread's signal stack. */
    const char *reports =
        format("log_path=%s/" SCRATCH_REPORT ":print_stacktrace=1:use_sigaltstack=0", fixture.root);
    const char *const variables[][2] = {
        {"HOME", fixture.home},    {"PATH", format("%s", path)}, {"LANG", "C.UTF-8"},
        {"ASAN_OPTIONS", reports}, {"UBSAN_OPTIONS", reports},
    };
    cr_assert_eq(clearenv(), 0);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        cr_assert_eq(setenv(variables[i][0], variables[i][1], 1), 0);
}

static void must_succeed(struct result result)
{
    cr_assert_eq(result.status, 0, "cannot make the fixture's repository: %s", result.err);
}

static void make_repository(void)
{
    must_succeed(HOST("git", "init", "-q", "-b", "main"));
    must_succeed(HOST("git", "add", "-A"));
    must_succeed(HOST("git", "-c", "maintenance.auto=false", "commit", "-qm", "Start"));
    must_succeed(HOST("git", "branch", "topic"));
    must_succeed(HOST("git", "remote", "add", "origin", "https://example.invalid/project.git"));
}

void fixture_open(void)
{
    struct arena *arena = &fixture.arena;
    const char *scratch = getenv(SCRATCH_VARIABLE);
    cr_assert_not_null(scratch, "a test has one fixture, and this one is open already");
    char *root = arena_printf(arena, "%s/XXXXXX", scratch);
    cr_assert_not_null(mkdtemp(root), "cannot make %s: %s", root, strerror(errno));
    fixture.root = real_path(root);
    fixture.home = path_join(arena, fixture.root, "home");
    fixture.workspace = path_join(arena, fixture.home, "project");
    fixture.source = real_path(".");
    fixture.program = path_join(arena, path_parent(arena, real_path("/proc/self/exe")), "safesh");

    umask(022);
    reset_environment();
    for (size_t i = 0; i < COUNT_OF(files); i++)
        fixture_write(files[i].path, files[i].text);
    cr_assert_eq(chdir(fixture.workspace), 0);
    cr_assert_eq(symlink("src", "in"), 0);
    cr_assert_eq(symlink(format("%s/photos", fixture.home), "out"), 0);
    make_repository();
}

void fixture_dismiss_daemons(void)
{
    glob_t sockets = {0};
    glob(format("%s/.local/state/safesh/*/" NETNS_SOCKET, fixture.home), 0, NULL, &sockets);
    for (size_t i = 0; i < sockets.gl_pathc; i++)
        unlink(sockets.gl_pathv[i]);
    globfree(&sockets);
}

void fixture_close(void)
{
    /* If a dying process still writes here, the runner removes the rest. */
    if (fixture.root)
        scratch_remove(fixture.root);
    arena_release(&fixture.arena);
    fixture = (struct fixture){0};
}
