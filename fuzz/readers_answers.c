/* The checks of readers.h whose input is what git, ssh or an upstream proxy answers. */
#undef NDEBUG
#include "base/file.h"
#include "exec/git/internal.h"
#include "exec/proxy/upstream.h"
#include "exec/remotes/internal.h"
#include "fuzz/example_gate.h"
#include "fuzz/readers.h"
#include "git/layout.h"
#include "git/listing.h"
#include "git/refs.h"

#include <assert.h>
#include <string.h>
#include <sys/socket.h>

const struct fuzz_input *answering;

/* The settings are checked on all of the input, and the refs on what follows its first line. */
static bool answer_as_git(const struct view *view, const char *folder, const struct strings *arguments,
                          struct text *output)
{
    (void)view, (void)folder;
    if (strings_contain(arguments, "config"))
        text_add_bytes(output, answering->text, answering->length);
    else
        text_add(output, answering->rest);
    return true;
}

/* No setting comes from a file that a command can write, and the current branch is one of the refs. */
void check_git_answers(const struct fuzz_input *input)
{
    const struct view *view = &fuzz_session()->view;
    struct git_state state = {.arena = input->arena};
    answering = input;
    assert(git_state_read_settings(&state, answer_as_git, view, view->workspace) &&
           git_state_read_refs(&state, answer_as_git, view, view->workspace));
    answering = NULL;
    VEC_EACH (setting, &state.settings)
        assert(!strchr(setting->name, '\n') && view_writer(view, setting->file) != WRITER_ANY);
    bool listed = !state.branch;
    VEC_EACH (ref, &state.refs)
        listed |=
            state.branch && equals(ref->name, arena_printf(input->arena, GIT_BRANCHES "%s", state.branch));
    assert(listed && git_default_remote(&state, true));
}

/* Whatever git gives its pre-push hook, no update that passes is main's, a tag's or a deletion. */
void check_push_updates(const struct fuzz_input *input)
{
    const struct session *session = fuzz_session();
    struct broker broker = {
        .execution = &(struct execution){.config = &session->config, .plan = &(struct plan){.cwd = "/"}}};
    struct broker_call call = {input->arena,
                               &broker,
                               &session->view,
                               "/",
                               (const char *const[]){"/", "origin", ""},
                               3,
                               .input.arena = input->arena};
    text_add(&call.input, input->text);
    answering = &(struct fuzz_input){.text = ""};
    const bool passed = push_guard(&call) == 0;
    answering = NULL;
    assert(passed || !broker.updates.count);
    VEC_EACH (update, &broker.updates)
        assert(starts_with(update->ref, GIT_BRANCHES) && !equals(update->ref, GIT_BRANCHES "main") &&
               !git_is_null_id(update->commit));
    arena_release(&broker.arena);
}

static bool answer_with_alias(const struct view *view, const char *folder, const struct strings *arguments,
                              struct text *output)
{
    (void)view, (void)folder;
    text_printf(output, "%s\n", answering->text);
    return strings_contain(arguments, "alias.x");
}

/* An alias that is allowed never reaches git as an alias. */
void check_git_alias(const struct fuzz_input *input)
{
    struct gate gate = fuzz_session()->gate;
    gate.facts.git = answer_with_alias;
    struct verdict verdict;
    struct error error;
    answering = input;
    assert(gate_judge(input->arena, &gate, &(struct request){.command = "git x", .command_length = 5},
                      &verdict, &error));
    answering = NULL;
    assert(verdict.finding.decision != DECISION_ALLOW || !equals(verdict.plan.argv.items[1], "x"));
}

/* Whatever `ssh -G` prints, the only program in the sandbox's settings is safesh's own tunnel. */
void check_ssh_answer(const struct fuzz_input *input)
{
    struct net_policy policy = {0};
    struct remote remote = {.arena = input->arena,
                            .view = &fuzz_session()->view,
                            .proxy = {"127.0.0.1", 1},
                            .policy = &policy,
                            .ssh_config.arena = input->arena};
    const struct remote_url url = remote_url_parse(input->arena, "ssh://a.invalid/");
    answering = input;
    remote_ssh_add(&remote, &url, false);
    answering = NULL;
    const struct strings lines = strings_split(input->arena, text_string(&remote.ssh_config), "\n");
    size_t programs = 0;
    VEC_EACH (line, &lines) {
        const char *keyword = arena_copy(input->arena, *line, strcspn(*line, " \t="));
        programs += strcasestr(keyword, "command") || strcasestr(keyword, "provider") ||
                    strcasestr(keyword, "include") || strcasestr(keyword, "match");
    }
    assert(policy.hosts.count <= 1 && programs == policy.hosts.count);
}

static bool opens_tunnel(const struct fuzz_input *input, const struct upstream *upstream)
{
    int ends[2];
    assert(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) == 0);
    FD_SCOPED own = ends[0];
    FD_SCOPED proxy = ends[1];
    struct error error;
    assert(send(proxy, input->text, input->length, 0) >= 0 && shutdown(proxy, SHUT_WR) == 0);
    return upstream_tunnel(upstream, own, &(struct endpoint){"a.invalid", PORT_HTTPS}, 1000, &error);
}

/* A tunnel counts as open only after an answer that says so. */
void check_handshake(const struct fuzz_input *input)
{
    if (opens_tunnel(input, &(struct upstream){UPSTREAM_HTTP, .variable = ""}))
        assert(strstr(input->text, "HTTP/") && strchr(input->text, '2'));
    if (opens_tunnel(input, &(struct upstream){UPSTREAM_SOCKS, .variable = ""}))
        assert(input->length >= 9 && input->text[1] == 0 && input->text[3] == 0);
    if (opens_tunnel(input, &(struct upstream){UPSTREAM_SOCKS, "", .user = "a", .password = "b"}))
        assert(input->length >= 9 && input->text[3] == 0);
}

/* The input is git's list of refs, and its first line also a path in a git folder. */
void check_git_refs(const struct fuzz_input *input)
{
    const struct view *view = &fuzz_session()->view;
    const char *path = arena_printf(input->arena, "/other/.git/%s", input->first);
    const struct git_file file = git_file_of(input->arena, view, path);
    assert(starts_with(path, arena_printf(input->arena, "%s/%s", file.git_dir, file.name)));

    struct git_ref_reader reader = git_ref_reader_of(input->arena, view, view->git_dir);
    answering = input;
    git_ref_reader_load(&reader);
    answering = NULL;
    assert(!reader.failed && equals(reader.refs.items[0].name, "HEAD"));
    VEC_EACH (ref, &reader.refs)
        assert(ref->value && !strpbrk(ref->name, "\t\n"));
}

/* Each item lies inside the input, and reading moves on. */
void check_git_listing(const struct fuzz_input *input)
{
    const struct git_listing whole = {input->text, .end = input->text + input->length};
    struct git_entry entry;
    for (struct git_listing index = whole; git_next_index_entry(&index, &entry);)
        assert(entry.name + strlen(entry.name) + 1 == index.at && index.at <= whole.end && *entry.id);
    for (struct git_listing objects = whole, tree; git_next_object(&objects, &tree);) {
        assert(tree.at <= tree.end && tree.end <= objects.at && objects.at <= whole.end);
        while (git_next_tree_entry(&tree, &entry))
            assert(entry.name + strlen(entry.name) < tree.at && tree.at <= tree.end);
    }
}
