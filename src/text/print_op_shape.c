/* print_op_shape.c: prints an op from the text of an earlier op of the same shape (see ir.h).
 *
 * Such ops differ only in the names of their operands. The first is printed in full, while a
 * tracing notes where each name falls. Its text becomes a *stencil*, with a hole for each operand:
 *
 *     arith.addi %a, %b : i32      ->      arith.addi (0), (1) : i32
 *
 * Later ops copy the stencil and fill the holes. A stencil is used only where it gives the text
 * that printing in full would, so it is not made from an op that has the same value as two
 * operands. */
#include <assert.h>

#include "text/print_internal.h"

struct Stencil {
    const char *text;
    uint32_t size, hole_count;
    const char *dialect; /* the default dialect where it was made */
    bool fit_varies;     /* some ops of this shape may need the generic form */
    Hole holes[];
};

static bool fit_varies(const OpDef *def)
{
    VEC_EACH(const Call *const, call, def->format_calls)
        if ((*call)->hook->fit_varies)
            return true;
    return false;
}

/* Whether the op has the form that ops of its shape usually have. */
static bool is_usual(const Unit *u, OpId op)
{
    VEC_EACH(const Call *const, call, op_def(u, op)->format_calls)
        if ((*call)->hook->fit_varies && !(*call)->hook->fits(u, op, *call))
            return false;
    return true;
}

/* A user's format may depend on the op that follows, and a new line on how deep the op stands. */
static const Stencil *print_and_trace(Printer *p, const Unit *u, OpId op)
{
    Tracing t = {u, op, print_position(p),
                 .is_spoiled = op_def(u, op)->is_users || !is_usual(u, op)};
    uint64_t flushed = p->flushed;
    const char *start = p->at;
    p->tracing = &t;
    tn_print_op_syntax(p, u, op);
    p->tracing = NULL;
    Text text = text_between(start, p->at);
    if (t.is_spoiled || p->flushed != flushed || text_before(text, '\n').size < text.size)
        return NULL;
    Stencil *stencil = arena_alloc_raw(p->tables, sizeof(Stencil) + t.hole_count * sizeof(Hole));
    *stencil = (Stencil){tn_text_copy(p->tables, text).at, (uint32_t)text.size, t.hole_count,
                         p->default_dialect.at, fit_varies(op_def(u, op))};
    memcpy(stencil->holes, t.holes, t.hole_count * sizeof(Hole));
    return stencil;
}

void tn_print_by_shape(Printer *p, const Unit *u, OpId op)
{
    const OpShape *shape = op_shape(u, op);
    const Stencil *stencil = p->stencils[shape->number];
    if (!stencil) {
        p->stencils[shape->number] = print_and_trace(p, u, op);
        return;
    }
    if (stencil->dialect != p->default_dialect.at || (stencil->fit_varies && !is_usual(u, op))) {
        tn_print_op_syntax(p, u, op);
        return;
    }
    /* Or else a hook fails to say that its fit varies. */
    assert((*stencil->text == '"') == (p->options.generic || !tn_format_fits(u, op)));
    uint32_t done = 0;
    for (const Hole *hole = stencil->holes; hole < stencil->holes + stencil->hole_count; hole++) {
        print_text(p, (Text){stencil->text + done, hole->start - done});
        tn_print_value(p, u, op_operand(u, op, hole->operand));
        done = hole->end;
    }
    print_text(p, (Text){stencil->text + done, stencil->size - done});
}
