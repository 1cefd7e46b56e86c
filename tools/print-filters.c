/* Prints each form of the seccomp filter as C, for the build. */
#include "exec/sandbox/seccomp.h"

#include <stdio.h>
#include <stdlib.h>

static bool print(enum trapping trapping)
{
    static struct filter_program program;
    if (!filter_compile(&program, trapping))
        return false;
    printf("{%u, (struct sock_filter *)(const struct sock_filter[]){\n", program.length);
    for (const struct sock_filter *step = program.code; step < program.code + program.length; step++)
        printf("    {%#x, %u, %u, %#x},\n", step->code, step->jt, step->jf, step->k);
    puts("}},");
    return true;
}

int main(void)
{
    puts("#include \"exec/sandbox/seccomp.h\"\n\nconst struct sock_fprog filters[] = {");
    if (print(TRAP_CHANGES) && print(TRAP_CONNECT) && print(TRAP_NOTHING) && puts("};") > 0 &&
        fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_SUCCESS;
    perror("cannot build the seccomp filter");
    return EXIT_FAILURE;
}
