/* fixture.h: what every unit test starts with: a context on an allocator that counts its blocks,
 * so that each test also checks for leaks, and that can be made to fail. */
#ifndef TENURE_TESTS_FIXTURE_H
#define TENURE_TESTS_FIXTURE_H

/* cmocka.h includes none of what it needs. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "driver/driver.h"

typedef struct {
    size_t requests, live_blocks;
    size_t failing_request; /* counted from 1; 0 if none fails */
} Meter;

/* A tn_allocator's `resize`, whose user is a Meter. */
void *metered_resize(void *meter, void *old, size_t size);

typedef struct {
    Meter meter;
    tn_context *context;
    Context *ctx;
    Arena arena;
    uint64_t random_state;
} Fixture;

int fixture_open(void **state);
int fixture_close(void **state);

#define TEST(function) cmocka_unit_test_setup_teardown(function, fixture_open, fixture_close)

/* The sequence is the same on every run. */
uint32_t random_below(Fixture *f, uint32_t limit);

void assert_holds(const char *text, const char *part);

/* The attribute or type that the parser makes of this text. */
const Attr *parsed(Fixture *f, const char *text);

#endif
