/* pack.c: `tenure pack` gives offsets to the buffers in a CSV file. */
#include <inttypes.h>
#include <unistd.h>

#include "common/messages.h"
#include "tenure/pack_table.h"

/* A capacity gets more, since missing it is a failure. */
#define DEFAULT_EFFORT 250000000

#define QUOTED(text) #text
#define DIGITS(macro) QUOTED(macro)
#define EFFORTS DIGITS(DEFAULT_EFFORT) "; with a capacity, " DIGITS(TN_PACK_EFFORT_TO_FIT)

enum { MOST_BUFFERS_SHOWN = 10 };

static const Option OPTIONS[] = {
    {"capacity", "BYTES", .summary = "Stop as soon as all fit in BYTES, and fail if they do not"},
    {"effort", "STEPS", .summary = "Search this long (" EFFORTS ")"},
    {0},
};

static bool read_option(const Job *job, const char *name, int64_t least, int64_t *value)
{
    const char *text = flag_value(&job->line, name);
    if (!text)
        return true;
    const char *fault = read_integer(text, value);
    if (fault)
        return show_error("--%s: '%s' %s", name, text, fault);
    return *value >= least || show_error("--%s must be at least %" PRId64, name, least);
}

static bool read_goal(const Job *job, tn_pack_goal *goal)
{
    goal->effort = flag_value(&job->line, "capacity") ? TN_PACK_EFFORT_TO_FIT : DEFAULT_EFFORT;
    return read_option(job, "capacity", 1, &goal->capacity) &&
           read_option(job, "effort", 0, &goal->effort);
}

typedef struct {
    int64_t effort;
    int width; /* of the line on the terminal */
} Progress;

static void erase_progress(const Progress *progress)
{
    if (progress->width > 0)
        fprintf(stderr, "\r%*s\r", progress->width, "");
}

static void show_progress(void *user, int64_t steps, int64_t height)
{
    Progress *progress = user;
    erase_progress(progress);
    progress->width = fprintf(stderr, "searching: height %" PRId64 ", %.0f%% of the effort spent",
                              height, 100.0 * (double)steps / (double)progress->effort);
    fflush(stderr);
}

static int64_t bytes_at(const Table *table, size_t index, int64_t time)
{
    for (size_t i = 0; table->constraints && i < table->constraints[index].gap_count; i++) {
        tn_gap gap = table->constraints[index].gaps[i];
        if (gap.lower <= time && time < gap.upper)
            return gap.window_upper - gap.window_lower;
    }
    const tn_buffer *buffer = &table->buffers[index];
    return buffer->lower <= time && time < buffer->upper ? buffer->size : 0;
}

/* What one buffer needs at the peak. */
typedef struct {
    size_t index;
    int64_t bytes;
} Share;

/* Of shares of one size, the earlier row comes first. */
static bool is_larger(Share a, Share b)
{
    return a.bytes != b.bytes ? a.bytes > b.bytes : a.index < b.index;
}

static Share next_largest(const Table *table, int64_t time, Share previous)
{
    Share best = {0};
    for (size_t i = 0; i < table->count; i++) {
        Share share = {i, bytes_at(table, i, time)};
        if (is_larger(previous, share) && is_larger(share, best))
            best = share;
    }
    return best;
}

static void show_peak(const Table *table, tn_packing packing)
{
    size_t alive = 0;
    for (size_t i = 0; i < table->count; i++)
        alive += bytes_at(table, i, packing.busiest) > 0;
    Share share = {.bytes = INT64_MAX};
    int64_t rest = packing.load;
    for (int shown = 0; alive > 0 && shown < MOST_BUFFERS_SHOWN; shown++, alive--) {
        share = next_largest(table, packing.busiest, share);
        const Record *record = &table->records[share.index];
        sheet_report(&table->sheet, TN_NOTE, record->place,
                     "'%.80s', of %" PRId64 " bytes, is alive at the peak", record->id,
                     share.bytes);
        rest -= share.bytes;
    }
    if (alive > 0)
        fprintf(stderr, "%s: note: so are %zu more, of %" PRId64 " bytes in all\n", PROGRAM, alive,
                rest);
}

static bool refuse_capacity(const Table *table, tn_pack_goal goal, tn_packing packing)
{
    if (packing.load > goal.capacity)
        show_error("the buffers cannot fit in %" PRId64 " bytes: %" PRId64
                   " are alive at time %" PRId64,
                   goal.capacity, packing.load, packing.busiest);
    else if (packing.bound > goal.capacity)
        show_error("the buffers cannot fit in %" PRId64 " bytes: at most %" PRId64
                   " are alive at once, at time %" PRId64 ", but every packing leaves gaps",
                   goal.capacity, packing.load, packing.busiest);
    else
        show_error("found no way to fit in %" PRId64
                   " bytes, but a larger --effort may: it reached "
                   "%" PRId64 ", and %" PRId64 " bytes are alive at time %" PRId64,
                   goal.capacity, packing.height, packing.load, packing.busiest);
    show_peak(table, packing);
    return false;
}

static bool check_fixed_fit(const Table *table, int64_t capacity)
{
    for (size_t i = 0; table->constraints && capacity > 0 && i < table->count; i++) {
        const tn_buffer *buffer = &table->buffers[i];
        if (table->constraints[i].is_fixed && buffer->offset + buffer->size > capacity)
            return sheet_report(&table->sheet, TN_ERROR, table->records[i].place,
                                "'%.80s' is fixed at %" PRId64 " and ends at %" PRId64
                                ", past the capacity of %" PRId64,
                                table->records[i].id, buffer->offset, buffer->offset + buffer->size,
                                capacity);
    }
    return true;
}

static bool refuse_conflict(const Table *table, tn_pack_conflict conflict)
{
    const Record *first = &table->records[conflict.first],
                 *second = &table->records[conflict.second];
    sheet_report(&table->sheet, TN_ERROR, second->place,
                 "'%.80s', fixed at %" PRId64 ", overlaps '%.80s' at time %" PRId64
                 "; change or clear one of their offsets",
                 second->id, table->buffers[conflict.second].offset, first->id, conflict.time);
    return sheet_report(&table->sheet, TN_NOTE, first->place,
                        "'%.80s', of %" PRId64 " bytes, is fixed at %" PRId64, first->id,
                        table->buffers[conflict.first].size, table->buffers[conflict.first].offset);
}

static bool pack_table(Job *job, Table *table, tn_pack_goal goal)
{
    Progress progress = {.effort = goal.effort};
    goal.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    goal.user = &progress;
    tn_packing packing;
    tn_pack_conflict conflict;
    tn_status status = tn_pack_constrained_buffers(job->context, table->buffers, table->constraints,
                                                   table->count, &goal, &packing, &conflict);
    erase_progress(&progress);
    if (conflict.is_found)
        return refuse_conflict(table, conflict);
    if (!succeeded(status))
        return false;
    if (goal.capacity > 0 && packing.height > goal.capacity)
        return refuse_capacity(table, goal, packing);
    fprintf(stderr, "height %" PRId64 ", load %" PRId64 "%s\n", packing.height, packing.load,
            packing.height == packing.bound ? "; no packing is lower" : "");
    fflush(stderr);
    return table_write(table, job->output) || succeeded(TN_OUT_OF_MEMORY);
}

static bool run(Job *job)
{
    tn_pack_goal goal = {0};
    if (!read_goal(job, &goal))
        return false;
    Table table;
    bool ok = table_read(&table, job->input_name, job->input) &&
              check_fixed_fit(&table, goal.capacity) && pack_table(job, &table, goal);
    table_free(&table);
    return ok;
}

const Command PACK_COMMAND = {
    .name = "pack",
    .usage = "[options] [FILE.csv]",
    .summary = "Give buffers offsets in one block, as small as can be found",
    .description =
        "Reads the columns id, lower, upper, size and perhaps alignment, gaps and offset, and\n"
        "fills in the offsets. A buffer is alive from lower to just before upper, and no two\n"
        "that are alive together overlap. The block's height goes to standard error, with the\n"
        "load: the most bytes alive at once. A billion steps of search take a second or two.",
    .options = OPTIONS,
    .run = run,
};
