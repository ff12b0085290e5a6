/* affine_map.h: the two ways to write an affine map together with its operands.
 * Applied:     affine_map<(d0)[s0] -> (d0 + s0)>(%i)[%n]
 * Over values: %i + symbol(%n) */
#ifndef TENURE_DIALECT_AFFINE_MAP_H
#define TENURE_DIALECT_AFFINE_MAP_H

#include "dialect/common.h"

static inline uint32_t map_input_count(const Attr *map)
{
    return map_dim_count(map) + map_symbol_count(map);
}

/* The hook of each affine loop starts with two arguments for each of its bounds. */
enum { LOWER = 0, UPPER = 2 };

static inline const char *combiner_of(uint32_t bound)
{
    return bound == LOWER ? "max" : "min";
}

/* The value of an expression, or DYNAMIC if it has an input, overflows or divides by less than 1.
 */
int64_t tn_affine_constant(const Attr *expr);

/* `(dims)[symbols]` after a map or set. Appends. */
bool tn_parse_map_operands(Parser *p, const Attr *map, ValueRefs *operands);

/* A map or set and its operands, which start at the op's operand `first`. */
void tn_print_applied_map(Printer *p, const Unit *u, OpId op, const Attr *map, uint32_t first);

/* A map over values that is being read. */
typedef struct {
    ValueRefs dims, symbols;
    Attrs results;
} AffineValueMap;

/* Zero or more expressions in `brackets`, "[]" or "()". Appends. */
bool tn_parse_value_exprs(Parser *p, const char *brackets, AffineValueMap *map);

/* Appends the map's operands. NULL after an error. */
const Attr *tn_finish_value_map(Parser *p, const AffineValueMap *map, ValueRefs *operands);

/* Some of the map's results, with commas. */
void tn_print_value_exprs(Printer *p, const Unit *u, OpId op, const Attr *map, uint32_t first,
                          Span results);

/* Whether reading the map back over values gives the same map and operands. */
bool tn_value_map_fits(const Unit *u, OpId op, const Attr *map, uint32_t first);

bool tn_verify_map_inputs(Verifier *v, const Unit *u, OpId op, const Attr *map, uint32_t count);

#endif
