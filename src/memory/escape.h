/* escape.h: how a buffer leaves its function's sight, and whose job it is to free it.
 *
 * Each root has flags. Those that say what becomes of a buffer spread back to every root that may
 * feed it, and those that say what a root may hold spread forward:
 *
 *     %a = memref.alloc()                  ESCAPE_CAPTURED, since it may be %m
 *     %m = arith.select %c, %a, %arg       ESCAPE_CAPTURED | HOLDS_BORROWED | HOLDS_UNMANAGED
 *     memref.store %m, %cell[]
 *
 * A buffer is managed if nothing captures it and no free of the input has to stay in charge of it.
 * Passes may free, move or replace only those. */
#ifndef TENURE_MEMORY_ESCAPE_H
#define TENURE_MEMORY_ESCAPE_H

#include "memory/allocators.h"

typedef uint32_t Escapes;
enum {
    ESCAPE_CAPTURED = 1 << 0,        /* Something may keep it for ever. */
    ESCAPE_EXPOSED = 1 << 1,         /* Code that Tenure cannot see may go on using it. */
    ESCAPE_UNTRACKED = 1 << 2,       /* It may be accessed other than through its roots. */
    ESCAPE_RELEASED = 1 << 3,        /* A free in the input stays in charge of it. */
    ESCAPE_RESIZED = 1 << 4,         /* It may reach a resize. */
    ESCAPE_FREED = 1 << 5,           /* It may reach some other free. */
    ESCAPE_LOST = 1 << 6,            /* It is captured in a way that clusters.h cannot follow. */
    ESCAPE_ENTRUSTED = 1 << 7,       /* It is manual, or may reach more than a plain free. */
    ESCAPE_INHERITED = (1 << 8) - 1, /* A call's operand gets these from the callee's argument. */
    ESCAPE_RETURNED = 1 << 8,        /* The function may return it. */
    ESCAPE_IN_FUTURE = 1 << 9,       /* A task may yield it. */
    ESCAPE_SHARED = 1 << 10,         /* Other threads may use it, so a barrier can change it. */
    ESCAPE_BACKWARD = (1 << 11) - 1,
    ESCAPE_BY_HAND = ESCAPE_RELEASED | ESCAPE_FREED | ESCAPE_ENTRUSTED,
    ESCAPE_FOR_EVER = ESCAPE_CAPTURED | ESCAPE_LOST,
    ESCAPE_UNMANAGED = ESCAPE_CAPTURED | ESCAPE_RELEASED,
    ESCAPE_OUT_OF_SIGHT = ESCAPE_CAPTURED | ESCAPE_EXPOSED | ESCAPE_UNTRACKED | ESCAPE_IN_FUTURE,

    HOLDS_BORROWED = 1 << 11,  /* It may be an argument, a stack slot or a global. */
    HOLDS_UNMANAGED = 1 << 12, /* It may be some other buffer that the function must not free. */
    HOLDS_MANUAL = 1 << 13,    /* It may be one that the program allocates and frees by hand. */
    HOLDS_EXPOSED = 1 << 14,
    HOLDS_VIEW = 1 << 15, /* It may be a view, which no free may take. */
    HOLDS_LENT = 1 << 16, /* It may be borrowed memory that a free here really gives back. */
    HOLDS_FORWARD = (1 << 17) - 1 - ESCAPE_BACKWARD,
    HOLDS_FOREIGN = HOLDS_BORROWED | HOLDS_UNMANAGED,
    HOLDS_UNOWNED = HOLDS_LENT | HOLDS_UNMANAGED, /* A free that may take one of these stays. */

    /* These are about the root alone. */
    ROOT_MUST_BE_OWNED = 1 << 17, /* It is returned under the ABI. */
    ROOT_IS_ADOPTED = 1 << 18,    /* It is a new buffer only when its op's hook says so. */
    ROOT_IS_FREED = 1 << 19,      /* A free may take whatever it holds. */
};

typedef enum {
    CAPTURED_BY_OP,
    CAPTURED_BY_STORE,
    CAPTURED_BY_UNDECLARED_OP,
    CAPTURED_BY_CALLEE,
    CAPTURED_BY_TASK,
    CAPTURED_BY_GRAPH,
    CAPTURED_BY_ADDRESS,
    CAPTURED_BY_MERGE,
    CAPTURED_BY_BUDGET,
} CaptureReason;

typedef struct {
    Allocators source;     /* Those of the new buffer that the root itself may bring in. */
    Allocators allocators; /* Those of all the managed buffers that it may hold. */
    OpId capturing_op;
    CaptureReason reason : 8;
    Escapes flags : 24;
} Escape;

/* An op in the input that frees or resizes one root's buffer, and that a pass could take out. */
typedef struct {
    OpId op;
    uint32_t root;
    bool stays; /* It is a free, and may take a buffer for which no pass would place another. */
} InputFree;

#define MANUAL_ATTR "bufferization.manual_deallocation"

static inline bool op_is_manual(const Unit *u, OpId op)
{
    return op_extra(u, op)->discardable && tn_op_attr_named(u, op, MANUAL_ATTR);
}

#endif
