/* The developer's own set-up works inside: the right tool, the project's variables and the user's caches. */
#include "base/wait_status.h"
#include "tests/exec/script.h"
#include "tests/view/views.h"
#include "view/variables.h"

#include <dlfcn.h>
#include <pwd.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

TestSuite(setup, .init = fixture_open, .fini = fixture_close);

static void make_program(const char *path, const char *text)
{
    fixture_write(path, text);
    cr_assert_eq(chmod(path, 0755), 0);
}

static void put_on_path(const char *folder)
{
    setenv("PATH", format("%s:%s", folder, getenv("PATH")), 1);
}

static void make_virtualenv(const char *interpreter)
{
    fixture_write(".venv/pyvenv.cfg", "home = /missing/bin\r\n");
    fixture_write(".venv/bin/activate", "");
    must_link(interpreter, ".venv/bin/python");
    must_link("python", ".venv/bin/python3");
}

Test(setup, a_virtualenv_keeps_its_interpreter_under_the_name_that_it_knows)
{
    make_program(in_home("pythons/3.13.1/bin/python3.13"),
                 "#!/bin/sh\ncat ${0%/*}/python >/dev/null && cat $LIBRARY\n");
    fixture_write(in_home("pythons/3.13.1/lib/os.py"), "the project's\n");
    must_link("3.13.1", in_home("pythons/3.13"));
    make_virtualenv(in_home("pythons/3.13/bin/python3.13"));
    expect_output(format("LIBRARY=%s python3 -V", in_home("pythons/3.13/lib/os.py")), "the project's\n");
}

Test(setup, a_virtualenv_of_poetrys_keeps_its_interpreter)
{
    make_program(in_home("pythons/3.13/bin/python3.13"), "#!/bin/sh\necho the chosen one\n");
    fixture_write(in_home(".cache/pypoetry/virtualenvs/app/bin/activate"), "");
    must_link(in_home("pythons/3.13/bin/python3.13"), in_home(".cache/pypoetry/virtualenvs/app/bin/python"));
    fixture_write("poetry.lock", "");
    cr_expect_str_eq(script_run("$POETRY_VIRTUALENVS_PATH/app/bin/python").out, "the chosen one\n");
}

Test(setup, a_virtualenv_shows_nothing_but_a_python_and_never_falls_through)
{
    make_program(in_home("private/bin/deploy"), "#!/bin/sh\n");
    make_virtualenv(in_home("private/bin/deploy"));
    expect_place(must_view(NULL), in_home("private/bin/deploy"), PLACE_OUTSIDE);
    const struct result result = script_run("env python3 -V");
    cr_expect_eq(result.status, 127);
    expect_part(result.err, "remove the virtualenv");
    must_run("rm -rf .venv");
    must_run("python3 -V");
}

Test(setup, a_script_without_its_interpreter_does_not_fall_through)
{
    make_program(".venv/bin/make", "#!/moved/.venv/bin/python\n");
    expect_part(SAFESH("-c", "make").err, "its interpreter is missing");
}

Test(setup, links_and_scripts_on_path_bring_their_targets_alone)
{
    make_program(in_home("other-project/jq"), "#!/bin/sh\necho newer\n");
    fixture_write(in_home("other-project/.env"), "");
    make_program(in_home("shells/bin/own"), "#!/bin/sh\necho interpreted\n");
    make_program(in_home("bin/sort"), format("#!%s\n", in_home("shells/bin/own")));
    must_link("../other-project/jq", in_home("bin/jq"));
    put_on_path(in_home("bin"));
    cr_expect_str_eq(script_run("jq; sort").out, "newer\ninterpreted\n");
    expect_place(must_view(NULL), in_home("other-project/.env"), PLACE_OUTSIDE);
}

Test(setup, a_program_in_a_folder_that_stays_hidden_fails)
{
    make_program(in_home("sort"), "#!/bin/sh\n");
    put_on_path(fixture.home);
    expect_part(SAFESH("-c", "sort a.txt").err, "cannot be shown in the sandbox");
}

Test(setup, global_versions_and_named_environments_show_without_tokens)
{
    fixture_write(in_home(".config/mise/config.toml"),
                  "[tools]\nnode = '22'\n[env]\nTOKEN = 'a'\n[settings]\njobs = 1\n");
    fixture_write(in_home(".local/share/mise/installs/node/22/bin/node"), "");
    fixture_write(in_home(".tool-versions"), "ruby 3.4\n");
    fixture_write(in_home(".conda/envs/science/conda-meta/history"), "");
    cr_expect_str_eq(
        script_run("cat $MISE_GLOBAL_CONFIG_FILE ~/.tool-versions; ls ${CONDA_ENVS_PATH#*:}").out,
        "[tools]\nnode = '22'\n[settings]\njobs = 1\nruby 3.4\nscience\n");
}

Test(setup, direnvs_variables_pass_unless_they_are_secret_or_of_another_project)
{
    fixture_write(".envrc", "export STAGE=test DEPLOY_TOKEN=sk-9fQ2xL7pVb4Zr8Tn GIT_DIR=/ GOPATH=~/go\n"
                            "export DATABASE_URL=postgres://me:Zr8Tn9fQ2x@db/app\n");
    fixture_write("show.sh", "echo $STAGE $DEPLOY_TOKEN $GIT_DIR $GOPATH $DATABASE_URL $UNRELATED $TMPDIR\n");
    setenv("UNRELATED", "x", 1);
    cr_assert_eq(HOST("direnv", "allow").status, 0);
    cr_expect_str_eq(HOST("direnv", "exec", ".", fixture.program, "-c", "sh show.sh").out, "test /tmp\n");
    cr_expect_str_eq(
        HOST("direnv", "exec", ".", "env", "-u", "STAGE", fixture.program, "-c", "sh show.sh").out,
        "test /tmp\n");
    cr_expect_str_eq(
        HOST("direnv", "exec", ".", "env", "DIRENV_DIR=-/usr", fixture.program, "-c", "sh show.sh").out,
        "/tmp\n");
}

Test(setup, mises_and_condas_variables_pass)
{
    /* {"old": {}, "new": {"STAGE": "test"}} */
    setenv("__MISE_DIFF",
           HOST("python3", "-c",
                "import base64, zlib; print(base64.b64encode(zlib.compress("
                "b'\\x82\\xa3old\\x80\\xa3new\\x81\\xa5STAGE\\xa4test')).decode().rstrip('='), end='')")
               .out,
           1);
    fixture_write(in_home("env/conda-meta/state"), "{\"env_vars\": {\"REGION\": \"north\"}}");
    fixture_write(in_home("env/etc/conda/activate.d/a.sh"), "export PROJ_NETWORK=ON\n");
    static const char *const variables[][2] = {
        {"STAGE", "test"}, {"STAG", "no"}, {"REGION", "north"}, {"PROJ_NETWORK", "ON"}};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        setenv(variables[i][0], variables[i][1], 1);
    setenv("CONDA_PREFIX", in_home("env"), 1);
    cr_expect_str_eq(script_run("echo $STAGE $STAG $REGION $PROJ_NETWORK").out, "test north ON\n");
    cr_expect_eq(variables_unpack(&fixture.arena, "eJwrSS0u").length, 0);
}

Test(setup, search_paths_pass_with_their_folders_but_steer_no_git)
{
    fixture_write(in_home("sdk/lib/pkgconfig/a.pc"), "");
    fixture_write(in_home("sdk/include/a.h"), "header\n");
    fixture_write(in_home("sdk/etc/login"), "");
    setenv("PKG_CONFIG_PATH", in_home("sdk/lib/pkgconfig"), 1);
    setenv("LD_LIBRARY_PATH", format("%s:%s:%s", in_workspace("build"), in_home(".ssh"), fixture.home), 1);
    cr_expect_str_eq(script_run("cat $PKG_CONFIG_PATH/../../include/a.h").out, "header\n");
    expect_place(must_view(NULL), in_home("sdk/etc/login"), PLACE_OUTSIDE);
    expect_place(must_view(NULL), in_home(".ssh/id_ed25519"), PLACE_OUTSIDE);
    fixture_write("build/libz.so.1", "no library, so git would not start");
    must_run("git status");
}

Test(setup, caches_serve_copy_on_write)
{
    fixture_write(in_home(".cache/ms-playwright/old/chrome"), "browser\n");
    fixture_write(in_home(".cargo/registry/crate"), "crate\n");
    fixture_write(in_home(".cargo/credentials.toml"), "token\n");
    cr_expect_str_eq(
        script_run("cd $PLAYWRIGHT_BROWSERS_PATH; cat old/chrome new ~/.cargo/registry/crate ~/.cargo/cred*\n"
                   "rm -r old; echo mine >own; echo changed >~/.cargo/registry/crate")
            .out,
        "browser\ncrate\n");
    cr_expect_str_eq(fixture_read(in_home(".cache/ms-playwright/old/chrome")), "browser\n");
    cr_expect_str_eq(fixture_read(in_home(".cargo/registry/crate")), "crate\n");
    cr_expect_not(fixture_exists(in_home(".cache/ms-playwright/own")));
    fixture_write(in_home(".cache/ms-playwright/new"), "later\n");
    cr_expect_str_eq(script_run("cd $PLAYWRIGHT_BROWSERS_PATH; cat old/chrome own new").out, "mine\nlater\n");
    expect_output("cat ~/.cache/ms-playwright/own", "mine\n");
    expect_output("grep -rh changed /safesh/home", "changed\n");
    cr_expect_null(strstr(must_run("cat /proc/self/mounts"), "ms-playwright"),
                   "a plain command pays for no cache");
}

Test(setup, gc_removes_what_was_added_to_an_unused_cache)
{
    fixture_write(in_home("go/pkg/mod/users"), "");
    cr_assert_eq(script_run("cd $GOMODCACHE; mkdir own; touch own/a; chmod 500 own").status, 0);
    cr_expect_null(strstr(SAFESH("gc").out, "downloads"));
    fixture_write("job.sh", "echo up; exec sleep 100");
    cr_assert_eq(SAFESH("--background", "-c", "sh job.sh").status, 0);
    cr_assert_eq(SAFESH("wait", "2", "--match", "up").status, 0);
    cr_assert_eq(HOST("sh", "-c", "touch -d 2020-01-01 ~/.local/state/safesh/*/caches/*/merged").status, 0);
    expect_part(SAFESH("gc").out, "stay while");
    cr_assert_eq(SAFESH("stop", "2").status, 0);
    expect_part(SAFESH("gc").out, "unused downloads removed");
    cr_expect_str_eq(script_run("ls $GOMODCACHE").out, "users\n");
}

Test(setup, caches_are_private_where_nothing_can_be_mounted)
{
    fixture_write(in_home(".cache/uv/wheel"), "");
    refuse_call(SYS_setns);
    cr_expect_str_eq(script_run("touch $UV_CACHE_DIR/own; ls $UV_CACHE_DIR").out, "own\n");
    cr_expect_not(fixture_exists(in_home(".cache/uv/own")));
}

Test(setup, pnpm_is_pointed_at_the_store_that_the_project_was_installed_from)
{
    fixture_write("package.json", "{}");
    cr_expect_str_eq(script_run("cat ~/.config/pnpm/rc").out,
                     format("store-dir=%s\n", in_home(".local/share/pnpm/store")));
    fixture_write("node_modules/.modules.yaml", format("storeDir: %s\n", in_home("photos")));
    expect_place(must_view(NULL), in_home("photos"), PLACE_OUTSIDE);
    fixture_write(in_root("disk/store/v10/files/a"), "");
    fixture_write("node_modules/.modules.yaml",
                  format("{\"storeDir\": \"%s\",\n", in_root("disk/store/v10")));
    cr_expect_str_eq(script_run("ls $pnpm_config_store_dir/files").out, "a\n");
}

enum { DIRECTORY_USER = 54321 };

/* Stands in for a directory service, in this program only. */
struct passwd *getpwuid(uid_t uid)
{
    static struct passwd user = {"ada", "*", DIRECTORY_USER, 100, "Ada:L", "/home/ada", "/bin/zsh"};
    struct passwd *(*real)(uid_t) = dlsym(RTLD_NEXT, "getpwuid");
    return uid == DIRECTORY_USER ? &user : real(uid);
}

Test(setup, a_user_whom_only_a_directory_knows_gets_a_line_in_passwd)
{
    cr_expect_eq(must_view(NULL)->files.count, 0);
    const char *map = format("%d %d 1", DIRECTORY_USER, geteuid());
    /* Criterion's worker has threads, which rule out a new user namespace. */
    const pid_t child = fork();
    if (child == 0) {
        FILE *file = unshare(CLONE_NEWUSER) == 0 ? fopen("/proc/self/uid_map", "w") : NULL;
        if (!file || fputs(map, file) < 0 || fclose(file) != 0)
            _exit(2);
        struct config config;
        struct view view;
        struct error error;
        _exit(!config_load(&fixture.arena, &view_options, &config, &error) ||
              !view_build(&fixture.arena, &config, NULL, &view, &error) || !view.files.count ||
              !ends_with(view.files.items[0].contents, "\nada:x:54321:100:AdaL:/safesh/home:/bin/sh\n"));
    }
    cr_expect_eq(status_await(child), 0);
}
