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

static bool is_alive(const tn_buffer *buffer, int64_t time)
{
    return buffer->size > 0 && buffer->lower <= time && time < buffer->upper;
}

/* Of buffers of one size, the earlier row comes first. */
static bool is_larger(const tn_buffer *a, const tn_buffer *b)
{
    return a->size != b->size ? a->size > b->size : a < b;
}

/* The largest buffer that is alive at the time and smaller than `previous`, which may be NULL. */
static const tn_buffer *next_largest(const Table *table, int64_t time, const tn_buffer *previous)
{
    const tn_buffer *best = NULL;
    for (const tn_buffer *buffer = table->buffers; buffer < table->buffers + table->count; buffer++)
        if (is_alive(buffer, time) && (!previous || is_larger(previous, buffer)) &&
            (!best || is_larger(buffer, best)))
            best = buffer;
    return best;
}

static void show_peak(const Table *table, tn_packing packing)
{
    size_t alive = 0;
    for (size_t i = 0; i < table->count; i++)
        alive += is_alive(&table->buffers[i], packing.busiest);
    const tn_buffer *buffer = NULL;
    int64_t rest = packing.load;
    for (int shown = 0; alive > 0 && shown < MOST_BUFFERS_SHOWN; shown++, alive--) {
        buffer = next_largest(table, packing.busiest, buffer);
        const Record *record = &table->records[buffer - table->buffers];
        sheet_report(&table->sheet, TN_NOTE, record->place,
                     "'%.80s', of %" PRId64 " bytes, is alive at the peak", record->id,
                     buffer->size);
        rest -= buffer->size;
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

static bool pack_table(Job *job, Table *table, tn_pack_goal goal)
{
    Progress progress = {.effort = goal.effort};
    goal.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    goal.user = &progress;
    tn_packing packing;
    tn_status status = tn_pack_buffers(job->context, table->buffers, table->count, &goal, &packing);
    erase_progress(&progress);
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
    bool ok = table_read(&table, job->input_name, job->input) && pack_table(job, &table, goal);
    table_free(&table);
    return ok;
}

const Command PACK_COMMAND = {
    .name = "pack",
    .usage = "[options] [FILE.csv]",
    .summary = "Give buffers offsets in one block, as small as can be found",
    .description =
        "Reads the columns id, lower, upper, size and perhaps alignment, and adds an offset\n"
        "column. A buffer is alive from lower to just before upper, and no two that are\n"
        "alive together overlap. The block's height goes to standard error, with the load:\n"
        "the most bytes alive at once. A billion steps of search take a second or two.",
    .options = OPTIONS,
    .run = run,
};
