/* pack_table.h: a packing problem as a table, with a buffer in each row. */
#ifndef TENURE_TOOLS_TENURE_PACK_TABLE_H
#define TENURE_TOOLS_TENURE_PACK_TABLE_H

#include "tenure/pack_sheet.h"

typedef enum { ID, LOWER, UPPER, SIZE, ALIGNMENT, GAPS, OFFSET, FIELD_COUNT } Field;

typedef struct {
    const char *id;
    const char *place; /* in the sheet's text */
    const char *cells; /* one after another, each ended by a NUL */
    size_t cell_count;
} Record;

typedef struct {
    Sheet sheet;
    char *cell_text;
    Row header;
    size_t columns[FIELD_COUNT]; /* MAX_COLUMNS for one that is not there */
    bool is_other[MAX_COLUMNS];  /* it has some text, and keeps its place in the output */
    int64_t sizes, alignments;   /* summed over the rows so far */
    int64_t highest_offset;
    size_t gaps;
    bool is_inclusive; /* the header has `end`, the last moment, for `upper` */
    bool has_empty_lifetime;

    tn_buffer *buffers;
    tn_buffer_constraints *constraints; /* NULL if no column gives any */
    Record *records;
    size_t count, capacity;
} Table;

/* False once it has shown an error. The table must be freed either way. */
bool table_read(Table *table, const char *name, FILE *stream);
void table_free(Table *table);

/* Writes the fields, the other columns and the offsets. False if memory runs out. */
bool table_write(const Table *table, FILE *output);

/* NULL, or what is wrong with the text, to follow it in a message. */
const char *read_integer(const char *text, int64_t *value);

#endif
