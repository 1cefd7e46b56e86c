#include "run/session.h"
#include "steps/advice.h"
#include "tests/support/fixture.h"
#include "validators/list_files.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(profiles, .init = fixture_open, .fini = fixture_close);

#define EXPECT(profile, ...)                                              \
    expect_verdicts((profile), (const struct verdict_row[]){__VA_ARGS__}, \
                    sizeof((const struct verdict_row[]){__VA_ARGS__}) / sizeof(struct verdict_row))

static void expect_failure(const char *command, const char *words)
{
    const struct result result = SAFESH("-c", command);
    cr_expect(result.status != 0 && strstr(result.err, words), "%s gave %d: %s", command, result.status,
              result.err);
}

Test(profiles, strict_guards_tests_and_build_scripts)
{
    fixture_write("lib/deep/a.test.js", "");
    fixture_write("pkg/package.json", "{}");
    fixture_write("tests/__pycache__/a.pyc", "");
    fixture_write("build/Makefile", "");
    cr_assert_eq(symlink("Makefile", "alias"), 0);
    EXPECT("strict", {"ask", "rm tests/test_a.py"}, {"ask", "rm -r tests"}, {"ask", "mv tests /tmp/t"},
           {"ask", "rm -r lib"}, {"ask", "rm -r pkg"}, {"ask", "echo x >> Makefile"}, {"ask", "tee alias"},
           {"ask", "touch GNUmakefile"}, {"ask", "cp a.txt .github/workflows/ci.yml"},
           {"ask", "mv a.txt Makefile"}, {"ask", "cp pkg/package.json ."}, {"ask", "cp -t src Makefile"},
           {"ask", "cp -r pkg/. src"}, {"ask", "env -C pkg sed -i s/a/b/ package.json"},
           {"ask", "xargs sed -i s/a/b/"}, {"ask", "git fetch"}, {"ask", "gh pr list"},
           {"ask", "safesh undo"}, {"path.", "cat /etc/os-release"}, {"deny", "git push origin main"},
           {"allow", "cat Makefile"}, {"allow", "cp Makefile /tmp"}, {"allow", "echo x > tests/test_a.py"},
           {"allow", "rm -r src build node_modules tests/__pycache__"}, {"allow", "cp a.txt src"});
    EXPECT("strict", {"ask", "find -name 'test_*' -delete"},
           {"ask", "find . -name '*.o' -o -name '*.py' -delete"}, {"allow", "find . -name '*.o' -delete"},
           {"allow", "find . -type d -empty -delete"});
    EXPECT("strict", {"ask", "go mod edit -go=1.22"}, {"ask", "cargo remove a"}, {"ask", "cargo init"},
           {"ask", "npm init -y"}, {"ask", "gem list --remote"}, {"allow", "gem list"});
    EXPECT("standard", {"allow", "rm -r tests"}, {"allow", "echo x >> Makefile"});
    fixture_configure("paths: {tests: [src/], build: [a.txt, '!Makefile']}");
    EXPECT("strict", {"ask", "rm src/a.c"}, {"ask", "touch a.txt"}, {"allow", "touch Makefile"});
}

Test(profiles, strict_hides_git_and_untracked_secrets_from_project_code)
{
    fixture_write("src/tracked.key", "tracked\n");
    cr_assert_eq(HOST("git", "add", "src/tracked.key").status, 0);
    fixture_write("notes/deep/id_rsa", "private\n");
    fixture_write("look.sh", "cat .env notes/deep/id_rsa .git/HEAD src/tracked.key 2>/dev/null; true\n");
    cr_expect(strstr(must_run("sh look.sh"), "private\nref:"));
    fixture_configure("profile: strict");
    cr_expect_str_eq(must_run("timeout 20 sh look.sh"), "tracked\n");
    cr_expect_str_eq(must_run("git branch --show-current"), "main\n");
}

static struct plan strict_plan(const char *command)
{
    static struct session session;
    struct error error;
    struct verdict verdict;
    const struct request request = {.command = command, .command_length = strlen(command)};
    cr_assert(session_open(&fixture.arena, &(struct session_options){.config.profile = "strict"}, &session,
                           &error) &&
                  advice_judge(&fixture.arena, &session.gate, &request, &verdict, &error),
              "%s", error.text);
    return verdict.plan;
}

Test(profiles, strict_shows_a_secret_that_it_asks_about)
{
    const char *secret = format("%s/.env", fixture.workspace);
    const struct plan unnamed = strict_plan("node a.js"), named = strict_plan("node a.js < .env");
    cr_expect(strings_contain(&unnamed.hidden, secret));
    cr_expect_not(strings_contain(&named.hidden, secret));
}

Test(profiles, strict_downloads_only_when_it_asks)
{
    fixture_write(
        "../.config/safesh/rules.d/builder.yaml",
        "programs: [builder]\ndecision: allow\ngrants: [workspace, registry]\n"
        "cases: [{first: fetch, strict: ask}]\nexamples: {allow: [builder], deny: [builder ~/photos]}\n");
    cr_expect_eq(strict_plan("builder build").grants, GRANT_WORKSPACE);
    cr_expect_eq(strict_plan("builder build < .env").grants, GRANT_WORKSPACE);
    cr_expect_eq(strict_plan("builder fetch").grants, GRANT_WORKSPACE | GRANT_REGISTRY);
}

Test(profiles, strict_asks_about_a_folder_too_large_to_search)
{
    fixture_write("data/many/first", "");
    for (int i = 0; i < LIST_MAX_IN_FOLDER; i++)
        cr_assert_eq(link("a.txt", format("data/many/%d", i)), 0);
    EXPECT("strict", {"rule.strict", "mv data moved"});
}

Test(profiles, strict_hides_git_in_a_linked_worktree)
{
    cr_assert_eq(HOST("git", "worktree", "add", "-q", "../linked", "topic").status, 0);
    fixture_write("../linked/look.sh",
                  format("cat .git %s/.git/HEAD 2>/dev/null; echo looked", fixture.workspace));
    cr_assert_eq(chdir("../linked"), 0);
    cr_expect(strstr(must_run("sh look.sh"), "ref:"));
    fixture_configure("profile: strict");
    cr_expect_str_eq(must_run("sh look.sh"), "looked\n");
}

Test(profiles, container_keeps_grammar_sandbox_and_pushes)
{
    EXPECT("container", {"allow", "unheard-of --go"}, {"allow", "cat .env"}, {"allow", "rm -rf ~/photos"},
           {"syntax.", "ls | wc"}, {"syntax.", "sh -c ls"}, {"deny", "git push origin main"},
           {"deny", "git push -f origin topic"}, {"ask", "npm install left-pad"});
    fixture_configure("profile: container");
    cr_expect(strstr(must_run("cat .env"), "KEY"));
    expect_failure("cat ~/photos/keep.jpg", "No such file");
    expect_failure("touch .git/x", "Read-only");
}

Test(profiles, node_options_cannot_lift_the_model)
{
    EXPECT("strict", {"deny", "node --allow-child-process a.js"},
           {"deny", "nice node --allow_fs_write=/ a.js"},
           {"deny", "NODE_OPTIONS=--no-experimental-permission node a.js"},
           {"deny", "env NODE_OPTIONS='--no-warnings --allow-worker' node a.js"}, {"deny", "node --test"},
           {"rule.assignment", "NODE_OPTIONS='\"--allow-worker\"' node a.js"},
           {"deny", "npx --no-install node a.js"}, {"allow", "CI=1 node a.js"},
           {"allow", "node a.js --test --watch --allow-empty"},
           {"allow", "NODE_OPTIONS=--max-old-space-size=512 node a.js"});
    EXPECT("standard", {"allow", "node --test"});
}

Test(profiles, node_runs_the_projects_code)
{
    fixture_configure("profile: strict\nnode: {modules: ['node:http']}");
    fixture_write("node_modules/x/index.js", "module.exports = require('path').basename('/a/b');");
    fixture_write("a.mjs",
                  "import x from 'x'; import fs from 'node:fs/promises'; import 'http';\n"
                  "await fs.writeFile('/tmp/t', x); await fs.copyFile('/tmp/t', 'made'); console.log(x);");
    const struct result result = SAFESH("-c", "timeout 50 node a.mjs");
    cr_expect_str_eq(result.out, "b\n");
    cr_expect_str_empty(result.err);
    cr_expect(fixture_exists("made"));
    fixture_write("a.test.js", "require('node:test')('adds', () => require('assert').ok(true));");
    cr_expect(strstr(must_run("node a.test.js"), "pass 1"));
}

Test(profiles, node_is_kept_to_its_modules_and_folders)
{
    fixture_configure("node: {permission: true}");
    fixture_write("early.cjs", "require('net');");
    expect_failure("node -e 'require(\"child_process\")'", "child_process is not allowed");
    expect_failure("env nice node -e 'import(\"node:net\")'", "net is not allowed");
    expect_failure("node -e 'process.getBuiltinModule(\"vm\")'", "vm is not allowed");
    expect_failure("NODE_OPTIONS='-r ./early.cjs' node -e 1", "net is not allowed");
    expect_failure("node -e 'fs.writeFileSync(\"/var/tmp/x\", \"\")'", "ERR_ACCESS_DENIED");
    fixture_configure("node: {modules: [child_process]}");
    expect_failure("true", "starts no process");
}

Test(profiles, node_has_the_users_grants_unless_strict)
{
    fixture_write("../data/set.csv", "");
    fixture_configure("node: {permission: true}\npaths: {read: [~/photos], write: [~/data]}");
    must_run("node -e 'fs.writeFileSync(\"../data/copy\", fs.readFileSync(\"../photos/keep.jpg\"))'");
    cr_expect(fixture_exists("../data/copy"));
    const struct plan strict = strict_plan("node a.js");
    cr_expect_null(strstr(strings_join(&fixture.arena, &strict.argv, " "), "photos"));
}

Test(profiles, a_project_file_tightens)
{
    fixture_write(".safesh.yaml",
                  "profile: strict\nlimits: {max_timeout: 1}\ngit: {protected_branches: [topic]}\n"
                  "paths: {protect: [a.txt], secret: ['*.md'], read: []}\n");
    EXPECT("container", {"path.protected", "touch a.txt"}, {"path.secret", "cat notes/n.md"},
           {"ask", "touch Makefile"}, {"deny", "git push origin topic"}, {"deny", "git push origin main"});
    cr_expect_eq(SAFESH("-c", "sleep 20").status, 124);
}

Test(profiles, a_project_file_cannot_widen)
{
    static const char *const rows[][2] = {
        {"profile: container", "profile"},
        {"limits: {timeout: 11m}", "limits.timeout"},
        {"paths: {read: [/srv]}", "paths.read"},
        {"paths: {write: [/srv]}", "paths.write"},
        {"paths: {secret: ['!.env']}", "paths.secret"},
        {"paths: {disposable: [src]}", "paths.disposable"},
        {"env: {pass: [TOKEN]}", "env.pass"},
        {"node: {modules: [net]}", "node.modules"},
        {"node: {permission: false}", "node.permission"},
    };
    fixture_configure("node: {permission: true}");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        fixture_write(".safesh.yaml", format("# Ours.\n%s\n", rows[i][0]));
        expect_failure("true", format(".safesh.yaml:2: %s ", rows[i][1]));
    }
}

Test(profiles, a_project_file_is_a_plain_file)
{
    cr_assert_eq(mkfifo(".safesh.yaml", 0600), 0);
    expect_failure("true", "must be a plain file");
    cr_assert(unlink(".safesh.yaml") == 0 && symlink("../.ssh/id_ed25519", ".safesh.yaml") == 0);
    expect_failure("true", "must be a plain file");
}
