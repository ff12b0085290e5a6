/* expected.h: checks diagnostics against comments in the input, in MLIR's syntax:
 *     // expected-error @+1 {{part of the message}}
 *     // expected-warning-re @below {{text with a {{[0-9]+}} pattern}} */
#ifndef TENURE_TOOLS_OPT_EXPECTED_H
#define TENURE_TOOLS_OPT_EXPECTED_H

#include "tenure.h"

typedef struct {
    struct Expectation *items; /* by line */
    size_t count;
} Expectations;

/* `place` gives the file, and in `line` the number of the text's first line. False after an error.
 */
bool expectations_read(Expectations *all, const char *text, size_t size, tn_diagnostic place);

/* Whether the diagnostic is one that a comment asks for. */
bool expectations_meet(Expectations *all, const tn_diagnostic *diagnostic);

/* Reports each that was not met, and frees them all. True if there was none. */
bool expectations_finish(Expectations *all);

#endif
