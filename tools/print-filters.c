/* Prints each form of the seccomp filter as C, with the numbers of its calls, for the build. */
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

static void print_abis(void)
{
    static struct filter_abi abis[FILTER_ABI_COUNT];
    filter_number_calls(abis);
    puts("const struct filter_abi filter_abis[] = {");
    for (const struct filter_abi *abi = abis; abi < abis + FILTER_ABI_COUNT; abi++) {
        printf("{%#x, {", abi->arch);
        for (size_t number = 0; number < sizeof abi->calls; number++)
            printf("%u,", abi->calls[number]);
        puts("}},");
    }
    puts("};");
}

int main(void)
{
    puts("#include \"exec/sandbox/seccomp.h\"\n");
    print_abis();
    puts("const struct sock_fprog filters[] = {");
    if (print(TRAP_CHANGES) && print(TRAP_CONNECT) && print(TRAP_NOTHING) && puts("};") > 0 &&
        fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_SUCCESS;
    perror("cannot build the seccomp filter");
    return EXIT_FAILURE;
}
