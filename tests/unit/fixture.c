#include "fixture.h"

#include <stdlib.h>

void *metered_resize(void *meter, void *old, size_t size)
{
    Meter *self = meter;
    if (!size) {
        self->live_blocks -= old != NULL;
        free(old);
        return NULL;
    }
    if (++self->requests == self->failing_request)
        return NULL;
    self->live_blocks += !old;
    return realloc(old, size);
}

int fixture_open(void **state)
{
    Fixture *f = *state = test_calloc(1, sizeof *f);
    f->context = tn_context_create(&(tn_allocator){metered_resize, &f->meter});
    assert_non_null(f->context);
    f->ctx = &f->context->ctx;
    f->arena.heap = &f->ctx->heap;
    return 0;
}

int fixture_close(void **state)
{
    Fixture *f = *state;
    tn_arena_free(&f->arena);
    tn_context_destroy(f->context);
    assert_int_equal(f->meter.live_blocks, 0);
    test_free(f);
    return 0;
}

uint32_t random_below(Fixture *f, uint32_t limit)
{
    f->random_state = f->random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((f->random_state >> 32) * limit >> 32);
}

void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' does not hold '%s'", text, part);
}

const Attr *parsed(Fixture *f, const char *text)
{
    Text source = tn_text_format(&f->arena, "module attributes {test.value = %s} {}", text);
    tn_module *module = NULL;
    if (tn_module_parse(f->context, "test", source.at, source.size, &module) != TN_OK)
        fail_msg("'%s' does not parse", text);
    const Attr *attr = tn_op_attr_named(module->module.top, module->module.root, "test.value");
    tn_module_destroy(module);
    return attr;
}
