#include "tests/exec/remotes/server.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static VEC(pid_t) started;
const char *served, *origin, *port;

const char *user(const char *line)
{
    const struct result result = HOST("sh", "-ec", line);
    cr_assert_eq(result.status, 0, "%s: %s", line, result.err);
    return result.out;
}

void open_remote(void)
{
    fixture_open();
    served = format("%s/served", fixture.root);
    origin = format("%s/origin.git", served);
    user(format("git clone -q --bare . %s; git -C %s branch -D topic", origin, origin));
}

void close_remote(void)
{
    VEC_EACH (pid, &started)
        kill(*pid, SIGKILL);
    fixture_close();
}

void serve(const char *mode)
{
    const struct child server = child_start(
        ARGV("python3", "-B", format("%s/tests/exec/remotes/git_server.py", fixture.source), mode, served),
        NULL);
    VEC_PUSH(&fixture.arena, &started, server.pid);
    char said[16] = "";
    cr_assert_gt(read(server.out_fd, said, sizeof said - 1), 0);
    port = format("%.*s", (int)strcspn(said, "\n"), said);
}

const char *serve_http(void)
{
    serve("http");
    fixture_write("../.git-credentials", format("http://ada:open-sesame@127.0.0.1:%s\n", port));
    user("git config --global credential.helper store");
    return format("http://127.0.0.1:%s/origin.git", port);
}

const char *serve_ssh(void)
{
    serve("ssh");
    user(format("cd %s; ssh-keygen -q -N '' -t ed25519 -f host_key; ssh-keygen -q -N '' -t ed25519 -f key;"
                "cp key.pub authorized_keys; mv key ~/.ssh/id_ed25519;"
                "echo \"[127.0.0.1]:%s $(cat host_key.pub)\" > ~/.ssh/known_hosts",
                served, port));
    return format("ssh://git@127.0.0.1:%s%s", port, origin);
}

void set_origin(const char *url)
{
    user(format("git remote set-url origin %s", url));
}

void expect_failure(const char *command, const char *words)
{
    const struct result result = SAFESH("-c", command);
    cr_expect_neq(result.status, 0, "%s", command);
    expect_part(result.err, words);
}

void start_ssh_agent(void)
{
    const char *socket = format("%s/agent", fixture.root);
    const struct child agent = child_start(ARGV("ssh-agent", "-D", "-a", socket), NULL);
    VEC_PUSH(&fixture.arena, &started, agent.pid);
    char byte;
    cr_assert_eq(read(agent.out_fd, &byte, 1), 1);
    setenv("SSH_AUTH_SOCK", socket, 1);
}

void write_script(const char *path, const char *body)
{
    fixture_write(path, format("#!/bin/sh\n%s\n", body));
    cr_assert_eq(chmod(path, 0755), 0);
}

const char *remote_has(const char *ref)
{
    return HOST("git", "-C", origin, "rev-parse", "-q", "--verify", ref).out;
}
