/* caller.c: calls wrappers.mlir by its old signatures. Returns each result as one decimal digit. */
#include <stdint.h>

typedef int64_t (*Step)(int64_t);

int64_t _mlir_ciface_exported(int64_t x);
int64_t hidden(int64_t x);
Step pointer(void);
int64_t all(int64_t x);

int main(void)
{
    return (int)(_mlir_ciface_exported(1) * 1000 + hidden(3) * 100 + pointer()(5) * 10 + all(5));
}
