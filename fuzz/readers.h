/* fuzz/readers.h: the checks that fuzz_readers.c chooses from. */
#ifndef SAFESH_FUZZ_READERS_H
#define SAFESH_FUZZ_READERS_H

#include "base/text.h"

struct fuzz_input {
    struct arena *arena;
    const char *text; /* Terminated, but it may hold a NUL before `length`. */
    size_t length;
    const char *first, *rest; /* Its first line, and what follows that. */
    const char *folder;       /* Scratch, and kept from one input to the next. */
};

/* readers_text.c */
void check_gitconfig(const struct fuzz_input *input);
void check_url(const struct fuzz_input *input);
void check_upstream(const struct fuzz_input *input);
void check_address(const struct fuzz_input *input);
void check_wildcard(const struct fuzz_input *input);
void check_utf8(const struct fuzz_input *input);
void check_variables(const struct fuzz_input *input);

/* readers_files.c */
void check_mirrors(const struct fuzz_input *input);
void check_netrc(const struct fuzz_input *input);
void check_audit(const struct fuzz_input *input);
void check_records(const struct fuzz_input *input);
void check_queue_file(const struct fuzz_input *input);
void check_proc(const struct fuzz_input *input);
void check_state_binding(const struct fuzz_input *input);
void check_git_pointer(const struct fuzz_input *input);

/* readers_answers.c */
extern const struct fuzz_input *answering; /* What a program that is asked prints, or NULL if asking fails. */
void check_git_answers(const struct fuzz_input *input);
void check_git_refs(const struct fuzz_input *input);
void check_git_listing(const struct fuzz_input *input);
void check_push_updates(const struct fuzz_input *input);
void check_git_alias(const struct fuzz_input *input);
void check_ssh_answer(const struct fuzz_input *input);
void check_handshake(const struct fuzz_input *input);

#endif
