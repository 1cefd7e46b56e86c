#include "tests/exec/script.h"
#include "tests/view/views.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(toolchains, .init = fixture_open, .fini = fixture_close);

static void make_file(const char *name)
{
    fixture_write(in_home(name), "text\n");
}

static const struct view *view_with_path(const char *path)
{
    setenv("PATH", path, 1);
    return must_view(NULL);
}

static void expect_setting(const struct view *view, const char *name, const char *value)
{
    cr_expect(strings_contain(&view->toolchain_env, format("%s=%s", name, value)), "no %s=%s", name, value);
}

Test(toolchains, are_shown_without_what_lies_beside_them)
{
    static const struct {
        const char *on_path, *shown, *hidden;
    } rows[] = {
        {".cargo/bin", ".rustup/settings.toml", ".cargo/credentials.toml"},
        {".pyenv/shims", ".pyenv/versions/3.12/bin/python", ".pypirc"},
        {".nvm/versions/node/v20/bin", ".nvm/versions/node/v20/lib/a.js", ".nvm/.npmrc"},
        {".asdf/shims", ".tool-versions", ".asdfrc"},
        {".sdkman/candidates/java/current/bin", ".sdkman/candidates/java/21/release", ".sdkman/etc/config"},
        {".local/bin", ".local/share/uv/tools/ruff/bin/ruff", ".local/share/uv/credentials/a.toml"},
        {"miniforge/condabin", "miniforge/conda-meta/history", "miniforge/.condarc"},
        {"node/bin", "node/lib/node_modules/npm/index.js", "node/etc/npmrc"},
        {"sdk/go/bin", "sdk/go/pkg/tool/compile", "sdk/notes"},
        {"tools/bin", "tools/bin/run", "tools/token"},
        {"bin", "bin/run", "pyvenv.cfg"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        make_file(format("%s/program", rows[i].on_path));
        make_file(rows[i].shown);
        make_file(rows[i].hidden);
        const struct view *view = view_with_path(in_home(rows[i].on_path));
        cr_expect(strings_contain(&view->trusted_path, in_home(rows[i].on_path)), "%s", rows[i].on_path);
        expect_place(view, in_home(rows[i].on_path), PLACE_SYSTEM);
        expect_place(view, in_home(rows[i].shown), PLACE_SYSTEM);
        expect_place(view, in_home(rows[i].hidden), PLACE_OUTSIDE);
    }
}

Test(toolchains, find_their_roots_in_another_home_with_one_mount_each)
{
    make_file("other/.cargo/bin/cargo");
    make_file("other/.rustup/settings.toml");
    make_file("other/.pyenv/shims/python");
    make_file("other/.pyenv/bin/pyenv");
    const char *other = in_home("other");
    const struct view *view =
        view_with_path(format("%s/.cargo/bin:%s/.pyenv/shims:%s/.pyenv/bin/", other, other, other));
    expect_setting(view, "RUSTUP_HOME", in_home("other/.rustup"));
    expect_setting(view, "PYENV_ROOT", in_home("other/.pyenv"));
    cr_expect_str_eq(view_region(view, in_home("other/.pyenv/bin"))->path, in_home("other/.pyenv"));
}

Test(toolchains, follow_the_variables_that_move_them)
{
    make_file("rust/cargo/bin/cargo");
    make_file("rust/up/settings.toml");
    setenv("CARGO_HOME", in_home("rust/cargo"), 1);
    setenv("RUSTUP_HOME", in_home("rust/up"), 1);
    setenv("JAVA_HOME", in_home("photos"), 1);
    setenv("GOROOT", "/usr", 1);
    const struct view *view = view_with_path(in_home("rust/cargo/bin"));
    expect_setting(view, "RUSTUP_HOME", in_home("rust/up"));
    expect_setting(view, "GOROOT", "/usr");
    cr_expect_not(strings_contain(&view->toolchain_env, format("JAVA_HOME=%s", in_home("photos"))));
}

Test(toolchains, keep_the_name_of_a_symlinked_root)
{
    make_file("disk/python/shims/python");
    must_link("disk/python", in_home(".pyenv"));
    const struct view *view = view_with_path(in_home(".pyenv/shims"));
    expect_place(view, in_home("disk/python/versions"), PLACE_SYSTEM);
    cr_expect_str_eq(view_region(view, in_home(".pyenv"))->link, in_home("disk/python"));
}

Test(toolchains, never_trust_a_folder_that_a_command_can_change)
{
    must_link(in_workspace("src"), in_home("into"));
    const struct view *view =
        view_with_path(format(":.:src:/:/tmp:/missing:%s:%s:%s:%s:%s:/usr/bin:/usr/bin/", fixture.home,
                              fixture.root, in_workspace("build"), in_workspace("out"), in_home("into")));
    cr_expect_str_eq(strings_join(&fixture.arena, &view->trusted_path, ":"), "/usr/bin");
    expect_place(view, in_home("photos"), PLACE_OUTSIDE);
    expect_place(view, "/tmp", PLACE_SCRATCH);
    cr_expect_str_eq(view->project_path.items[0], in_workspace(".venv/bin"));
    cr_expect(strings_contain(&view->project_path, in_workspace("build")));
    cr_expect(strings_contain(&view->project_path, VIEW_PRIVATE_HOME "/.cargo/bin"));
}

Test(toolchains, let_pip_install_into_the_private_home)
{
    fixture_write("wheel/hello.py", "def main(): print('hello')\n");
    fixture_write("wheel/hello-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: hello\nVersion: 1\n");
    fixture_write("wheel/hello-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n");
    fixture_write("wheel/hello-1.dist-info/RECORD", "");
    fixture_write("wheel/hello-1.dist-info/entry_points.txt", "[console_scripts]\nhello = hello:main\n");
    fixture_write("install.sh", "set -e\n"
                                "cd wheel\n"
                                "python3 -m zipfile -c /tmp/hello-1-py3-none-any.whl *\n"
                                "export PIP_BREAK_SYSTEM_PACKAGES=1\n"
                                "pip3 install --no-index /tmp/*.whl >&2\n"
                                "cd .. && hello && command -v hello\n");
    cr_expect_str_eq(must_run("sh install.sh"), "hello\n" VIEW_PRIVATE_HOME "/.local/bin/hello\n");
}

Test(toolchains, let_npm_install_into_the_private_home)
{
    fixture_write("greet/package.json", "{\"name\": \"greet\", \"version\": \"1.0.0\", \"bin\": \"a.js\"}");
    fixture_write("greet/a.js", "#!/usr/bin/env node\nconsole.log('hello')\n");
    fixture_write("install.sh", "npm install -g --offline ./greet >&2 && greet && command -v greet\n");
    cr_expect_str_eq(must_run("sh install.sh"), "hello\n" VIEW_PRIVATE_HOME "/.local/bin/greet\n");
}

Test(toolchains, the_systems_package_manager_knows_what_is_installed)
{
    if (access("/var/lib/dpkg/status", R_OK) != 0)
        cr_skip_test("this system has no dpkg");
    expect_part(must_run("dpkg -s dpkg"), "Status: install ok installed");
}
