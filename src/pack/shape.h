/* shape.h: what packs the parts in which some buffer is fixed or has gaps. */
#ifndef TENURE_PACK_SHAPE_H
#define TENURE_PACK_SHAPE_H

#include "pack/search.h"

/* The rectangles that buffers take up. A slab's `offset` counts from that of its owner. */
typedef struct {
    PackItems items;
    Indices owners;
} Slabs;

/* Adds the slabs of one item, in order of time. None of them is empty. */
void tn_pack_cut(Arena *arena, Slabs *slabs, const PackItem *item,
                 const PackConstraints *constraints, uint32_t owner);

/* A slab, in the sections [first, end). It takes the bytes [low, high) of its piece. */
typedef struct {
    uint32_t first, end, piece;
    int64_t low, high;
} Band;

/* Two bands of different pieces that are alive together. */
typedef struct {
    uint32_t own, other;
} Contact;

enum { UNPLACED = -1 };

struct Shapes {
    Part *part;
    int64_t *fixed; /* each piece's fixed offset, or UNPLACED */
    bool has_fixed, has_gaps;
    bool has_raised;     /* some band does not start at its piece's first byte */
    int64_t solid_bound; /* no packing that ignores the gaps is lower */

    VEC(Band) bands; /* by first section */
    uint32_t sections;
    uint64_t pairs; /* of bands that are alive together */
    size_t *start;  /* where each piece's contacts begin; NULL if there are too many to list */
    Contact *contacts;
    SortKey *barred; /* room for any one piece's contacts */
};

/* NULL if no piece is fixed or has a gap. There are constraints for each of the items. */
Shapes *tn_shapes(Arena *arena, Part *part, PackItems items, const PackConstraints *constraints);

/* The lowest offset at which a piece meets none of those that `offsets` has placed. */
int64_t tn_shapes_lowest(const Shapes *shapes, uint32_t piece, const int64_t *offsets);

/* Turns a packing of the part that ignores the constraints into one that keeps them. */
void tn_shapes_settle(Arena *arena, const Shapes *shapes, int64_t enough);

typedef struct ShapeSearch ShapeSearch;

/* As in search.h. The contacts must be listed. */
ShapeSearch *tn_shape_search(Arena *arena, const Shapes *shapes);
SearchResult tn_shape_search_attempt(ShapeSearch *search, int64_t capacity, int64_t *effort);

#endif
