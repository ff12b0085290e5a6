/* diagnostic.h: source files and located messages. Messages are collected, never printed, so that
 * threads can be put in order and the host's handler runs outside any recovery point. */
#ifndef TENURE_BASE_DIAGNOSTIC_H
#define TENURE_BASE_DIAGNOSTIC_H

#include "base/text.h"
#include "base/vec.h"

/* A file's bytes, followed by a NUL. Places in it are 32-bit offsets. */
typedef struct {
    const char *name;
    Text text;
    uint32_t lines_before; /* if the text is a later piece of the file */
} Source;

/* The start of each line, found when a place is first wanted. */
typedef struct {
    const Source *source;
    Indices starts;
} LineIndex;

typedef struct {
    uint32_t line, column; /* from 1; the column counts bytes */
    Text line_text;
} Place;

Place tn_source_place(Arena *arena, LineIndex *index, const Source *source, uint32_t offset);

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITY_REMARK } Severity;

typedef struct {
    Severity severity;
    const Source *source; /* NULL if the message is about no file */
    uint32_t offset;
    const char *text;
    uint64_t order;              /* its rank, and then its place in the list */
    const struct Attr *location; /* the loc(...) of the op that it is about, or NULL */
} Message;

typedef struct {
    Arena arena;
    VEC(Message) messages;
    uint32_t rank; /* for new messages, where work is not done in the order of its reports */
} Diagnostics;

void tn_vreport(Diagnostics *diagnostics, Severity severity, const Source *source, uint32_t offset,
                const char *format, va_list arguments) PRINTF_LIKE(5, 0);
void tn_report(Diagnostics *diagnostics, Severity severity, const Source *source, uint32_t offset,
               const char *format, ...) PRINTF_LIKE(5, 6);

void tn_copy_messages(Diagnostics *to, const Diagnostics *from);
void tn_sort_messages(Diagnostics *diagnostics, uint32_t first); /* by rank, and stably */
void tn_clear_messages(Diagnostics *diagnostics);

#endif
