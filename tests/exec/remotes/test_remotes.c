#include "exec/remotes/url.h"
#include "tests/exec/remotes/server.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"

TestSuite(remotes, .init = open_remote, .fini = close_remote);

static void expect_a_days_work(const char *url)
{
    set_origin(url);
    must_run("git switch topic");
    must_run("git commit --allow-empty -m Work");
    must_run("git push -u origin topic");
    const char *pushed = user(format("git -C %s log -1 --format=%%s topic", origin));
    cr_expect_str_eq(pushed, "Work\n");
    expect_failure("git push origin topic:main", "protected");

    user(format("git clone -qb topic %s ../other; cd ../other; echo new > new.txt; git add .; git commit -qm "
                "New; git push -q",
                origin));
    must_run("git fetch");
    must_run("git pull");
    cr_expect(fixture_exists("new.txt"));
    expect_part(must_run("git ls-remote"), "refs/heads/topic");

    const struct result script = script_run("git push origin topic:sneaked; echo $?; env; cat "
                                            "/safesh/remote/* ~/.git-credentials; git config -l");
    cr_expect_neq(script.out[0], '0');
    cr_expect(!strstr(script.out, "open-sesame") && !strstr(script.out, "PRIVATE KEY"));
    cr_expect_neq(HOST("git", "-C", origin, "rev-parse", "--verify", "sneaked").status, 0);
}

Test(remotes, work_over_http_and_leave_no_password_behind)
{
    const char *url = serve_http();
    expect_a_days_work(url);
    must_run(format("git clone %s copy", url));
    cr_expect(fixture_exists("copy/a.txt"));
    const char *holders = user(format("grep -rl open-sesame %s", fixture.root));
    cr_expect_str_eq(holders, format("%s/.git-credentials\n", fixture.home));
}

Test(remotes, work_over_https_with_the_users_authority)
{
    user(format("cd %s; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
                "-addext subjectAltName=IP:127.0.0.1 -keyout tls.pem -out ~/ca.pem; cat ~/ca.pem >> tls.pem",
                served));
    serve("https");
    fixture_write("../.git-credentials", format("https://ada:open-sesame@127.0.0.1:%s\n", port));
    user("git config credential.helper store; git config --global http.sslCAInfo '~/ca.pem'");
    expect_a_days_work(format("https://127.0.0.1:%s/origin.git", port));
}

Test(remotes, work_over_ssh)
{
    const char *url = serve_ssh();
    expect_a_days_work(url);
    must_run(format("git clone %s copy", url));
    cr_expect(fixture_exists("copy/a.txt"));
}

/* Both go into a shell's line on the host. */
Test(remotes, have_only_plain_hosts_and_users)
{
    for (const char *const *url = ARGV("a;b:repo", "$(a)@host:repo", "ssh://-oA=b/repo", "-a@host:repo");
         *url; url++)
        cr_expect_null(remote_url_parse(&fixture.arena, *url).host, "%s", *url);
    cr_expect_not_null(remote_url_parse(&fixture.arena, "git@host:repo").host);
}

Test(remotes, work_with_a_folder)
{
    expect_a_days_work(origin);
    set_origin("../../served/origin.git");
    expect_part(must_run("git ls-remote"), "refs/heads/topic");
}

Test(remotes, follow_an_ssh_alias_and_use_the_agent)
{
    serve_ssh();
    start_ssh_agent();
    user("ssh-add ~/.ssh/id_ed25519; rm ~/.ssh/id_ed25519");
    fixture_write("../.ssh/config", format("Host forge\n  HostName 127.0.0.1\n  Port %s\n  User git\n  "
                                           "PermitLocalCommand yes\n  LocalCommand echo ran\n",
                                           port));
    expect_part(must_run(format("git ls-remote forge:%s", origin)), "refs/heads/main");
    user(": > ~/.ssh/known_hosts");
    expect_failure(format("git ls-remote forge:%s", origin), "Host key verification failed");
}

Test(remotes, take_netrc_headers_and_rewrites_from_the_user)
{
    serve("http");
    user(format("git config --global url.http://127.0.0.1:%s/.insteadOf forge:", port));
    fixture_write("plant.sh", "echo machine 127.0.0.1 login ada password open-sesame >~/.netrc\n");
    must_run("sh plant.sh");
    expect_failure("git ls-remote forge:origin.git", "could not read Username");
    fixture_write(
        "../.netrc",
        "machine a.invalid login b password c\nmachine 127.0.0.1\n login ada\n password open-sesame\n");
    must_run("git ls-remote forge:origin.git");
    user("rm ~/.netrc; git config --global http.extraHeader \"Authorization: Basic $(printf ada:open-sesame "
         "| base64)\"");
    must_run("git ls-remote forge:origin.git");
}

Test(remotes, that_the_agent_adds_open_no_private_host_and_no_folder)
{
    const char *url = serve_http();
    must_run(format("git remote add near %s", url));
    must_run(format("git remote add disk %s", origin));
    must_run("git remote remove origin");
    must_run("git remote rename disk origin");
    expect_failure("git fetch near", "safesh request --host");
    expect_failure("git fetch origin", "does not appear to be a git repository");
    expect_failure("git push origin topic", "does not appear to be a git repository");
    user(format("git remote add mine %s/", origin));
    must_run("git fetch mine");
}

Test(remotes, that_the_agent_adds_get_no_header_of_the_users)
{
    serve("http");
    const char *url = format("http://127.0.0.1:%s/origin.git", port);
    fixture_configure(format("network: {hosts: ['127.0.0.1:%s']}\n", port));
    user("git config --global http.extraHeader \"Authorization: Basic $(printf ada:open-sesame | base64)\"");
    expect_failure(format("git ls-remote %s", url), "could not read Username");
    set_origin(url);
    must_run(format("git ls-remote %s", url));
}

/* An earlier release let a hook write such a setting, and listed its hash. */
Test(remotes, are_closed_once_a_hook_has_steered_git)
{
    set_origin(origin);
    must_run("git fetch");
    user(format("git config http.sslVerify false; cd ~/.local/state/safesh/project-*;"
                "echo %016" PRIx64 " > git-settings-added.1",
                stable_hash("http.sslverify\nfalse")));
    expect_failure("git fetch", "a command put http.sslverify into .git/config");
}

Test(remotes, in_a_folder_keep_their_hooks_and_settings)
{
    set_origin(origin);
    fixture_write(format("%s/hooks/pre-receive", origin),
                  "#!/bin/sh\necho $(find hooks refs config -maxdepth 0 -writable) only\n");
    user(format("chmod +x %s/hooks/pre-receive", origin));
    expect_part(must_run("git push origin topic 2>&1"), "remote: refs only");
}

Test(remotes, run_nothing_from_the_workspace)
{
    set_origin(serve_http());
    fixture_write("spy/pre-push", format("#!/bin/sh\ntouch %s/ran\n", fixture.workspace));
    fixture_write("shared.gitconfig", "[remote \"origin\"]\npushurl = /tmp/elsewhere\n");
    user("chmod +x spy/pre-push; git config include.path ../shared.gitconfig;"
         "git config --global --unset credential.helper; git config credential.helper $PWD/spy/pre-push;"
         "git config --add credential.helper store; git config core.fsmonitor spy/pre-push");
    user("mkdir -p node_modules/.bin; cp spy/pre-push node_modules/.bin/git");
    must_run("git push origin topic");
    expect_failure("git pull origin main", "git fetch, then git merge");
    user("git config --unset include.path; git config filter.tidy.process spy/pre-push");
    expect_failure("git pull origin main", "filter.tidy.process");
    must_run("git fetch");
    cr_expect(!fixture_exists("ran"));
}

Test(remotes, update_submodules_whose_settings_only_git_can_write)
{
    const char *url = serve_http();
    set_origin(url);
    must_run(format("git submodule add %s lib", url));
    must_run("git commit -m Library");
    must_run("git submodule deinit lib");
    must_run("git submodule update --init --remote");
    cr_expect(fixture_exists("lib/a.txt"));
    user("rm lib/.git");
    cr_assert_eq(script_run("git init -q lib; git -C lib config core.sshCommand ./spy").status, 0);
    expect_failure("git submodule update", "project code has chosen the settings");
}

Test(remotes, give_gh_its_token_and_none_of_its_settings)
{
    fixture_write("../.config/gh/hosts.yml", "github.com:\n  oauth_token: t0ken\n");
    fixture_write("../bin/gh", "#!/bin/sh\n[ \"$1\" = auth ] && exec /usr/bin/gh \"$@\"\n"
                               "echo \"$GH_TOKEN\"; mkdir -p \"$GH_CONFIG_DIR\" || echo sealed\n");
    user("chmod +x ~/bin/gh");
    setenv("PATH", format("%s/bin:%s", fixture.home, getenv("PATH")), 1);
    expect_output("gh pr list", "t0ken\nsealed\n");
    const char *seen = script_run("env").out;
    cr_expect(!strstr(seen, "t0ken"));
}
