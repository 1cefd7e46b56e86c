/* base/embed.h: a file of the source tree as a terminated string in the program. */
#ifndef SAFESH_BASE_EMBED_H
#define SAFESH_BASE_EMBED_H

/* The Makefile must name `file` as a prerequisite of the object. */
#define EMBED(name, file)                                                                   \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" file "\"\n.byte 0\n.popsection"); \
    extern const char name[] /* NOLINT(bugprone-macro-parentheses): a declaration */

#endif
