#include "config/grant.h"
#include "tests/support/fixture.h"
#include "validators/paths.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

TestSuite(paths, .init = fixture_open, .fini = fixture_close);

#define EXPECT(profile, ...)                             \
    do {                                                 \
        const struct verdict_row rows[] = {__VA_ARGS__}; \
        expect_verdicts(profile, rows, COUNT_OF(rows));  \
    } while (0)

static struct check_context judge(const char *profile, enum role role, struct arg arg)
{
    struct config *config = ARENA_NEW(&fixture.arena, struct config);
    struct view *view = ARENA_NEW(&fixture.arena, struct view);
    struct error error;
    cr_assert(config_load(&fixture.arena, &(struct config_options){.profile = profile}, config, &error));
    cr_assert(view_build(&fixture.arena, config, NULL, view, &error), "%s", error.text);
    struct check_context context = {&fixture.arena, config, view, .cwd = view->workspace,
                                    .finding = {DECISION_ALLOW, "allow", ""}};
    paths_check(&context, &(struct argument){.text = arg.text, .arg = &arg, .role = role});
    return context;
}

Test(paths, each_role_has_its_check_and_grant)
{
    static const struct {
        const char *profile;
        enum role role;
        struct arg arg;
        const char *code;
        unsigned grants;
    } rows[] = {
        {NULL, ROLE_READ, {.text = "a.txt"}, "allow", 0},
        {NULL, ROLE_WRITE, {.text = "new.txt"}, "allow", GRANT_WORKSPACE},
        {NULL, ROLE_WRITE, {.text = "/tmp/new.txt"}, "allow", 0},
        {NULL, ROLE_WRITE, {.text = "-"}, "allow", 0},
        {NULL, ROLE_DELETE, {.text = "-"}, "allow", GRANT_WORKSPACE},
        {NULL, ROLE_TEXT, {.text = "../photos"}, "allow", 0},
        {NULL, ROLE_ANY, {.text = "../photos"}, "path.outside", 0},
        {NULL, ROLE_ANY, {.text = "/api/v1/../v2"}, "allow", 0},
        {NULL, ROLE_ANY, {.text = "/"}, "allow", 0},
        {NULL, ROLE_ANY, {.text = ""}, "allow", 0},
        {NULL, ROLE_ANY, {.text = ".env"}, "path.secret", 0},
        {NULL, ROLE_ANY, {.text = "object.key"}, "allow", 0},
        {NULL, ROLE_ANY, {.text = "it's", .whole_from = 3}, "allow", 0},
        {NULL, ROLE_ANY, {.text = "src/a.c", .whole_from = 4}, "path.glued", 0},
        {NULL, ROLE_UPLOAD, {.text = "@../photos/keep.jpg"}, "path.outside", 0},
        {NULL, ROLE_UPLOAD, {.text = "file=@.env;type=text/plain"}, "path.secret", 0},
        {NULL, ROLE_UPLOAD, {.text = "to=me@/elsewhere"}, "allow", 0},
        {NULL, ROLE_UPLOAD, {.text = "@-"}, "allow", 0},
        {NULL, ROLE_CHDIR, {.text = "out"}, "path.outside", 0},
        {NULL, ROLE_READ, {.text = "{}", .unseen = true}, "allow", 0},
        {NULL, ROLE_MOVE, {.text = "{}", .unseen = true}, "allow", GRANT_WORKSPACE},
        {NULL, ROLE_WRITE, {.text = "/etc/{}", .unseen = true}, "path.readonly", GRANT_WORKSPACE},
        {NULL, ROLE_DELETE, {.text = "{}", .unseen = true}, "path.unseen", GRANT_WORKSPACE},
        {"container", ROLE_DELETE, {.text = "."}, "allow", GRANT_WORKSPACE},
        {"container", ROLE_WRITE, {.text = "/etc/hosts"}, "allow", 0},
        {"container", ROLE_READ, {.text = ".env"}, "allow", 0},
        {"strict", ROLE_READ, {.text = "/etc/passwd"}, "path.outside", 0},
        {"strict", ROLE_WRITE, {.text = "/tmp/x"}, "allow", 0},
        {"strict", ROLE_WRITE, {.text = "/dev/null"}, "allow", 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct check_context got = judge(rows[i].profile, rows[i].role, rows[i].arg);
        cr_expect_str_eq(got.finding.code, rows[i].code, "row %zu: %s", i, got.finding.code);
        cr_expect_eq(got.grants, rows[i].grants, "row %zu", i);
    }
}

Test(paths, chdir_moves_the_starting_folder)
{
    cr_expect_str_eq(judge(NULL, ROLE_CHDIR, (struct arg){.text = "in"}).cwd,
                     format("%s/src", fixture.workspace));
}

Test(paths, refusals_say_what_would_work)
{
    const char *reason = judge(NULL, ROLE_READ, (struct arg){.text = "src/../a.txt"}).finding.reason;
    cr_expect(ends_with(reason, "write it as a.txt"), "%s", reason);
    reason = judge(NULL, ROLE_LIST, (struct arg){.text = format("%s/.cache", fixture.home)}).finding.reason;
    cr_expect(strstr(reason, VIEW_PRIVATE_HOME), "%s", reason);
    reason = judge(NULL, ROLE_READ, (struct arg){.text = "../\033[2J"}).finding.reason;
    cr_expect_null(strchr(reason, '\033'));
}

Test(paths, places)
{
    EXPECT(NULL, {"allow", "cat in/a.c ../project/a.txt /etc/passwd /proc/meminfo .git/HEAD"},
           {"allow", "ls / /dev /tmp"},
           {"allow", "tee /dev/null /dev/stderr /dev/fd/1 /dev/shm/x /var/tmp/x"},
           {"path.outside", "cat out/missing"}, {"path.outside", "ls .."}, {"path.outside", "grep -r x /"},
           {"path.outside", "touch ../project-two/x"}, {"path.outside", "cat /dev/sda"},
           {"path.outside", "cat /proc/self/cwd/out/keep.jpg"}, {"path.outside", "echo x >> out/keep.jpg"},
           {"path.outside", format("cat /proc/self/root%s/photos/keep.jpg", fixture.home)},
           {"path.readonly", "touch /usr/x"}, {"path.readonly", "echo 1 > /proc/sys/vm/drop_caches"},
           {"path.readonly", "rm /dev/null"});
}

Test(paths, grants)
{
    fixture_write("../data/set.csv", "");
    fixture_configure("paths: {read: [~/photos], write: [~/data]}\n");
    EXPECT(NULL, {"allow", "cp out/keep.jpg ~/data"}, {"allow", "rm ~/data/set.csv"},
           {"path.readonly", "touch out/keep.jpg"}, {"path.root", "rm -r ~/data"});
}

Test(paths, spellings)
{
    cr_assert_eq(symlink("loop", "loop"), 0);
    EXPECT(NULL, {"allow", "cat 'my docs'/*.txt ./../project/a.txt a..b/...c"},
           {"allow", "sort --output='my docs/x' a.txt"}, {"allow", "grep 'it'\\''s' a.txt"},
           {"path.glued", "cat \"src\"/'a.c'"}, {"path.dotdot", "ls src/.."}, {"path.empty", "cat ''"},
           {"path.loop", "cat loop"}, {"allow", "rm loop"}, {"path.long", format("touch %0300d", 0)});
}

Test(paths, protected_names)
{
    fixture_write("template/.mcp.json", "");
    fixture_write("deploy/live.yaml", "");
    cr_assert_eq(symlink("missing", ".envrc"), 0);
    fixture_configure("paths: {protect: [deploy/live.yaml]}\n");
    EXPECT(NULL, {"path.protected", "touch .git/hooks/pre-commit"}, {"path.protected", "mkdir -p .codex/x"},
           {"path.protected", "echo x > .envrc"}, {"path.protected", "mv .claude x"},
           {"path.protected", "mv a.txt .mcp.json"}, {"path.protected", "rm -r deploy"},
           {"path.protected", "mv deploy old"}, {"path.protected", "cp template/.mcp.json ."},
           {"path.protected", "cp -r template/. ."}, {"path.protected", "cp -rT template ."},
           {"path.protected", "mv -t . template/.mcp.json"}, {"path.protected", "ln -s template/.mcp.json"},
           {"allow", "cp -r src/. ."}, {"allow", "cp -r template src"}, {"allow", "cp a.txt deploy"},
           {"allow", "cp .claude/settings.json ."});
}

Test(paths, a_destination_symlink_is_followed_or_replaced_as_the_program_would)
{
    cr_assert_eq(symlink("/etc/passwd", "users"), 0);
    EXPECT(NULL, {"path.outside", "mv a.txt out"}, {"path.outside", "ln -s a.txt out"},
           {"allow", "mv -T a.txt out"}, {"allow", "ln -sfn src out"}, {"allow", "ln -sfn src/a.c ."},
           {"allow", "ln -sf /etc/group users"}, {"allow", "mv a.txt users"},
           {"path.readonly", "cp a.txt users"});
}

Test(paths, programs_that_write_unnamed_files_get_the_workspace)
{
    must_run("sed -n 'w one' a.txt");
    must_run("sed -e p -e 's/a/b/gw two' a.txt");
    must_run("split src/a.c");
    must_run("ln -s src/a.c");
    cr_expect(fixture_exists("one") && fixture_exists("two") && fixture_exists("xaa") &&
              fixture_exists("a.c"));
}

Test(paths, secrets)
{
    cr_assert_eq(symlink(".env", "settings"), 0);
    cr_assert_eq(symlink("a.txt", ".env.local"), 0);
    fixture_write("tools/.env/bin/python", "");
    fixture_configure(
        "paths: {secret: [config/*.json, '!config/open.json', ~/project/notes/*]}\nsecrets: {mask: false}\n");
    EXPECT(NULL, {"path.secret", "cat notes/n.md"}, {"allow", "cat src/notes/n.md"},
           {"path.secret", "cat .env"}, {"path.secret", "cat settings"}, {"path.secret", "cat .env.local"},
           {"path.secret", "cat .e*"}, {"path.secret", "cat < .env"}, {"path.secret", "mv .env plain"},
           {"path.secret", "cat src/config/live.json"}, {"allow", "cat config/open.json"},
           {"allow", "cat .env.example"}, {"allow", "ls -l .env"}, {"allow", "echo KEY=1 >> .env"},
           {"allow", "mv .env.example .env"}, {"allow", "grep -r x tools/.env"});
}
