/* tests/exec/sandbox/abi.h: system calls by number, in each ABI that this program can call in. */
#ifndef SAFESH_TESTS_EXEC_SANDBOX_ABI_H
#define SAFESH_TESTS_EXEC_SANDBOX_ABI_H

enum abi {
    ABI_NATIVE,
#ifdef __x86_64__
    ABI_I386,
#endif
    ABI_COUNT
};

enum { ABI_ARGUMENTS = 6 };

/* Negative if that ABI lacks the call. A name that no ABI has fails the test. */
int abi_number(enum abi abi, const char *name);
/* Gives the call's result, or a negative errno. */
long abi_call(enum abi abi, long number, const long words[ABI_ARGUMENTS]);

#endif
