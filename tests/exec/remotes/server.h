/* tests/exec/remotes/server.h: a remote for the fixture's workspace, as a folder or behind a server on
 * loopback. */
#ifndef SAFESH_TESTS_EXEC_REMOTES_SERVER_H
#define SAFESH_TESTS_EXEC_REMOTES_SERVER_H

#include "tests/exec/script.h"

/* The folder that the servers serve, the bare repository in it, and the port of the last server. */
extern const char *served, *origin, *port;

/* In place of fixture_open and fixture_close. `origin` has main alone, and is no remote yet. */
void open_remote(void);
void close_remote(void);
void set_origin(const char *url);
/* The id at `ref` and a newline, or "". */
const char *remote_has(const char *ref);

/* `mode` is git_server.py's. The other two also give the user the login, and return the URL of `origin`. */
void serve(const char *mode);
const char *serve_http(void);
const char *serve_ssh(void);
void start_ssh_agent(void);

/* A shell line, as the user, outside any sandbox. It must succeed. Gives its stdout. */
const char *user(const char *line);
void write_script(const char *path, const char *body);
/* `safesh -c command` must fail, with `words` on stderr. */
void expect_failure(const char *command, const char *words);

#endif
