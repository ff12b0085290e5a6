/* pack_sheet.c: reads and writes CSV through libcsv, and keeps track of where each cell was. */
#include "tenure/pack_sheet.h"

#include <csv.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "common/messages.h"

enum { MAX_FILE_MEBIBYTES = 512, LONGEST_MESSAGE = 400, CELL_GROWTH = 1 << 16 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

bool sheet_report(const Sheet *sheet, tn_severity severity, const char *at, const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    tn_diagnostic place = {severity, message, sheet->name, .line = 1, .line_text = sheet->text};
    for (const char *c = sheet->text; c < at; c++) {
        if (*c == '\n' || (*c == '\r' && c[1] != '\n')) {
            place.line++;
            place.line_text = c + 1;
        }
    }
    place.column = (uint32_t)(at - place.line_text) + 1;
    place.line_size = strcspn(place.line_text, "\r\n");
    show_diagnostic(PROGRAM, &place);
    return false;
}

/* Stops soon after the limit, or at a NUL, so that an endless stream is refused too. */
static bool copy_stream(Sheet *sheet, FILE *stream, FILE *copy)
{
    char block[BUFSIZ];
    size_t total = 0, count = 0;
    while ((count = fread(block, 1, sizeof block, stream)) > 0) {
        if ((total += count) > (size_t)MAX_FILE_MEBIBYTES << 20)
            return show_error(PROGRAM, "'%s' is larger than the limit of %d MiB", sheet->name,
                              MAX_FILE_MEBIBYTES);
        if (fwrite(block, 1, count, copy) != count)
            return succeeded(TN_OUT_OF_MEMORY);
        if (memchr(block, '\0', count))
            return true;
    }
    return !ferror(stream) ||
           show_error(PROGRAM, "cannot read '%s': %s", sheet->name, strerror(errno));
}

bool sheet_read(Sheet *sheet, const char *name, FILE *stream)
{
    *sheet = (Sheet){.name = name};
    size_t size = 0;
    FILE *copy = open_memstream(&sheet->bytes, &size);
    if (!copy)
        return succeeded(TN_OUT_OF_MEMORY);
    bool ok = copy_stream(sheet, stream, copy);
    if (fclose(copy) != 0 || !ok)
        return ok && succeeded(TN_OUT_OF_MEMORY);

    size_t mark = strlen(BYTE_ORDER_MARK);
    sheet->text = sheet->bytes + (strncmp(sheet->bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0);
    sheet->size = strlen(sheet->text);
    return sheet->text + sheet->size == sheet->bytes + size ||
           sheet_report(sheet, TN_ERROR, sheet->text + sheet->size,
                        "the file has a zero byte, as UTF-16 and workbooks do; save it as CSV in "
                        "UTF-8");
}

typedef struct {
    const Sheet *sheet;
    Scan scan;
    const char *cell_start, *next; /* `next` is the first byte that libcsv has not been given */
    size_t column;
    Row row;
    bool ok;
} Scanner;

static void refuse(Scanner *scanner, const char *at, const char *message)
{
    if (scanner->ok)
        sheet_report(scanner->sheet, TN_ERROR, at, "%s", message);
    scanner->ok = false;
}

static void end_cell(void *text, size_t size, void *user)
{
    Scanner *scanner = user;
    size_t column = scanner->column++;
    if (column < MAX_COLUMNS) {
        scanner->row.cells[column] = memcpy(scanner->scan.cell_text, text, size + 1);
        scanner->row.places[column] = scanner->cell_start;
        scanner->scan.cell_text += size + 1;
        if (size > 0)
            scanner->row.count = column + 1;
    } else if (size > 0 && !scanner->scan.is_lenient) {
        refuse(scanner, scanner->cell_start, "the row has more than the limit of 256 columns");
    }
    scanner->cell_start = scanner->next;
}

static void end_row(int terminator, void *user)
{
    (void)terminator;
    Scanner *scanner = user;
    if (scanner->ok && scanner->row.count > 0)
        scanner->ok = scanner->scan.take_row(scanner->scan.user, &scanner->row);
    scanner->column = scanner->row.count = 0;
    scanner->cell_start = scanner->next;
}

/* libcsv does not say where a cell is, so it gets one byte at a time. */
static void feed(Scanner *scanner, struct csv_parser *parser)
{
    while (scanner->ok && scanner->next < scanner->scan.end) {
        if (csv_parse(parser, scanner->next++, 1, end_cell, end_row, scanner) == 1)
            continue;
        refuse(scanner, scanner->cell_start,
               csv_error(parser) == CSV_EPARSE
                   ? "this cell has a stray quote; put quotes around all of it, and double those "
                     "inside"
                   : "out of memory");
    }
    if (scanner->ok && csv_fini(parser, end_cell, end_row, scanner) != 0)
        refuse(scanner, scanner->cell_start, "this cell's quote is never closed");
}

bool sheet_scan(const Sheet *sheet, Scan scan)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_APPEND_NULL |
                          (scan.is_lenient ? 0 : CSV_STRICT | CSV_STRICT_FINI));
    csv_set_delim(&parser, (unsigned char)scan.separator);
    csv_set_blk_size(&parser, CELL_GROWTH);
    Scanner scanner = {sheet, scan, .cell_start = scan.start, .next = scan.start, .ok = true};
    feed(&scanner, &parser);
    csv_free(&parser);
    return scanner.ok;
}

static bool is_formula(const char *text)
{
    bool is_number = (*text == '-' || *text == '+') && !text[1 + strspn(text + 1, "0123456789.")];
    return *text && strchr("=+-@\t\r", *text) && !is_number;
}

static bool needs_quotes(const char *text, size_t size)
{
    return strpbrk(text, ",;\"\t\r\n") || (size > 0 && (text[0] == ' ' || text[size - 1] == ' '));
}

bool write_cell(FILE *output, const char *text)
{
    size_t size = strlen(text);
    if (is_formula(text)) {
        char *guarded = malloc(size + 2);
        if (!guarded)
            return false;
        snprintf(guarded, size + 2, "'%s", text);
        bool ok = write_cell(output, guarded);
        free(guarded);
        return ok;
    }
    return needs_quotes(text, size) ? csv_fwrite(output, text, size) == 0
                                    : fputs(text, output) != EOF;
}
