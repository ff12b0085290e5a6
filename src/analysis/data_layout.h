/* data_layout.h: how the target lays out the llvm dialect's types, in bytes.
 *
 * The modules around a unit say so in `dlti.dl_spec` or `llvm.data_layout`. Where they say nothing,
 * the target is taken to be a little-endian one with 64-bit pointers and naturally aligned scalars.
 */
#ifndef TENURE_ANALYSIS_DATA_LAYOUT_H
#define TENURE_ANALYSIS_DATA_LAYOUT_H

#include "ir/ir.h"

/* `sort` is the letter in an LLVM layout string: i, f, v, p or a. */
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

Measure tn_measure_of(DataLayout *layout, const Type *type);

#endif
