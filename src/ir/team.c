/* team.c: starts threads, deals out batches, and gathers what they leave. */
#include "ir/team.h"

#include "ir/edit.h"

/* A batch is about a millisecond of work, and a thread must have a few to be worth its start. */
enum { SMALLEST_SOURCE = 8 << 20, OPS_PER_BATCH = 4096, OPS_PER_THREAD = 4 * OPS_PER_BATCH };
enum { STACK_SIZE = 8 << 20 };

#define NO_BATCH UINT32_MAX

typedef struct {
    Context ctx; /* first, so that it leads here */
    Arena lasting;
    pthread_t thread;
    uint32_t batch; /* the one that it is working on, or NO_BATCH */
    bool is_serial, is_called_off;
} Helper;

struct Team {
    Helper *helpers[MAX_THREADS];
    uint32_t helper_count;

    /* While work is shared. */
    Workload work;
    Indices starts;       /* the first item of each batch, and then the item count */
    pthread_mutex_t lock; /* guards what follows, and each helper's `batch` */
    pthread_cond_t progress;
    uint32_t next_batch, wanted_batches;
    bool out_of_memory;
};

bool tn_may_share(const Context *ctx, const Module *module)
{
    return ctx->threads > 1 &&
           (ctx->shares_small_work || module->source->text.size >= SMALLEST_SOURCE);
}

/* Returns how many threads they can keep busy. No thread can help with the heaviest item. */
static uint64_t cut_batches(const Context *ctx, Arena *arena, Workload work, Indices *starts)
{
    uint64_t total = 0, heaviest = 0, room = 0;
    for (uint32_t item = 0; item < work.count; item++) {
        uint64_t weight = work.weigh(work.data, item) + (uint64_t)1;
        if (weight > room || ctx->shares_small_work) {
            VEC_PUSH(arena, *starts, item);
            room = OPS_PER_BATCH;
        }
        room -= weight < room ? weight : room;
        total += weight;
        heaviest = weight > heaviest ? weight : heaviest;
    }
    VEC_PUSH(arena, *starts, work.count);
    return ctx->shares_small_work ? work.count : 1 + (total - heaviest) / OPS_PER_THREAD;
}

static Team *hire(Context *ctx, uint32_t count)
{
    if (!ctx->team) {
        ctx->team = tn_heap_alloc(&ctx->heap, sizeof(Team));
        pthread_mutex_init(&ctx->team->lock, NULL);
        pthread_cond_init(&ctx->team->progress, NULL);
    }
    Team *team = ctx->team;
    while (team->helper_count < count) {
        Helper *helper = tn_heap_alloc(&ctx->heap, sizeof *helper);
        team->helpers[team->helper_count++] = helper;
        tn_context_init(&helper->ctx, ctx->store, ctx->heap);
        helper->ctx.team = team;
        helper->ctx.seat = team->helper_count;
        helper->lasting.heap = &helper->ctx.heap;
        helper->batch = NO_BATCH;
    }
    for (uint32_t i = 0; i < count; i++) {
        tn_context_follow(&team->helpers[i]->ctx, ctx);
        tn_clear_messages(&team->helpers[i]->ctx.diagnostics);
    }
    return team;
}

/* Ends the helper's batch, if it has one. False if there is no other. */
static bool take_batch(Team *team, Helper *helper, bool out_of_memory)
{
    pthread_mutex_lock(&team->lock);
    team->out_of_memory |= out_of_memory;
    bool has_more = !team->out_of_memory && team->next_batch < team->wanted_batches;
    helper->batch = has_more ? team->next_batch++ : NO_BATCH;
    helper->is_serial = helper->is_called_off = false;
    pthread_mutex_unlock(&team->lock);
    pthread_cond_broadcast(&team->progress);
    return has_more;
}

static void run_batches(Team *team, Helper *helper)
{
    while (take_batch(team, helper, false)) {
        const uint32_t *start = &team->starts.at[helper->batch];
        helper->ctx.diagnostics.rank = start[0];
        team->work.run(&helper->ctx, team->work.data, (Span){start[0], start[1] - start[0]});
    }
}

static void *help(void *data)
{
    Helper *helper = data;
    jmp_buf unwind;
    helper->ctx.heap.unwind = &unwind;
    if (setjmp(unwind)) {
        tn_scratch_close_after(&helper->ctx, NULL);
        tn_clear_messages(&helper->ctx.diagnostics);
        take_batch(helper->ctx.team, helper, !helper->is_called_off);
        return NULL;
    }
    run_batches(helper->ctx.team, helper);
    return NULL;
}

/* The calling thread is the first helper, and does the part of any that cannot be started. */
static void run_threads(Team *team, uint32_t count)
{
    pthread_attr_t attributes;
    size_t stack_size = 0;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &stack_size);
    pthread_attr_setstacksize(&attributes, stack_size > STACK_SIZE ? stack_size : STACK_SIZE);
    uint32_t started = 1;
    while (started < count && pthread_create(&team->helpers[started]->thread, &attributes, help,
                                             team->helpers[started]) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    help(team->helpers[0]);
    while (--started)
        pthread_join(team->helpers[started]->thread, NULL);
}

static void gather(Context *ctx, const Team *team, uint32_t count)
{
    if (team->out_of_memory) {
        VEC_EACH(Unit *const, unit, team->work.module->units)
            unit_bind(*unit, ctx);
        tn_heap_exhausted(&ctx->heap);
    }
    uint32_t first = ctx->diagnostics.messages.count;
    for (uint32_t i = 0; i < count; i++)
        tn_copy_messages(&ctx->diagnostics, &team->helpers[i]->ctx.diagnostics);
    tn_sort_messages(&ctx->diagnostics, first);
}

bool tn_share(Context *ctx, Workload work)
{
    if (!tn_may_share(ctx, work.module))
        return false;
    Arena *scratch = tn_scratch_open(ctx);
    Indices starts = {0};
    uint64_t useful = cut_batches(ctx, scratch, work, &starts);
    uint32_t count = useful < ctx->threads ? (uint32_t)useful : ctx->threads;
    if (count > 1) {
        tn_registry_read_all(context_registry(ctx));
        Team *team = hire(ctx, count);
        team->work = work;
        team->starts = starts;
        team->next_batch = 0;
        team->wanted_batches = starts.count - 1;
        team->out_of_memory = false;
        run_threads(team, count);
        gather(ctx, team, count);
    }
    tn_scratch_close(ctx, scratch);
    return count > 1;
}

static bool is_first(const Team *team, const Helper *helper)
{
    for (uint32_t i = 0; i < team->helper_count; i++)
        if (team->helpers[i]->batch < helper->batch)
            return false;
    return true;
}

void tn_enter_serial_section(Context *ctx)
{
    Helper *helper = ctx->seat ? (Helper *)ctx : NULL;
    if (!helper || helper->is_serial)
        return;
    Team *team = ctx->team;
    pthread_mutex_lock(&team->lock);
    while (!team->out_of_memory && !is_first(team, helper))
        pthread_cond_wait(&team->progress, &team->lock);
    helper->is_called_off = helper->batch >= team->wanted_batches;
    helper->is_serial = !team->out_of_memory && !helper->is_called_off;
    pthread_mutex_unlock(&team->lock);
    if (!helper->is_serial)
        longjmp(*ctx->heap.unwind, 1);
}

void tn_call_off_later_batches(Context *helper)
{
    Team *team = helper->team;
    uint32_t wanted = ((Helper *)helper)->batch + 1;
    pthread_mutex_lock(&team->lock);
    team->wanted_batches = wanted < team->wanted_batches ? wanted : team->wanted_batches;
    pthread_mutex_unlock(&team->lock);
}

_Noreturn void tn_abandon_batch(Context *helper)
{
    tn_call_off_later_batches(helper);
    ((Helper *)helper)->is_called_off = true;
    longjmp(*helper->heap.unwind, 1);
}

Arena *tn_helper_arena(Context *helper)
{
    return &((Helper *)helper)->lasting;
}

void tn_team_rest(Context *ctx)
{
    for (uint32_t i = 0; ctx->team && i < ctx->team->helper_count; i++)
        arena_reset(&ctx->team->helpers[i]->lasting);
}

void tn_team_free(Context *ctx)
{
    Team *team = ctx->team;
    if (!team)
        return;
    for (uint32_t i = 0; i < team->helper_count; i++) {
        tn_arena_free(&team->helpers[i]->lasting);
        tn_context_free(&team->helpers[i]->ctx);
        tn_heap_free(&ctx->heap, team->helpers[i]);
    }
    pthread_mutex_destroy(&team->lock);
    pthread_cond_destroy(&team->progress);
    tn_heap_free(&ctx->heap, team);
}
