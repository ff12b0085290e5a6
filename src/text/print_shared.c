/* print_shared.c: prints the ops of a module on several threads. Each fills a buffer of its own,
 * and empties it in a serial section. */
#include "ir/team.h"
#include "text/print_internal.h"

/* Enough for a batch of usual lines, so that a thread seldom waits before it is done. */
enum { BUFFER_SIZE = 512 * 1024 };

typedef struct {
    Printer printer;
    Printer *main;
} Seat;

typedef struct {
    Printer *main;
    bool ends_lines; /* and does not start them */
    Seat *seats[MAX_SEATS];
} Printing;

static bool write_in_order(void *user, const char *bytes, size_t size)
{
    Seat *seat = user;
    tn_enter_serial_section(seat->printer.ctx);
    tn_print_send(seat->main, (Text){bytes, size});
    return !seat->main->stopped;
}

static Seat *new_seat(Context *ctx, Printer *main)
{
    Seat *seat = ARENA_NEW(tn_helper_arena(ctx), Seat);
    Printer *p = &seat->printer;
    *seat = (Seat){{.sink = {write_in_order, seat},
                    .ctx = ctx,
                    .module = main->module,
                    .options = main->options,
                    .tables = tn_helper_arena(ctx),
                    .lines = main->lines,
                    .indent = main->indent,
                    .default_dialect = main->default_dialect},
                   main};
    tn_print_start(p, BUFFER_SIZE);
    p->known = tn_index_map_copy(p->tables, &main->known);
    VEC_EACH(const Text, spelling, main->spellings)
        VEC_PUSH(p->tables, p->spellings, *spelling);
    return seat;
}

static void print_batch(const Unit *view, OpIds ops, void *data)
{
    Printing *printing = data;
    Seat **seat = &printing->seats[view->ctx->seat];
    if (!*seat)
        *seat = new_seat(view->ctx, printing->main);
    Printer *p = &(*seat)->printer;
    tn_names_enter(p, view);
    VEC_EACH(const OpId, op, ops) {
        if (!printing->ends_lines)
            tn_print_newline(p);
        tn_print_op(p, view, *op);
        if (printing->ends_lines)
            print_char(p, '\n');
    }
    tn_names_leave(p);
    tn_print_flush(p);
}

/* The names that a function may choose depend on those of the units around it. */
static bool has_no_names(const Unit *u)
{
    for (; u; u = u->parent)
        if (u->values.limit > 1 || u->blocks.limit > 2 ||
            (u->blocks.limit == 2 && block_at(u, (BlockId){1})->name))
            return false;
    return true;
}

/* Expanding aliases can fail, and nothing after the first failure may be written or reported. */
bool tn_print_shared(Printer *p, const Unit *u, bool ends_lines)
{
    if (!u->has_inner_units || !tn_may_share(p->ctx, p->module) || p->aliases.count ||
        !has_no_names(u))
        return false;
    if (p->options.locations)
        tn_source_place(p->tables, &p->lines, p->module->source, 0); /* one index serves all */
    tn_print_flush(p);
    return tn_share_ops(u, print_batch, &(Printing){p, ends_lines, {0}});
}
