/* pack_sheet.h: the text of a CSV file, its cells, and messages about places in it. */
#ifndef TENURE_TOOLS_TENURE_PACK_SHEET_H
#define TENURE_TOOLS_TENURE_PACK_SHEET_H

#include "tenure/command.h"

enum { MAX_COLUMNS = 256 };

typedef struct {
    const char *name;
    char *bytes;      /* the whole file, to be freed */
    const char *text; /* what follows any byte order mark; it ends with a NUL, and has no other */
    size_t size;
} Sheet;

/* False once it has shown an error. */
bool sheet_read(Sheet *sheet, const char *name, FILE *stream);

/* `at` points into the sheet's text. Returns false. */
bool sheet_report(const Sheet *sheet, tn_severity severity, const char *at, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* A row with some text in it. Empty cells at its end are not counted. */
typedef struct {
    const char *cells[MAX_COLUMNS];  /* without their quotes, one after another in memory */
    const char *places[MAX_COLUMNS]; /* in the sheet's text */
    size_t count;
} Row;

typedef struct {
    const char *start, *end; /* in the sheet's text */
    char separator;
    bool is_lenient; /* wrong quotes and too many columns are no fault */
    char *cell_text; /* gets the cells, and needs one byte more than their text */
    bool (*take_row)(void *user, const Row *row); /* false to stop */
    void *user;
} Scan;

/* False if the text has a fault, or the scan is stopped. */
bool sheet_scan(const Sheet *sheet, Scan scan);

/* Writes a cell in a form that a spreadsheet does not run as a formula. False if memory runs
 * out. */
bool write_cell(FILE *output, const char *text);

#endif
