/* deaths.c: finds the ends of each managed root's live range.
 *
 * Most functions have their ranges walked one by one. Where that takes too long, the long ranges go
 * in batches, and their ends on exits are kept as runs. So N buffers that are live across N exits
 * take N runs, and not N squared ends. */
#include "pass/dealloc/deaths.h"

#include "base/order.h"

/* Exits share frees only where they would otherwise have this many, and more than the function has
 * ops. */
enum { SHORTEST_RUN = 8, FEWEST_SHARED_FREES = 4096 };

typedef struct {
    Ownership *o;
    Arena *scratch;
    Arcs deaths; /* from times */
    ExitRuns runs;
    Indices long_roots;
    Ranges *on_exit; /* by exit: those of one batch that end there */
} Finder;

/* False if the walk had to leave some root to the batches. It stops there, unless told to go on. */
static bool walk_each(Finder *f, Liveness *live, bool goes_on)
{
    Model *model = f->o->model;
    f->deaths.count = f->long_roots.count = 0;
    for (uint32_t root = 1; root < model->roots->all.count; root++) {
        if (!is_managed(f->o, root))
            continue;
        if (find_live_range_briefly(model, live, root, root_at(model->roots, root)->time))
            VEC_EACH(const uint32_t, time, live->ends)
                VEC_PUSH(f->scratch, f->deaths, (Arc){*time, root});
        else if (goes_on)
            VEC_PUSH(f->scratch, f->long_roots, root);
        else
            return false;
    }
    return !f->long_roots.count;
}

static uint32_t time_of_exit(const Ownership *o, uint32_t exit)
{
    return node_at(o->model->flow, o->exits.all.at[exit].edge)->start;
}

static void spell_out(Finder *f, ExitRun run)
{
    for (uint32_t i = 0; i < run.exits.count; i++)
        VEC_PUSH(f->scratch, f->deaths, (Arc){time_of_exit(f->o, run.exits.first + i), run.root});
}

/* The exits from `first` to `last` have some of the batch's ends, and no others do. */
static void find_runs(Finder *f, const uint32_t *roots, uint32_t first, uint32_t last)
{
    uint32_t starts[LIVE_BATCH_SIZE] = {0};
    Ranges open = 0;
    for (uint32_t exit = first; exit <= last + 1; exit++) {
        for (Ranges changed = open ^ f->on_exit[exit]; changed; changed &= changed - 1) {
            uint32_t i = first_range(changed);
            ExitRun run = {roots[i], {starts[i], exit - starts[i]}};
            if (!(open >> i & 1))
                starts[i] = exit;
            else if (run.exits.count < SHORTEST_RUN)
                spell_out(f, run);
            else
                VEC_PUSH(f->scratch, f->runs, run);
        }
        open = f->on_exit[exit];
        f->on_exit[exit] = 0;
    }
}

static void note_ends(Finder *f, const LiveBatch *batch, const uint32_t *roots)
{
    const Model *model = f->o->model;
    uint32_t first = UINT32_MAX, last = 0;
    VEC_EACH(const RangeEnd, end, batch->ends) {
        uint32_t node = node_of_time(model->flow, end->time), number = f->o->exits.numbers[node];
        if (number && end->time == node_at(model->flow, node)->start) {
            f->on_exit[number - 1] |= end->ranges;
            first = number - 1 < first ? number - 1 : first;
            last = max_u32(last, number - 1);
            continue;
        }
        for (Ranges rest = end->ranges; rest; rest &= rest - 1)
            VEC_PUSH(f->scratch, f->deaths, (Arc){end->time, roots[first_range(rest)]});
    }
    find_runs(f, roots, first, last);
}

static void walk_in_batches(Finder *f)
{
    Model *model = f->o->model;
    if (!f->o->exits.numbers)
        f->o->exits = tn_find_exits(model->arena, model->flow);
    f->on_exit = ARENA_ARRAY(f->scratch, Ranges, f->o->exits.all.count);
    LiveBatch batch = tn_live_batch(f->scratch, model->flow);
    for (uint32_t done = 0; done < f->long_roots.count; done += LIVE_BATCH_SIZE)
        note_ends(f, &batch, tn_find_live_ranges(model, &batch, f->long_roots, done).at);
}

static void set_deaths(Finder *f)
{
    Ownership *o = f->o;
    if (o->deaths.starts)
        tn_lists_drop(o->planning, &o->deaths);
    o->deaths = tn_lists_forward(o->planning, o->model->flow->moments.count, f->deaths);
    VEC_DROP(f->scratch, f->deaths);
}

ExitRuns tn_list_deaths(Ownership *o, Arena *scratch)
{
    Finder f = {o, .scratch = scratch};
    Liveness live = tn_liveness(scratch, o->model->flow);
    if (!walk_each(&f, &live, false) && !walk_each(&f, &live, true)) {
        walk_in_batches(&f);
        tn_sort_arcs(f.deaths);
    }
    set_deaths(&f);
    return f.runs;
}

/* Its ownership never changes, and no other root can be offered its buffer. */
static bool can_wait_for_cleanup(const Ownership *o, ExitRun run)
{
    return !o->groups[run.root] &&
           !is_borrowed_in(o, o->exits.all.at[run.exits.first].edge, run.root);
}

static void add_to_tree(Finder *f, uint32_t node, uint32_t root)
{
    Exits *exits = &f->o->exits;
    if (node < exits->all.count)
        VEC_PUSH(f->o->model->arena, exits->deaths, (Arc){node, root});
    else
        spell_out(f, (ExitRun){root, {node - exits->all.count, 1}});
}

static void split_among_tree(Finder *f, ExitRun run)
{
    uint32_t low = f->o->exits.all.count + run.exits.first, high = low + run.exits.count;
    for (; low < high; low /= 2, high /= 2) {
        if (low % 2)
            add_to_tree(f, low++, run.root);
        if (high % 2)
            add_to_tree(f, --high, run.root);
    }
}

void tn_settle_exit_runs(Ownership *o, Arena *scratch, ExitRuns runs)
{
    if (!runs.count)
        return;
    Finder f = {o, .scratch = scratch};
    uint64_t frees = 0;
    VEC_EACH(const ExitRun, run, runs)
        frees += can_wait_for_cleanup(o, *run) ? run->exits.count : 0;
    bool is_worth_sharing = frees >= max_u32(FEWEST_SHARED_FREES, o->deaths.node_count);
    VEC_EACH(const ExitRun, run, runs)
        (is_worth_sharing && can_wait_for_cleanup(o, *run) ? split_among_tree : spell_out)(&f,
                                                                                           *run);
    for (uint32_t time = 0; time < o->deaths.node_count; time++)
        LIST_EACH(root, list_of(&o->deaths, time))
            VEC_PUSH(scratch, f.deaths, (Arc){time, root});
    tn_sort_arcs(f.deaths);
    set_deaths(&f);
}
