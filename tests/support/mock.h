/* tests/support/mock.h: HTTP servers on the host's loopback, and tiny package registries on them.
 * They need the fixture, and end with the test's process. What they serve may change while they run. */
#ifndef SAFESH_TESTS_SUPPORT_MOCK_H
#define SAFESH_TESTS_SUPPORT_MOCK_H

#include "tests/support/fixture.h"

struct mock {
    unsigned port;
    const char *url;    /* http://127.0.0.1:PORT */
    const char *folder; /* Its files are served, with index.html for a path that ends in a slash. */
    const char *state;
};

struct mock mock_start(void);
/* A canned reply to any method, which outranks the folder. `target` is as the client spells it; one with no
 * query answers every query. Each of `headers` ends in \r\n. Any other path gets 404. */
void mock_reply(const struct mock *mock, const char *target, int status, const char *headers,
                const char *body);
void mock_json(const struct mock *mock, const char *target, const char *json);
/* These outrank mock_reply: for requests with exactly this body, and for the next request alone. */
void mock_json_for(const struct mock *mock, const char *target, const char *request_body, const char *json);
void mock_reply_once(const struct mock *mock, const char *target, int status, const char *headers);
/* Replies with `start`, then the bytes of the file at `body_path` unless it is NULL, and hangs up. */
void mock_raw(const struct mock *mock, const char *target, const char *start, const char *body_path);
/* Says nothing until the client gives up. */
void mock_stall(const struct mock *mock, const char *target);
/* Every request so far, whole: "GET /x HTTP/1.1", headers and body. A request is there before its reply. */
const char *mock_requests(const struct mock *mock);

/* Each publishes a package with one version, whose code gives `NAME VERSION`: as the module's export, as
 * NAME.ABOUT in Python, and as NAME::ABOUT in Rust. The last two need a name that is an identifier. One
 * server can be all three, at these paths. */
#define MOCK_NPM "/npm/"
#define MOCK_PYPI "/simple/"
#define MOCK_CARGO "/cargo/"
void mock_npm_package(const struct mock *mock, const char *name, const char *version);
void mock_pypi_package(const struct mock *mock, const char *name, const char *version);
/* Before 1.68, cargo reads a sparse registry only with two variables, which mock_cargo_package sets.
 * This configuration lets them into the sandbox. */
#define MOCK_CARGO_SETTINGS "env: {pass: [RUSTC_BOOTSTRAP, CARGO_UNSTABLE_SPARSE_REGISTRY]}\n"
void mock_cargo_package(const struct mock *mock, const char *name, const char *version);

#endif
