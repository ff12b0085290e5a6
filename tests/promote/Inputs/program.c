/* Prints numbers that depend on how its locals are promoted. Two of them must stay. */
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char tag;
    long value;
    short pair[2];
} Record;

/* The bytes of the second member lie in the padding of the first. */
typedef union {
    Record record;
    unsigned char bytes[sizeof(Record)];
} Raw;

typedef struct {
    Record first, second;
} Two;

static Record make(int seed)
{
    Record record = {0};
    record.tag = (char)seed;
    for (int i = 0; i < seed; i++)
        record.value = record.value * 31 + i;
    record.pair[1] = (short)-seed;
    return record;
}

static long swap_halves(int seed)
{
    static Record made;
    made = make(seed);
    Two two = {made, made};
    two.second.value++;
    Record spare = two.first;
    two.first = two.second;
    two.second = spare;
    return 3 * two.first.value - two.second.value + two.second.pair[1];
}

static int through_padding(const Raw *from, Raw *to)
{
    Raw copy = *from;
    copy.record.tag++;
    *to = copy;
    return to->bytes[0] + to->bytes[3];
}

static unsigned pun(double number, unsigned char low)
{
    union {
        double real;
        unsigned halves[2];
        unsigned char low;
    } both = {number};
    both.low = low;
    unsigned result = 0, *where = &result;
    *where = both.halves[0] ^ both.halves[1];
    return result;
}

static long double extended(long double x)
{
    long double copy;
    memcpy(&copy, &x, sizeof copy);
    return copy * 2;
}

static int collatz(unsigned n)
{
    int steps = 0;
    if (n % 2)
        goto odd;
    while (n > 1) {
        switch (n % 2) {
        case 1:
        odd:
            n = 3 * n + 1;
            steps++;
            /* fall through */
        default:
            n /= 2;
        }
    }
    return steps;
}

static int survives_longjmp(int unchanged)
{
    static jmp_buf back;
    volatile int changed = 1;
    if (setjmp(back))
        return changed + unchanged;
    changed = 40;
    longjmp(back, 1);
}

int main(void)
{
    static Raw from = {.bytes = {1, 2, 3, 4}}, to;
    printf("%ld %d %u\n", swap_halves(9), through_padding(&from, &to), pun(1.0 / 3, 7));
    printf("%d %d %d\n", (int)extended(21), collatz(27), survives_longjmp(2));
    return 0;
}
