/* Hooks, signing and downloads: what git needs from outside its sandbox. */
#include "tests/exec/remotes/server.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(git_hooks, .init = open_remote, .fini = close_remote);

static const char spy[] =
    "echo hook ran >&2; env; git config -l; cat /safesh/remote/* /proc/*/environ\n"
    "git push --no-verify origin HEAD:refs/heads/side; git ls-remote origin && echo reached; true";

static void expect_no_credentials(const char *command)
{
    const char *said = must_run(format("%s 2>&1", command));
    expect_part(said, "hook ran");
    cr_expect(!strstr(said, "open-sesame") && !strstr(said, "reached\n"), "%s", said);
    cr_expect_str_empty(remote_has("side"));
}

Test(git_hooks, of_a_push_and_a_pull_have_neither_credentials_nor_the_remote)
{
    set_origin(serve_http());
    write_script(".git/hooks/pre-push", spy);
    write_script(".git/hooks/post-merge", spy);
    user("git switch -q topic; git commit -q --allow-empty -m Work");
    expect_no_credentials("git push -u origin topic");
    user("git reset -q --hard HEAD~1");
    expect_no_credentials("git pull");
}

Test(git_hooks, filters_and_merge_drivers_work_in_a_pull_without_credentials)
{
    set_origin(origin);
    fixture_write(".git/info/attributes", "a.txt merge=join\n*.up filter=upper\n");
    user("git switch -q topic; echo theirs > a.txt; echo new > \"it's.up\"; git add .; git commit -qm Theirs;"
         "git push -qu origin topic; git reset -q --hard HEAD~1; echo ours > a.txt; git commit -qam Ours;"
         "git config --global merge.join.driver 'cat %B >> %A; echo %P 100%% >> %A';"
         "git config include.path '~/work'; git config -f ~/work filter.upper.smudge 'tr a-z A-Z; echo %f; "
         "ls /safesh | grep remote; true'");
    must_run("git pull --no-rebase");
    expect_output("cat a.txt \"it's.up\"", "ours\ntheirs\na.txt 100%\nNEW\nit's.up\n");
}

Test(git_hooks, can_stop_a_push_unless_it_skips_them)
{
    set_origin(origin);
    write_script(".venv/bin/scanner", "echo secret found >&2; exit 1");
    write_script(".git/hooks/pre-push", "echo $SKIP > seen; git add seen; scanner");
    expect_failure("SKIP=lint git push origin topic", "secret found");
    cr_expect_str_empty(remote_has("topic"));
    expect_output("git show :seen", "lint\n");
    cr_expect_eq(SAFESH("undo", "1").status, 0);
    cr_expect(!fixture_exists("seen"));
    must_run("git push --no-verify origin topic");
}

Test(git_hooks, in_the_settings_run_too)
{
    set_origin(serve_http());
    write_script("../tools/spy", spy);
    user("git config --global hook.spy.command '~/tools/spy'; git config --global hook.spy.event pre-push;"
         "git config --global --add hook.spy.event pre-commit");
    if (HOST("git", "hook", "list", "pre-push").status != 0)
        cr_skip_test("this git has no hooks in its settings");
    expect_no_credentials("git commit --allow-empty -m Work");
    expect_no_credentials("git push origin topic");
    expect_output("git push -q --no-verify origin topic:other 2>&1", "");
}

Test(git_hooks, that_git_lfs_cannot_add_bring_no_advice)
{
    user("git lfs install --skip-repo");
    const struct result result = SAFESH("-c", "git lfs track '*.bin'");
    cr_expect(result.status == 0 && !*result.err, "%s", result.err);
}

Test(git_hooks, outside_the_workspace_run_too)
{
    write_script("../dotfiles/scan", "echo secret found >&2; exit 1");
    user("ln -s ../../../dotfiles/scan .git/hooks/pre-commit");
    expect_failure("git commit --allow-empty -m Work", "secret found");
    user(
        "rm .git/hooks/pre-commit; mkdir ~/real; ln -s real ~/hooks; ln -s ~/dotfiles/scan ~/real/commit-msg;"
        "git config core.hooksPath ../hooks");
    expect_failure("git commit --allow-empty -m Work", "secret found");
    expect_part(script_run(format("cat %s/dotfiles/scan", fixture.home)).err, MISSING);
}

Test(git_hooks, and_settings_that_the_repository_names_in_the_home_folder_count)
{
    set_origin(serve_http());
    write_script("../hooks/pre-push", spy);
    write_script(
        "../hooks/pre-commit",
        "echo hook ran; git init -q /tmp/other; cd /tmp/other; env -u GIT_DIR git config user.email");
    user("echo private > ~/ignored; touch private;"
         "git config -f ~/work user.email work@example.invalid; git config -f ~/work http.extraHeader 'A: "
         "hidden';"
         "git config -f ~/work credential.helper store; git config --global --remove-section credential;"
         "git config include.path '~/work'; git config core.hooksPath '~/hooks'; git config "
         "core.excludesFile ~/ignored");
    expect_output("git status --short", "");
    const char *said = must_run("git commit -q --allow-empty -m Work 2>&1");
    cr_expect(strstr(said, "hook ran") && !strstr(said, "work@"), "%s", said);
    expect_output("git log -1 --format=%ae", "work@example.invalid\n");
    cr_expect_null(strstr(must_run("git config --list"), "hidden"));
    expect_no_credentials("git push origin topic");
}

Test(git_hooks, a_symlink_that_a_command_made_shows_nothing)
{
    write_script("ci/pre-commit", format("cat %s/photos/keep.jpg", fixture.home));
    user("rm -r .git/hooks; ln -s ../ci .git/hooks; ln -s ~/photos/keep.jpg ci/post-commit");
    expect_failure("git commit --allow-empty -m Work", MISSING);
    user("ln -s project/ci ~/hooks; git config --global core.hooksPath ~/hooks");
    expect_failure("git commit --allow-empty -m Work", MISSING);
}

Test(git_hooks, from_the_users_template_come_with_a_clone)
{
    write_script("../template/hooks/pre-commit", "echo secret found >&2; exit 1");
    user("git config --global init.templateDir '~/template'");
    must_run("git clone -q . copy");
    expect_failure("git -C copy commit --allow-empty -m Work", "secret found");
    must_run("git init");
}

TestSuite(git_signing, .init = open_remote, .fini = close_remote);

static void expect_signed_commit(void)
{
    const char *said = must_run("git commit -q --allow-empty -m Work 2>&1");
    cr_expect_null(strstr(said, "PRIVATE KEY"));
    expect_output("git log -1 --format=%G?", "G\n");
    user("git verify-commit HEAD");
}

Test(git_signing, by_ssh_uses_a_file_or_the_agent_and_shows_neither)
{
    write_script(".git/hooks/pre-commit",
                 format("cat %s/.ssh/signing; ssh-add -L && exit 1; true", fixture.home));
    user("cd; ssh-keygen -q -t ed25519 -N '' -f .ssh/signing; echo \"* $(cat .ssh/signing.pub)\" > signers;"
         "printf '[user]\\nsigningKey=~/.ssh/signing\\n[commit]\\ngpgSign\\n[gpg]\\nformat=ssh\\n"
         "[gpg \"ssh\"]\\nallowedSignersFile=~/signers\\n' >> .gitconfig");
    expect_signed_commit();
    expect_failure("git commit --allow-empty -m Other -S~/.ssh/id_ed25519", "nothing was signed");
    start_ssh_agent();
    user("ssh-add -q ~/.ssh/signing; rm ~/.ssh/signing; git config --global user.signingKey \"key::$(ssh-add "
         "-L)\"");
    expect_signed_commit();
    user("git config --global --unset user.signingKey; git config --global gpg.ssh.defaultKeyCommand "
         "'ssh-add -L'");
    expect_signed_commit();
}

Test(git_signing, that_cannot_be_done_stops_the_commit_and_names_the_remedy)
{
    const char *before =
        user("ssh-keygen -q -t ed25519 -N passphrase -f ~/locked; git config gpg.format ssh;"
             "git config user.signingKey ~/locked; git config commit.gpgSign true; git rev-parse HEAD");
    expect_failure("git commit --allow-empty -m Work", "ssh-add");
    write_script("signer", "touch ran");
    user("git config gpg.ssh.program $PWD/signer");
    expect_failure("git commit --allow-empty -m Work", "outside the workspace");
    expect_output("git rev-parse HEAD", before);
}

Test(git_signing, by_gpg_covers_commits_and_tags_and_nothing_else)
{
    user("gpg -q --batch --passphrase '' --quick-gen-key \"$(git config user.name) <$(git config "
         "user.email)>\" ed25519;"
         "git config --global commit.gpgSign true");
    write_script(".git/hooks/pre-commit",
                 "echo a letter | $(git config gpg.openpgp.program) -bsau Test && exit 1; true");
    expect_signed_commit();
    must_run("git tag -s -m Release v1");
    user("git verify-tag v1; gpgconf --kill gpg-agent");
}

TestSuite(git_clones, .init = open_remote, .fini = close_remote);

static void enter(const char *name)
{
    fixture.workspace = format("%s/%s", fixture.home, name);
    cr_assert_eq(chdir(fixture.workspace), 0);
}

static void clone_with(const char *options, const char *url)
{
    user(format("git switch -q topic; echo new > src/a.c; git commit -qam New; git push -q %s topic;"
                "git -C %s config uploadpack.allowFilter true; git clone -q %s %s ../clone",
                origin, origin, options, url));
    enter("clone");
}

Test(git_clones, a_shared_one_sees_only_the_objects_that_it_borrows)
{
    clone_with("--shared", origin);
    must_run("git switch topic");
    expect_part(script_run("git log --oneline").out, "New");
    expect_each_to_fail(MISSING, ARGV(format("cat %s/config", origin)));
    expect_each_to_fail(READ_ONLY, ARGV(format("touch %s/objects/x", origin)));
    write_script(".git/hooks/pre-commit",
                 format("echo %s/project/.git/objects >> .git/objects/info/alternates", fixture.home));
    expect_failure("git commit --allow-empty -m Work", "is protected");
}

Test(git_clones, a_blobless_one_fetches_what_it_lacks_but_gives_hooks_no_remote)
{
    clone_with("--filter=blob:none", serve_http());
    expect_output("git show origin/topic:src/a.c", "new\n");
    write_script(".git/hooks/post-checkout", spy);
    expect_no_credentials("git switch topic");
}

Test(git_clones, a_blobless_one_that_a_script_set_up_gets_no_credentials)
{
    clone_with("--filter=blob:none", serve_http());
    cr_assert_eq(script_run("mkdir copy; cp -r .git copy; git -C copy config core.sshCommand ./mine").status,
                 0);
    write_script(".git/hooks/pre-commit", "git --git-dir=copy/.git show origin/topic:src/a.c");
    expect_failure("git commit --allow-empty -m Work", "gets no credentials");
}

Test(git_clones, a_shallow_and_sparse_one_grows)
{
    clone_with("--depth 1 --sparse --filter=blob:none --branch topic", format("file://%s", origin));
    must_run("git sparse-checkout add src");
    const char *text = fixture_read("src/a.c");
    cr_expect(text && strcmp(text, "new\n") == 0);
    must_run("git fetch --unshallow");
    expect_part(must_run("git log -p"), "+new");
    must_run("git switch -c night");
    must_run("git push -u origin night");
    expect_verdicts(NULL, &(struct verdict_row){"allow", "gh pr create --fill"}, 1);
}

Test(git_clones, one_can_fill_an_empty_workspace)
{
    const char *url = serve_http();
    fixture_configure(format("network: {hosts: ['127.0.0.1:%s']}\n", port));
    user("mkdir ~/empty");
    enter("empty");
    setenv("SAFESH_WORKSPACE", ".", 1);
    expect_failure(format("git clone --separate-git-dir /tmp/git %s .", url), "is protected");
    must_run(format("git clone %s .", url));
    cr_expect(fixture_exists("a.txt"));
    must_run("git pull");
    must_run("git commit --allow-empty -m Work");
    expect_each_to_fail(READ_ONLY, ARGV("touch .git/hooks/pre-commit"));
}

Test(git_clones, each_of_several_in_a_workspace_fetches_and_pushes)
{
    const char *url = serve_http();
    user(format("mkdir ~/all; cd ~/all; git clone -q %s one; git clone -q %s two; git clone -q %s ~/lib", url,
                origin, url));
    enter("all");
    setenv("SAFESH_WORKSPACE", ".", 1);
    write_script("one/.git/hooks/pre-push", spy);
    expect_no_credentials("git -C one push origin HEAD:refs/heads/one");
    must_run("git -C two fetch");
    expect_part(must_run("git -C two branch -r"), "origin/one");
    expect_failure("git -C two push origin HEAD:main", "protected");
    cr_expect_eq(SAFESH("--write", "../lib", "-c", "git -C ../lib push origin HEAD:refs/heads/lib").status,
                 0);
    must_run(format("git -C two remote add near %s", url));
    expect_failure("git -C two fetch near", "not public");
}

Test(git_clones, lfs_gets_no_credentials_while_a_job_holds_the_servers_port)
{
    set_origin(serve_http());
    user("git lfs install --skip-repo; git remote add twin $(git remote get-url origin)");
    const struct child job = script_start(
        format("exec python3 -c \"import signal, socket\n"
               "held = (socket.create_server(('::1', %1$s), family=socket.AF_INET6)\n"
               "  if socket.has_dualstack_ipv6() else socket.create_server(('127.0.0.2', %1$s)))\n"
               "print(flush=True); signal.pause()\"",
               port));
    char byte;
    cr_assert_eq(read(job.out_fd, &byte, 1), 1);
    expect_failure("git lfs fetch origin", format("listens on port %s", port));
    must_run("git fetch");
    kill(job.pid, SIGTERM);
    child_finish(job);
    must_run("git lfs fetch origin");
    fixture_configure(format("network: {host_ports: [%s]}\n", port));
    must_run("git lfs fetch origin");
}

Test(git_clones, a_remote_that_the_agent_adds_on_loopback_gets_no_credentials)
{
    fixture_write("../.netrc", "machine localhost login ada password open-sesame\n");
    user("git lfs install; git lfs track '*.bin'; echo large > a.bin; git add .; git commit -qm Large;"
         "rm -r .git/lfs/objects");
    must_run("git remote add near http://localhost:4567/a.git");
    const struct child job = script_start(
        "exec python3 -c \"import http.server as s\n"
        "class Asker(s.BaseHTTPRequestHandler):\n"
        "  def do_POST(self):\n"
        "    print(self.headers, flush=True); self.send_error(404 if self.headers['Authorization'] else "
        "401)\n"
        "server = s.HTTPServer(('127.0.0.1', 4567), Asker); print(flush=True); server.serve_forever()\"");
    char byte;
    cr_assert_eq(read(job.out_fd, &byte, 1), 1);
    const char *said = SAFESH("-c", "git lfs fetch near").err;
    kill(job.pid, SIGTERM);
    const char *requests = child_finish(job).out;
    cr_expect(strstr(requests, "git-lfs"), "%s", said);
    cr_expect_null(strstr(requests, "Authorization"), "%s", requests);
}

/* The hook stands for a job that starts while git runs. */
Test(git_clones, no_command_can_take_the_lfs_servers_port_meanwhile)
{
    serve_http();
    fixture_write("../.git-credentials", format("http://ada:open-sesame@localhost:%s\n", port));
    set_origin(format("http://localhost:%s/origin.git", port));
    user("git lfs install; git switch -q topic; git lfs track '*.bin'; echo large > a.bin; git add .;"
         "git commit -qm Large");
    write_script(
        ".git/hooks/pre-push",
        format("for at in ::1 127.0.0.2; do python3 -c \"import socket as s\n"
               "s.create_server(('$at', %s), family=s.getaddrinfo('$at', 0)[0][0])\" && exit 1; done\n"
               "git lfs pre-push \"$@\"",
               port));
    must_run("git push origin topic");
    cr_expect(fixture_exists(format("%s/lfs/objects", origin)));
}
