/* A day's work, once in the user's shell and once through safesh, must leave the same commits, refs,
 * signatures, hook runs and LFS objects. Ed25519 signatures and fixed dates make the ids comparable. */
#include "tests/exec/remotes/server.h"

#include <stdlib.h>
#include <unistd.h>

TestSuite(git_day, .init = open_remote, .fini = close_remote, .timeout = 240);

/* One that starts with `!` is a colleague's or an editor's, and never goes through safesh. */
static const char *const day[] = {
    "git switch -qc night",
    "!echo one > a.txt; seq 999 > a.bin",
    "git add -A",
    "git commit -qm One",
    "git push -qu origin night",
    "git commit -q --amend -m 'One, reworded'",
    "git push -q --force-with-lease",
    "!cd ../other; git fetch -q; git switch -q night; seq 99 > b.bin; git add .; git commit -qm Theirs; git "
    "push -q",
    "!echo two > c.txt",
    "git add c.txt",
    "git ci -m Two",
    "git pull -q --no-rebase",
    "git tag -m Marked mark",
    "git push -q --no-verify",
    "!cd ../other; git switch -qc side; seq 9 > c.bin; git add .; git commit -qm Side; git push -qu origin "
    "side",
    "git fetch -q",
    "git switch -q side",
    "git rebase -q night",
};

static void prepare(const char *url, const char *init_options)
{
    user(format(
        "cd; rm -rf day other %s; git init -q --bare -b main %s %s; git init -q -b main %s day; cd day;"
        "git lfs track '*.bin'; echo '*.log' > .gitignore; git add .; git commit -qm Start;"
        "git remote add origin %s; git push -q origin main; git clone -q %s ../other; rm -f *.log",
        origin, init_options, origin, init_options, url, url));
}

static const char *work(bool through_safesh)
{
    cr_assert_eq(chdir(format("%s/day", fixture.home)), 0);
    for (size_t i = 0; i < COUNT_OF(day); i++)
        if (through_safesh && *day[i] != '!')
            must_run(day[i]);
        else
            user(day[i] + (*day[i] == '!'));
    const char *outcome =
        user(format("git for-each-ref; git log --all --format='%%H %%G? %%s'; git verify-tag mark 2>&1;"
                    "cat hooks.log; git status --short; cksum *.bin; cd %s; git for-each-ref; find "
                    "lfs/objects -type f | sort",
                    origin));
    cr_assert_eq(chdir(fixture.home), 0);
    return outcome;
}

static void expect_the_same_day(const char *url, const char *init_options)
{
    setenv("GIT_AUTHOR_DATE", "2030-01-01T00:00:00Z", 1);
    setenv("GIT_COMMITTER_DATE", "2030-01-01T00:00:00Z", 1);
    write_script("../hooks/any", "name=${0##*/}; input=$(cat); echo \"$name $* $input\" >> hooks.log\n"
                                 "[ $name != pre-push ] || echo \"$input\" | git lfs pre-push \"$@\"");
    user("cd; ssh-keygen -q -t ed25519 -N '' -f .ssh/signing; echo \"* $(cat .ssh/signing.pub)\" > "
         ".ssh/signers;"
         "for name in pre-commit commit-msg post-commit pre-merge-commit post-merge post-checkout pre-rebase "
         "post-rewrite pre-push; do ln -s any hooks/$name; done; git lfs install --skip-repo;"
         "printf "
         "'[core]\\nhooksPath=~/hooks\\n[user]\\nsigningKey=~/.ssh/signing\\n[commit]\\ngpgSign\\n[tag]\\n"
         "gpgSign\\n[gpg]\\nformat=ssh\\n[gpg "
         "\"ssh\"]\\nallowedSignersFile=~/.ssh/signers\\n[alias]\\nci=commit -q\\n'"
         ">> .gitconfig");
    prepare(url, init_options);
    const char *wanted = work(false);
    expect_part(wanted, " G Merge branch");
    expect_part(wanted, "post-merge 0");
    expect_part(wanted, "lfs/objects/");
    prepare(url, init_options);
    const char *got = work(true);
    cr_expect_str_eq(got, wanted, "safesh left\n%s\nand the shell\n%s", got, wanted);
}

Test(git_day, is_the_same_with_a_folder)
{
    expect_the_same_day(format("file://%s", origin), "");
}

Test(git_day, is_the_same_over_http_with_the_newest_formats)
{
    const bool has_reftable = HOST("git", "init", "-q", "--ref-format=reftable", "../trial").status == 0;
    expect_the_same_day(serve_http(), has_reftable ? "--object-format=sha256 --ref-format=reftable"
                                                   : "--object-format=sha256");
}

Test(git_day, is_the_same_over_ssh)
{
    const char *store = serve_http();
    fixture_configure(format("network: {hosts: ['127.0.0.1:%s']}\n", port));
    write_script(
        format("%s/git-lfs-authenticate", served),
        format("printf '{\"href\": \"%s/info/lfs\", \"header\": {\"Authorization\": \"Basic %%s\"}}' "
               "$(printf ada:open-sesame | base64)",
               store));
    /* By itself, the user's ssh would not look in the fixture's home folder. */
    user("git config --global core.sshCommand \"ssh -i $HOME/.ssh/id_ed25519 -o "
         "UserKnownHostsFile=$HOME/.ssh/known_hosts\"");
    expect_the_same_day(serve_ssh(), "");
}
