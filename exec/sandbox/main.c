/* exec/sandbox/main.c: safesh-launcher, the launcher alone. Linked statically, it starts sooner than all of
 * safesh.
 */
#include "exec/sandbox/protocol.h"

int main(int argc, char **argv)
{
    return launcher_main(argc, argv);
}
