/* pointers.h: memory that is reached through a dialect's pointers, and not through memrefs.
 *
 *     pointer_effects.c   which ops and calls allocate and free such pointers
 *     cells.c             the slots and globals through which a pointer can be followed
 *     pointers.c          stack slots, and which arguments a function only borrows
 *     pointer_origins.c   each pointer that is freed comes from an allocation in its function
 *     pointer_paths.c     each such allocation is freed once, after its last use
 *     pointer_steps.c     what one op does on such a path */
#ifndef TENURE_INSPECT_CHECK_POINTERS_H
#define TENURE_INSPECT_CHECK_POINTERS_H

#include "analysis/effects.h"
#include "inspect/check/inquiry.h"

/* For each argument of a function, whether it is only accessed. Empty until it has been swept. */
typedef VEC(bool) Borrows;

/* A longer chain of views hides what it starts from, which then proves less. */
enum { MOST_VIEWS = 16 };

/* What is known of the whole module. */
typedef struct {
    Checker *checker;
    Borrows *borrows;  /* by function */
    IndexMap users;    /* from a global's op to the one function that names it, plus one */
    bool is_recursive; /* of the function at hand */
} PointerModule;

/* A *cell* is a slot or a global that holds one pointer, and is only loaded, stored and
 * reallocated. It is named by the first value that is its address. */
typedef struct {
    const Type *content;
    OpRef global; /* none for a slot */
} Cell;

typedef struct {
    PointerModule *module;
    Checker *checker;
    Arena *arena;
    const Unit *unit;
    uint32_t function;  /* NO_NODE if the unit is no function's */
    uint32_t *cell_of;  /* by value: the name of the cell whose address it is, or 0 */
    Cell *cells;        /* by name */
    uint32_t *contexts; /* by region; see tn_context_of */
    const Flow *flow;
    uint32_t *may_be_freed; /* by value, or by the name of a cell */
} PointerBody;

static inline bool is_dialect_pointer(const Type *type)
{
    return type_is_pointer(type) && !type_is_buffer(type);
}

static inline bool allocates_or_frees(const Effect *effect)
{
    return !effect->family && (effect->kind == EFFECT_ALLOCATE || effect->kind == EFFECT_FREE);
}

/* pointer_effects.c */

/* The definition of the external function that the op calls, if it fits the call; or NULL. */
const OpDef *tn_called_def(Checker *checker, const Unit *u, OpId op);

/* The allocator with which the op allocates that result, or frees that operand. It has no resource
 * if there is no such effect, or none that is followed. */
Allocator tn_pointer_allocator(Checker *checker, const Unit *u, OpId op, Port port);

/* Whether the op is a call whose allocations and frees are all followed. */
bool tn_is_followed_call(Checker *checker, const Unit *u, OpId op);

/* The address of the cell that the op reallocates, or none. */
ValueId tn_reallocated(Checker *checker, const Unit *u, OpId op, const Reallocation **how);

/* The operand that has the same address as the value, which is its view; or none. */
ValueId tn_same_address(const Unit *u, ValueId value);

/* The op that makes the value the null pointer or the number 0, or none. */
OpId tn_null_behind(const Unit *u, ValueId value);

/* Whether the op makes no access through the operand, and gives nothing that may hold it. */
bool tn_ignores_pointer(const Unit *u, OpId op, uint32_t operand);

/* Whether the callee only accesses the operand. */
bool tn_is_lent(const PointerModule *all, const Unit *u, OpId call, uint32_t operand);

/* cells.c */
void tn_find_global_users(PointerModule *all, const Module *module);
void tn_find_cells(PointerBody *b);

/* Two ops with the same context run one after the other, in the order of the flow graph. */
uint32_t tn_context_of(const PointerBody *b, OpId op);

/* The cell that the op loads from or stores to, or 0. */
uint32_t tn_loaded_cell(const PointerBody *b, OpId op);
uint32_t tn_stored_cell(const PointerBody *b, OpId op);

/* The cell that the op may give a new allocation, or 0. */
uint32_t tn_renewed_cell(const PointerBody *b, OpId op, Allocator *allocator);

/* pointer_origins.c: fills in `may_be_freed`. */
void tn_check_pointer_origins(PointerBody *b);

/* pointer_paths.c */
void tn_check_pointer_paths(const PointerBody *b);

#endif
