/* caller.c: calls callee.mlir as the ABI says: it keeps its arguments, and frees every result.
 * Returns what each buffer holds, as one decimal digit. */
#include <stdint.h>

typedef struct {
    int64_t *allocated, *aligned;
    intptr_t offset;
} Memref;

void _mlir_memref_to_llvm_free(void *pointer);
void _mlir_ciface_argument(Memref *result, Memref *argument);
void _mlir_ciface_global(Memref *result);
void _mlir_ciface_fresh(Memref *result);
void _mlir_ciface_twice(Memref results[2]);
int64_t call_from_c(void);

int64_t call_from_c(void)
{
    enum { RESULTS = 5 };
    int64_t seven = 7, digits = 0;
    Memref results[RESULTS];
    _mlir_ciface_argument(&results[0], &(Memref){&seven, &seven, 0});
    _mlir_ciface_global(&results[1]);
    _mlir_ciface_fresh(&results[2]);
    _mlir_ciface_twice(&results[3]);
    for (int i = 0; i < RESULTS; i++) {
        digits = digits * 10 + results[i].aligned[results[i].offset];
        _mlir_memref_to_llvm_free(results[i].allocated);
    }
    return digits;
}
