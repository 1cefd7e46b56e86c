/* Prints both forms of the seccomp filter as C, for the build. */
#include "exec/sandbox/seccomp.h"

#include <stdio.h>
#include <stdlib.h>

static bool print(const char *name, bool trapping)
{
    static struct filter_program program;
    if (!filter_compile(&program, trapping))
        return false;
    printf("\nconst struct sock_fprog %s = {%u, (struct sock_filter *)(const struct sock_filter[]){\n", name,
           program.length);
    for (const struct sock_filter *step = program.code; step < program.code + program.length; step++)
        printf("    {%#x, %u, %u, %#x},\n", step->code, step->jt, step->jf, step->k);
    puts("}};");
    return true;
}

int main(void)
{
    puts("#include \"exec/sandbox/seccomp.h\"");
    if (print("filter_plain", false) && print("filter_trapping", true) && fflush(stdout) == 0 &&
        !ferror(stdout))
        return EXIT_SUCCESS;
    perror("cannot build the seccomp filter");
    return EXIT_FAILURE;
}
