/* quota.c: prints the quota that the tools would find under each folder that it is given. */
#include <limits.h>
#include <stdio.h>

#include "../../../tools/common/processors.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        unsigned quota = processor_quota(argv[i]);
        printf("%s: %d\n", argv[i], quota == UINT_MAX ? -1 : (int)quota);
    }
    return 0;
}
