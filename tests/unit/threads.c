// RUN: test-threads
/* What output cannot show: when threads start, the order of turns, and running out of memory. */
#include "fixture.h"

#include "ir/team.h"

#define FUNCTION(name)                                                             \
    "func.func private @" name "(%c: i1, %in: memref<4xf32>) -> memref<4xf32> {\n" \
    "  %a = memref.alloc() : memref<4xf32>\n"                                      \
    "  %r = arith.select %c, %a, %in : memref<4xf32>\n"                            \
    "  return %r : memref<4xf32>\n"                                                \
    "}\n"

static const char PROGRAM[] = FUNCTION("a") FUNCTION("b") FUNCTION("c") FUNCTION("d");

enum { ITEMS = 64, THREADS = 4, LARGE_SOURCE = 8 << 20 };

typedef struct {
    pthread_mutex_t lock;
    Meter meter;
} SharedMeter;

static void *shared_resize(void *user, void *old, size_t size)
{
    SharedMeter *shared = user;
    pthread_mutex_lock(&shared->lock);
    void *memory = metered_resize(&shared->meter, old, size);
    pthread_mutex_unlock(&shared->lock);
    return memory;
}

static tn_context *threaded_context(const tn_allocator *allocator, bool on_small_input)
{
    tn_context *context = tn_context_create(allocator);
    tn_context_set_threads(context, THREADS);
    tn_context_set(context, TN_THREADS_ON_SMALL_INPUT, on_small_input);
    return context;
}

typedef struct {
    uint32_t first_weight, other_weight;
    pthread_barrier_t all_started;
    uint32_t order[ITEMS], done;
    const Attr *floats[ITEMS];
} Trial;

static uint32_t weigh(void *data, uint32_t item)
{
    const Trial *trial = data;
    return item ? trial->other_weight : trial->first_weight;
}

static void do_nothing(Context *helper, void *data, Span items)
{
    (void)helper, (void)data, (void)items;
}

static bool is_shared(size_t source_size, Trial trial)
{
    tn_context *context = threaded_context(NULL, false);
    Module module = {.source = &(Source){.text.size = source_size}};
    bool shared = tn_share(&context->ctx, (Workload){&module, ITEMS, weigh, do_nothing, &trial});
    tn_context_destroy(context);
    return shared;
}

static void threads_start_only_where_they_pay(void **state)
{
    (void)state;
    assert_true(is_shared(LARGE_SOURCE, (Trial){.first_weight = 10000, .other_weight = 10000}));
    assert_false(
        is_shared(LARGE_SOURCE - 1, (Trial){.first_weight = 10000, .other_weight = 10000}));
    assert_false(is_shared(LARGE_SOURCE, (Trial){.first_weight = 1000000, .other_weight = 10}));
}

/* The barrier opens only if the first batches really run at once. */
static void compete(Context *helper, void *data, Span items)
{
    Trial *trial = data;
    if (items.first < THREADS)
        pthread_barrier_wait(&trial->all_started);
    const int64_t one[] = {0, 1, 0};
    Attr key = {.kind = ATTR_FLOAT,
                .text = text_of(items.first ? "1.00" : "1.0"),
                .ints = one,
                .int_count = 3};
    trial->floats[items.first] = tn_intern(helper, &key);
    tn_report(&helper->diagnostics, SEVERITY_REMARK, NULL, items.first, "here");
    tn_enter_serial_section(helper);
    trial->order[trial->done++] = items.first;
}

static void turns_messages_and_spellings_follow_the_items(void **state)
{
    (void)state;
    tn_context *context = threaded_context(NULL, true);
    Trial trial = {0};
    pthread_barrier_init(&trial.all_started, NULL, THREADS);
    assert_true(tn_share(&context->ctx,
                         (Workload){&(Module){.source = NULL}, ITEMS, weigh, compete, &trial}));
    assert_int_equal(context->ctx.diagnostics.messages.count, ITEMS);
    for (uint32_t i = 0; i < ITEMS; i++) {
        assert_int_equal(trial.order[i], i);
        assert_int_equal(context->ctx.diagnostics.messages.at[i].offset, i);
        assert_string_equal(trial.floats[i]->text.at, "1.0");
    }
    pthread_barrier_destroy(&trial.all_started);
    tn_context_destroy(context);
}

/* Threads need every dialect read, which must not change what is known of other ops. */
static void built_in_dialects_change_no_resource(void **state)
{
    Registry *registry = context_registry(((Fixture *)*state)->ctx), before = *registry;
    tn_registry_read_all(registry);
    assert_true(registry->dialects.count > before.dialects.count);
    assert_int_equal(registry->resources.count, before.resources.count);
    assert_int_equal(registry->swept.count, before.swept.count);
    assert_int_equal(registry->emptied.count, before.emptied.count);
}

static bool count_bytes(void *total, const char *bytes, size_t size)
{
    (void)bytes;
    *(size_t *)total += size;
    return true;
}

static tn_status run_job(tn_context *context, size_t *size)
{
    tn_module *module = NULL;
    tn_pipeline *pipeline = NULL;
    *size = 0;
    tn_status status = tn_module_parse(context, "in.mlir", PROGRAM, strlen(PROGRAM), &module);
    if (status == TN_OK)
        status = tn_pipeline_create(context, &pipeline);
    if (status == TN_OK)
        status = tn_pipeline_add(pipeline, "buffer-deallocation-pipeline", NULL);
    if (status == TN_OK)
        status = tn_pipeline_run(pipeline, module);
    return status == TN_OK ? tn_module_print(module, 0, count_bytes, size) : status;
}

/* How many requests a job makes depends on which threads get work, so this goes on until one ends
 * before the failing request. */
static void any_allocation_may_fail(void **state)
{
    size_t usual = 0, size = 0;
    assert_int_equal(run_job(((Fixture *)*state)->context, &usual), TN_OK);
    for (size_t failing = 1, has_failed = true; has_failed; failing++) {
        SharedMeter shared = {.lock = PTHREAD_MUTEX_INITIALIZER};
        tn_context *context = threaded_context(&(tn_allocator){shared_resize, &shared}, true);
        tn_registry_read_all(context_registry(&context->ctx));
        shared.meter.failing_request = shared.meter.requests + failing;
        tn_status status = run_job(context, &size);
        has_failed = shared.meter.requests >= shared.meter.failing_request;
        assert_int_equal(status, has_failed ? TN_OUT_OF_MEMORY : TN_OK);
        shared.meter.failing_request = 0;
        assert_int_equal(run_job(context, &size), TN_OK);
        assert_int_equal(size, usual);
        tn_context_destroy(context);
        assert_int_equal(shared.meter.live_blocks, 0);
    }
}

static void *run_alone(void *size)
{
    tn_context *context = tn_context_create(NULL);
    tn_status status = run_job(context, size);
    tn_context_destroy(context);
    return status == TN_OK ? size : NULL;
}

static void separate_contexts_run_on_separate_threads(void **state)
{
    pthread_t threads[THREADS];
    size_t usual = 0, sizes[THREADS];
    assert_int_equal(run_job(((Fixture *)*state)->context, &usual), TN_OK);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_alone, &sizes[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        assert_non_null(result);
        assert_int_equal(sizes[i], usual);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_start_only_where_they_pay),
        cmocka_unit_test(turns_messages_and_spellings_follow_the_items),
        TEST(built_in_dialects_change_no_resource),
        TEST(any_allocation_may_fail),
        TEST(separate_contexts_run_on_separate_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
