/* fuzz/readers.h: the checks that fuzz_readers.c chooses from. */
#ifndef SAFESH_FUZZ_READERS_H
#define SAFESH_FUZZ_READERS_H

#include "base/text.h"

struct sample {
    struct arena *arena;
    const char *text; /* Terminated, but it may hold a NUL before `length`. */
    size_t length;
    const char *first, *rest; /* Its first line, and what follows that. */
    const char *folder;       /* Scratch, and kept from one sample to the next. */
};

/* readers_text.c */
void check_gitconfig(const struct sample *sample);
void check_url(const struct sample *sample);
void check_upstream(const struct sample *sample);
void check_address(const struct sample *sample);
void check_wildcard(const struct sample *sample);
void check_utf8(const struct sample *sample);

/* readers_files.c */
void check_mirrors(const struct sample *sample);
void check_netrc(const struct sample *sample);
void check_index(const struct sample *sample);
void check_refs(const struct sample *sample);
void check_audit(const struct sample *sample);
void check_records(const struct sample *sample);
void check_queue_file(const struct sample *sample);
void check_proc(const struct sample *sample);
void check_git_pointer(const struct sample *sample);

/* readers_answers.c */
extern const struct sample *answering; /* What a program that is asked prints, or NULL if asking fails. */
void check_git_answers(const struct sample *sample);
void check_ssh_answer(const struct sample *sample);
void check_handshake(const struct sample *sample);

#endif
