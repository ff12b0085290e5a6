/* sample.h: a parsed function and its flow graph, whose places are found by the names of values. */
#ifndef TENURE_TESTS_SAMPLE_H
#define TENURE_TESTS_SAMPLE_H

#include "fixture.h"

#include "analysis/flow.h"

typedef struct {
    Module *module;
    Unit *u;
    const Flow *flow;
} Sample;

/* Takes the last function of the text, which must outlast the fixture. */
Sample sample_of(Fixture *f, const char *text);

/* The value with this name, and when and where it is defined. */
ValueId value_named(const Sample *s, const char *name);
uint32_t time_named(const Sample *s, const char *name);
uint32_t node_named(const Sample *s, const char *name);

#endif
