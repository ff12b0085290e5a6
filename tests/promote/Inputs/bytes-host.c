/* What the programs of bytes.py call. */
#include <stdbool.h>
#include <stdio.h>

bool coin(void);
void *fresh(void);
void show(const unsigned char *bytes);

static unsigned state = 1;
static unsigned char outside[64];

static unsigned next(void)
{
    state = state * 1664525U + 1013904223U;
    return state >> 24;
}

bool coin(void)
{
    return next() % 3 == 0;
}

void *fresh(void)
{
    for (size_t i = 0; i < sizeof outside; i++)
        outside[i] = (unsigned char)next();
    return outside;
}

void show(const unsigned char *bytes)
{
    for (size_t i = 0; i < sizeof outside; i++)
        printf("%02x", bytes[i]);
    puts("");
}
