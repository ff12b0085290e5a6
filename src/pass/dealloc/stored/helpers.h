/* helpers.h: the small functions that stored buffers need at run time. Each is made once for a type
 * in a symbol table. Their allocations and frees are manual, so no later pass adds to them. */
#ifndef TENURE_PASS_DEALLOC_STORED_HELPERS_H
#define TENURE_PASS_DEALLOC_STORED_HELPERS_H

#include "analysis/exact_access.h"
#include "ir/symbols.h"
#include "pass/build_memory.h"

typedef enum {
    HELPER_LIST_OPEN,  /* (list) */
    HELPER_LIST_ADD,   /* (flag, list, buffer): adds the buffer if the flag holds */
    HELPER_LIST_CLOSE, /* (list): frees every buffer on it */
    HELPER_KEEP,       /* (flag, cell, buffer): puts the buffer there if the flag holds */
    HELPER_CLEAR,      /* (container): marks each place as empty */
    HELPER_DROP,       /* (element): frees it with all that it contains, unless it is the mark */
    HELPER_DRAIN,      /* (container): drops every element */
    HELPER_FREE_IF,    /* (flag, buffer) */
} HelperKind;

typedef struct {
    Arena *arena;
    Symbols *symbols;
    TextMap names;
} Helpers;

/* `allocator` is that of the buffers which the helper may free. */
OpId tn_call_helper(Helpers *helpers, Builder *b, HelperKind kind, Allocator allocator,
                    ValueIds arguments);

/* A list is a cell that holds an array, whose size is the number of buffers on the list. */
const Type *tn_list_type(Context *ctx, const Type *element);

/* Whether an empty place can be marked in a container of this element. */
bool tn_has_empty_mark(Context *ctx, const Type *element);

/* Loads from, or stores to, the place that a store op has in its own container, but in this one. */
ValueId tn_load_beside(Builder *b, OpId store, ValueId container);
void tn_store_beside(Builder *b, OpId store, ValueId container, ValueId value);

#endif
