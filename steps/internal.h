/* steps/internal.h: what the files of steps/ share. Every function that returns false has found no steps. */
#ifndef SAFESH_STEPS_INTERNAL_H
#define SAFESH_STEPS_INTERNAL_H

#include "gate/gate.h"
#include "steps/branches.h"
#include "steps/fields.h"

#define ADVICE_SCRIPT "Save it as a script and run `bash FILE`."

/* The binding for a command that goes before each later one, such as `mise exec --`. */
#define ADVICE_WRAPPER "|wrapper"

enum { ADVICE_OUTER_SHELL = 1 }; /* The first construct. Each later one has a higher number. */

/* What stays the same over every attempt at one line. */
struct advice_task {
    struct arena *arena;
    const struct gate *gate;
    const struct request *request;
    const char *cwd;            /* The request's, resolved. */
    const char *pipe_stem;      /* Of the names of files that stand for pipes. */
    struct strings environment; /* NAME=value, as in the sandbox. */
    struct strings dotted;      /* Paths to be written without `name/..`. */
    bool folds;                 /* `| head` and `| tail` become fields of the request. */
    bool as_lines;              /* A step is a command and nothing else. */
    bool read_only;             /* No step changes what a later step's glob matches. */
};

/* One redirection. `file` is absent from a copy, such as 2>&1. */
struct redirect {
    int fd;
    const char *sign;
    struct field file;
    const char *cwd; /* If not NULL, a compound command opened it there, for all its steps. */
    bool opened;     /* So later steps append. */
    size_t paused;   /* How many constructs had begun by then. */
};

/* What a command inherits from the constructs around it. */
struct scope {
    VEC(struct redirect *) redirects;
    uint64_t head, tail;
    unsigned shell; /* The construct that `exit` leaves. */
    unsigned depth;
    enum when when; /* The condition to prefer. */
    bool tested;    /* Its failure does not trigger `set -e`. */
    bool feeds_pipe, posix, background;
};

/* A simple command, expanded in one state of the shell. */
struct simple {
    struct strings assignments; /* NAME=value. */
    struct fields words;
    VEC(struct redirect *) redirects;
    const char *input;
};

struct adviser {
    struct advice_task task;
    struct arena *arena;
    struct branches branches;
    struct steps steps;
    struct strings made, removed; /* Paths that earlier steps name to mkdir, and to rm or mv. */
    unsigned constructs, pipes, commands;
    size_t value_bytes_left;
    size_t steps_before_glob; /* Before the last loop over a glob. They must not change what it matches. */
    bool loops_over_all;      /* Some loop's glob picks by no name. */
    bool input_taken;
    const char *remark;        /* Where the steps differ from the line, for the agent. Or NULL. */
    const char *no_more_steps; /* After a closing echo was left out: the obstacle to any further step. */
    bool rewrote_find;
    const char *obstacle; /* What to tell the agent if there are no steps. */
};

static inline bool advice_blocked(struct adviser *adviser, const char *obstacle)
{
    adviser->obstacle = obstacle;
    return false;
}

/* walk.c */
bool advice_walk(struct adviser *adviser, const struct script_node *node, struct scope scope);
/* Takes `node` as a background job, which is one step. */
bool advice_walk_job(struct adviser *adviser, const struct script_node *node, struct scope scope);
/* `exports` is NULL for a subshell, and otherwise starts a new shell that also has those variables. */
bool advice_walk_apart(struct adviser *adviser, const struct script_node *node, struct scope scope,
                       const struct strings *exports, const struct strings *options);
/* Hands a compound command's redirections to the commands within. */
bool advice_share_redirects(struct adviser *adviser, const struct simple *simple, struct scope *scope);

/* expand.c */
/* The words of a `for`, a command's words and redirections, or a compound command's redirections, if every
 * live branch agrees on them. */
bool advice_expand_live(struct adviser *adviser, const struct script_node *node, bool posix,
                        struct simple *simple);
/* A variable's value in the sandbox, or NULL if it has none. */
const char *advice_inherited(const struct adviser *adviser, const char *name);
/* The folder that every live branch is in, or NULL. */
const char *advice_cwd(const struct adviser *adviser);

/* builtins.c: takes a simple command of any kind. */
bool advice_command(struct adviser *adviser, const struct script_node *node, struct scope scope);
bool advice_is_shell(const char *program);
bool advice_set_options(struct adviser *adviser, const struct strings *options);
void advice_assign(struct adviser *adviser, const char *assignment, bool exported);

/* activation.c */
bool advice_take_eval(struct adviser *adviser, const struct script_node *node);
bool advice_take_sourced(struct adviser *adviser, const char *path);

/* find.c: each leaves `find` as it is unless -delete does the same. */
void advice_rewrite_exec_rm(struct adviser *adviser, struct simple *find);
bool advice_rewrite_xargs_rm(struct adviser *adviser, struct simple *find, const struct simple *xargs);

/* tokens.c */
/* The line with a backslash before each parenthesis among a command's arguments, where bash would take none.
 */
struct text advice_quote_parentheses(struct arena *arena, const char *line, size_t length);
/* A command in the line that would not work in a script, such as `git commit`. Or NULL. */
const char *advice_beyond_scripts(const struct advice_task *task);

/* step.c */
bool advice_step(struct adviser *adviser, const struct simple *simple, const struct scope *scope);

/* paths.c */
/* `path` from `folder`, with `.` and `..` worked out as text. */
const char *advice_join(struct arena *arena, const char *folder, const char *path);
const char *advice_relative(const char *path, const char *folder);
/* With no symlinks. The path itself if it cannot be resolved. */
const char *advice_resolve(const struct adviser *adviser, const char *path);
bool advice_folder_is_certain(const struct adviser *adviser, const char *path);
void advice_note_paths(struct adviser *adviser, const struct fields *words, const char *cwd);
/* What the glob matches now, from `cwd`. False if the gate would refuse to look. */
bool advice_match(const struct adviser *adviser, const struct field *glob, const char *cwd,
                  struct args *matches);
/* The field without `name/..`, if the task asks for that and it names the same file. */
struct field advice_undot(const struct adviser *adviser, struct field field, const char *cwd);

/* programs.c */
bool advice_never_ends(const struct simple *simple);
/* Sets the scope's head or tail if the command is no more than that. */
bool advice_is_trim(const struct simple *simple, struct scope *scope);
/* It depends on no folder, variable or input, and cannot fail. */
bool advice_is_inert(const struct simple *simple);
/* The program would not do what the shell's builtin of that name does. */
bool advice_needs_builtin(const struct simple *simple, bool posix);
/* Turns macOS's `sed -i ''`, which fails here, into what it means there. */
void advice_rewrite_bsd_sed(struct adviser *adviser, struct simple *simple);

#endif
