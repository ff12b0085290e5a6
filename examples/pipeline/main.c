/* main.c: calls the function that heat.mlir defines. */
#include <stdint.h>
#include <stdio.h>

double heat(intptr_t steps);

int main(void)
{
    /* A buffer for the output would count among the heap's figures. */
    setvbuf(stdout, NULL, _IONBF, 0);
    printf("%.3f degrees\n", heat(100));
    return 0;
}
