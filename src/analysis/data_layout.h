/* data_layout.h: how the target lays out types, in bytes.
 *
 * The modules around a unit say so in `dlti.dl_spec` or `llvm.data_layout`. Where they say nothing,
 * the target is taken to be a little-endian one with 64-bit pointers and indices, and naturally
 * aligned scalars.
 */
#ifndef TENURE_ANALYSIS_DATA_LAYOUT_H
#define TENURE_ANALYSIS_DATA_LAYOUT_H

#include "ir/ir.h"

/* One entry of a layout. `sort` is its letter in an LLVM layout string: i, f, v, p or a. */
typedef struct {
    char sort;
    int64_t key;             /* a width in bits, or an address space */
    int64_t size, alignment; /* in bits; only a pointer has a size */
} LayoutRule;

typedef struct {
    int64_t size;   /* that a load or store touches; DYNAMIC if nothing here is known */
    int64_t stride; /* between the elements of an array of them */
    int64_t alignment;
    int64_t scalars;        /* how many it is made of, or DYNAMIC if they are past counting */
    const int64_t *offsets; /* of a struct's members */
} Measure;

typedef struct {
    Arena *arena;
    bool unread; /* the description could not be read, so no size is known */
    bool big_endian;
    int64_t index_bits;
    VEC(LayoutRule) rules; /* a later one overrides an earlier */
    IndexMap known;        /* from a type to its place in `measures`, plus one */
    VEC(Measure) measures;
} DataLayout;

/* Remembers each unit's layout. Set only the arena and the module. */
typedef struct {
    Arena *arena;
    const Module *module;
    TextMap aliases; /* the module's, once one is needed */
    IndexMap by_unit;
    VEC(DataLayout *) all;
} DataLayouts;

DataLayout *tn_data_layout(DataLayouts *layouts, const Unit *u);

/* Knows only the types that the llvm dialect can load and store. */
Measure tn_measure_of(DataLayout *layout, const Type *type);

/* Knows the builtin types too, as MLIR lowers them. Where the modules leave a size to the target,
 * this gives the largest that a target would choose, or none. */
Measure tn_measure_element(DataLayout *layout, const Type *type);

#endif
