/* tests/support/fixture.h: a scratch home with a git workspace in it, and ways to call safesh there.
 * Every function fails the test itself if it cannot do its job. Each test has a process of its own,
 * so there is one fixture: `TestSuite(name, .init = fixture_open, .fini = fixture_close)`. */
#ifndef SAFESH_TESTS_SUPPORT_FIXTURE_H
#define SAFESH_TESTS_SUPPORT_FIXTURE_H

#include "base/vec.h"

#include <sys/types.h>

/* The workspace is on main, with a branch `topic` and a remote `origin` that leads nowhere.
 *   tracked:  a.txt, src/a.c, src/b.c, "my docs/café.txt", tests/test_a.py, Makefile, .env.example,
 *             .gitignore, .claude/settings.json, in -> src, out -> ~/photos
 *   ignored:  .env, notes/n.md, build/a.o, node_modules/x/index.js
 *   outside:  ~/photos/keep.jpg, ~/.ssh/id_ed25519, ~/.gitconfig */
extern struct fixture {
    struct arena arena;
    const char *program; /* The safesh under test: the one beside the test program. */
    const char *source;  /* The source tree: the folder that the test program is started in. */
    const char *root, *home, *workspace;
} fixture;

/* Also enters the workspace and leaves only HOME, PATH, LANG and sanitizer options in the environment. */
void fixture_open(void);
void fixture_close(void);
/* A workspace's namespace daemon outlives the commands. This makes it leave soon. */
void fixture_dismiss_daemons(void);

/* Paths are absolute or from the workspace. Writing makes parent folders. Reading a missing file gives NULL.
 */
void fixture_write(const char *path, const char *text);
const char *fixture_read(const char *path);
bool fixture_exists(const char *path);
void fixture_configure(const char *yaml);
__attribute__((format(printf, 1, 2))) const char *format(const char *format, ...);

/* A size or seed of a seeded test. Ask before fixture_open, which clears the environment. */
unsigned long number_from_environment(const char *name, unsigned long otherwise);

struct result {
    int status; /* 128+N for a signal. */
    const char *out, *err;
    size_t out_length;
};

struct child {
    pid_t pid;
    int out_fd, err_fd;
};

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})
/* `input` may be NULL. The program is looked up on PATH, and runs outside any sandbox. */
struct child child_start(const char *const *argv, const char *input);
/* Reads both pipes to their end and waits. A sanitizer's report from any process fails the test. */
struct result child_finish(struct child child);

#define HOST(...) child_finish(child_start(ARGV(__VA_ARGS__), NULL))
#define SAFESH(...) HOST(fixture.program, __VA_ARGS__)
/* `safesh -c command`, which must exit 0. Gives its standard output. */
const char *must_run(const char *command);

struct verdict_row {
    const char *want; /* "allow", "ask", "deny", or the start of a refusal's code, such as "path.". */
    const char *command;
};

/* Judges every row in one `safesh check --batch`, running none. `profile` may be NULL. */
void expect_verdicts(const char *profile, const struct verdict_row *rows, size_t count);

#endif
