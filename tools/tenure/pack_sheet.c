/* pack_sheet.c: reads and writes CSV through libcsv, and keeps track of where each cell was. */
#include "tenure/pack_sheet.h"

#include <csv.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "common/input.h"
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

    show_at(severity, sheet->name, sheet->text, at, message);
    return false;
}

bool sheet_read(Sheet *sheet, const char *name, FILE *stream)
{
    size_t size = 0;
    *sheet = (Sheet){name, .bytes = read_whole(name, stream, MAX_FILE_MEBIBYTES, &size)};
    if (!sheet->bytes)
        return false;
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
