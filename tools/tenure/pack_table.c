/* pack_table.c: finds the header of a sheet, reads a buffer from each row below it, and writes the
 * table again in one form, however it was saved. */
#include "tenure/pack_table.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "tenure/pack_gaps.h"

static const char *const FIELD_NAMES[] = {"id",        "lower", "upper", "size",
                                          "alignment", "gaps",  "offset"};

/* MiniMalloc's older names. Each counts only if no column has the field's own name. */
static const struct {
    const char *name;
    Field field;
} OLDER_NAMES[] = {
    {"buffer", ID}, {"buffer_id", ID}, {"begin", LOWER}, {"start", LOWER}, {"end", UPPER}};

static const char SEPARATORS[] = ",;\t|";

/* The header must be among this many lines that are not empty. */
enum { MAX_HEADER_LINE = 100 };

/* A whole number may be shown with one or two decimals. Three may be a group of thousands. */
static const char *skip_zero_decimals(const char *text)
{
    size_t zeros = *text == '.' || *text == ',' ? strspn(text + 1, "0") : 0;
    return zeros == 1 || zeros == 2 ? text + 1 + zeros : text;
}

const char *read_integer(const char *text, int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (errno == ERANGE)
        return "does not fit in 64 bits";
    const char *rest = skip_zero_decimals(end);
    if (end == text || rest[strspn(rest, " ")])
        return "is not a whole number in plain digits, with no separator, exponent or unit";
    return NULL;
}

static bool is_named(const char *cell, const char *name)
{
    cell += strspn(cell, " ");
    size_t size = strlen(name);
    return strncasecmp(cell, name, size) == 0 && !cell[size + strspn(cell + size, " ")];
}

/* FIELD_COUNT if it names none. */
static Field field_named(const char *cell)
{
    Field field = ID;
    while (field < FIELD_COUNT && !is_named(cell, FIELD_NAMES[field]))
        field++;
    return field;
}

static Field field_once_named(const char *cell)
{
    for (size_t i = 0; i < sizeof OLDER_NAMES / sizeof *OLDER_NAMES; i++)
        if (is_named(cell, OLDER_NAMES[i].name))
            return OLDER_NAMES[i].field;
    return FIELD_COUNT;
}

/* One way to read a line. */
typedef struct {
    const char *line;
    char separator;
    size_t names, numbers; /* how many of its cells are field names, and how many are numbers */
} Reading;

static bool count_cells(void *user, const Row *row)
{
    Reading *reading = user;
    for (size_t i = 0; i < row->count; i++) {
        int64_t value = 0;
        reading->names += field_named(row->cells[i]) != FIELD_COUNT ||
                          field_once_named(row->cells[i]) != FIELD_COUNT;
        reading->numbers += !read_integer(row->cells[i], &value);
    }
    return true;
}

static Reading best_reading(const Table *table, const char *line, const char *end)
{
    Reading best = {.line = line, .separator = ','};
    for (const char *separator = SEPARATORS; *separator; separator++) {
        Reading reading = {.line = line, .separator = *separator};
        sheet_scan(&table->sheet,
                   (Scan){line, end, *separator, true, table->cell_text, count_cells, &reading});
        if (reading.names + reading.numbers > best.names + best.numbers)
            best = reading;
    }
    return best;
}

/* The last character of a quoted cell, or `quote` itself if that opens none, as in a title. */
static const char *closing_quote(const char *quote)
{
    const char *at = strchr(quote + 1, '"');
    while (at && at[1] == '"')
        at = strchr(at + 2, '"');
    return at && (strchr(SEPARATORS, at[1]) || at[1] == '\r' || at[1] == '\n') ? at : quote;
}

/* A break inside quotes, as in a heading of two lines, ends nothing. */
static const char *line_end(const char *line)
{
    const char *at = line;
    for (; *at && *at != '\r' && *at != '\n'; at++)
        if (*at == '"' && (at == line || strchr(SEPARATORS, at[-1])))
            at = closing_quote(at);
    return at;
}

/* The header is the line with the most field names, and what is above it is a title. A line with
 * enough numbers for a buffer ends the hunt, so that no buffer is taken for a title. */
static bool find_header(const Table *table, Reading *header)
{
    const char *line = table->sheet.text + strspn(table->sheet.text, "\r\n"), *first = line;
    if (!*line)
        return sheet_report(&table->sheet, TN_ERROR, table->sheet.text,
                            "the file is empty; it needs the header id,lower,upper,size");
    for (int i = 0; *line && i < MAX_HEADER_LINE; i++) {
        const char *end = line_end(line);
        Reading reading = best_reading(table, line, end);
        if (reading.names < 2 && reading.numbers >= 3)
            return header->names > 0 ||
                   sheet_report(&table->sheet, TN_ERROR, line,
                                "there is no header above this row; it needs id,lower,upper,size");
        if (reading.names > header->names)
            *header = reading;
        line = end + strspn(end, "\r\n");
    }
    return header->names > 0 ||
           sheet_report(&table->sheet, TN_ERROR, first,
                        "there is no header; one of the first %d lines must name id, lower, upper "
                        "and size, with commas, semicolons or tabs between",
                        MAX_HEADER_LINE);
}

/* Finds columns for the fields that have none yet. */
static bool find_columns(Table *table, const Row *row, Field (*named)(const char *cell))
{
    bool is_new[FIELD_COUNT] = {0};
    for (size_t i = 0; i < row->count; i++) {
        Field field = named(row->cells[i]);
        if (field == FIELD_COUNT)
            continue;
        if (is_new[field])
            return sheet_report(&table->sheet, TN_ERROR, row->places[i],
                                "there are two '%s' columns", FIELD_NAMES[field]);
        is_new[field] = table->columns[field] == MAX_COLUMNS;
        if (is_new[field])
            table->columns[field] = i;
    }
    return true;
}

static bool take_header(Table *table, const Row *row)
{
    table->header = *row;
    for (Field field = ID; field < FIELD_COUNT; field++)
        table->columns[field] = MAX_COLUMNS;
    if (!find_columns(table, row, field_named))
        return false;
    table->is_inclusive = table->columns[UPPER] == MAX_COLUMNS;
    if (!find_columns(table, row, field_once_named))
        return false;
    for (Field field = ID; field < ALIGNMENT; field++)
        if (table->columns[field] == MAX_COLUMNS)
            return sheet_report(&table->sheet, TN_ERROR, row->places[0],
                                "the header has no '%s' column; it needs id, lower, upper and size",
                                FIELD_NAMES[field]);
    return true;
}

static const char *cell_of(const Table *table, const Row *row, Field field)
{
    return table->columns[field] < row->count ? row->cells[table->columns[field]] : "";
}

static const char *place_of(const Table *table, const Row *row, Field field)
{
    return row->places[table->columns[field] < row->count ? table->columns[field] : 0];
}

static bool read_field(const Table *table, const Row *row, Field field, int64_t least,
                       int64_t *value)
{
    const char *text = cell_of(table, row, field), *place = place_of(table, row, field);
    bool is_end = field == UPPER && table->is_inclusive;
    const char *name = is_end ? "end" : FIELD_NAMES[field];
    if (!*text)
        return field >= ALIGNMENT ||
               sheet_report(&table->sheet, TN_ERROR, place, "this row has no '%s'", name);
    const char *fault = read_integer(text, value);
    if (fault)
        return sheet_report(&table->sheet, TN_ERROR, place, "%s '%.40s' %s", name, text, fault);
    return *value >= least ||
           sheet_report(&table->sheet, TN_ERROR, place,
                        "%s is %" PRId64 ", but must be at least %s%" PRId64, name, *value,
                        field == UPPER && !is_end ? "lower, which is " : "", least);
}

static bool read_upper(const Table *table, const Row *row, tn_buffer *buffer)
{
    int64_t least = buffer->lower - (table->is_inclusive && buffer->lower > INT64_MIN);
    if (!read_field(table, row, UPPER, least, &buffer->upper))
        return false;
    return !__builtin_add_overflow(buffer->upper, (int64_t)table->is_inclusive, &buffer->upper) ||
           sheet_report(&table->sheet, TN_ERROR, place_of(table, row, UPPER),
                        "the moment after this end does not fit in 64 bits");
}

static bool read_offset(const Table *table, const Row *row, tn_buffer *buffer)
{
    if (!read_field(table, row, OFFSET, 0, &buffer->offset))
        return false;
    return buffer->offset % buffer->alignment == 0 ||
           sheet_report(&table->sheet, TN_ERROR, place_of(table, row, OFFSET),
                        "offset is %" PRId64 ", but must be a multiple of the alignment, %" PRId64,
                        buffer->offset, buffer->alignment);
}

static bool read_buffer(const Table *table, const Row *row, tn_buffer *buffer)
{
    *buffer = (tn_buffer){.alignment = 1};
    if (row->count > table->header.count)
        return sheet_report(&table->sheet, TN_ERROR, row->places[table->header.count],
                            "this row has %zu cells, but the header has %zu", row->count,
                            table->header.count);
    if (!*cell_of(table, row, ID))
        return sheet_report(&table->sheet, TN_ERROR, place_of(table, row, ID),
                            "this row has no 'id'");
    return read_field(table, row, LOWER, INT64_MIN, &buffer->lower) &&
           read_upper(table, row, buffer) && read_field(table, row, SIZE, 0, &buffer->size) &&
           read_field(table, row, ALIGNMENT, 1, &buffer->alignment) &&
           read_offset(table, row, buffer);
}

static bool check_limits(const Table *table, const Row *row, tn_buffer buffer)
{
    if (table->count == TN_PACK_MAX_BUFFERS)
        return sheet_report(&table->sheet, TN_ERROR, row->places[0],
                            "there are more than the limit of %d buffers", TN_PACK_MAX_BUFFERS);
    int64_t room = TN_PACK_MAX_BYTES - table->sizes - table->alignments;
    if (buffer.alignment > room || buffer.size > room - buffer.alignment)
        return sheet_report(&table->sheet, TN_ERROR, place_of(table, row, SIZE),
                            "the sizes and alignments add up to more than the limit of 2^62");
    room -= buffer.size + buffer.alignment;
    if (buffer.offset > room || table->highest_offset > room)
        return sheet_report(&table->sheet, TN_ERROR,
                            place_of(table, row, buffer.offset > room ? OFFSET : SIZE),
                            "the sizes, the alignments and the largest offset add up to more than "
                            "the limit of 2^62");
    return true;
}

static bool is_total(const Table *table, const char *id, tn_buffer buffer)
{
    return table->count > 1 && buffer.size == table->sizes &&
           (is_named(id, "total") || is_named(id, "totals") || is_named(id, "grand total") ||
            is_named(id, "sum"));
}

static bool has_constraints(const Table *table)
{
    return table->columns[GAPS] != MAX_COLUMNS || table->columns[OFFSET] != MAX_COLUMNS;
}

static bool make_room(Table *table)
{
    if (table->count < table->capacity)
        return true;
    table->capacity = 2 * table->capacity + 1;
    tn_buffer *buffers = realloc(table->buffers, table->capacity * sizeof *buffers);
    if (buffers)
        table->buffers = buffers;
    Record *records = realloc(table->records, table->capacity * sizeof *records);
    if (records)
        table->records = records;
    if (!has_constraints(table))
        return (buffers && records) || succeeded(TN_OUT_OF_MEMORY);
    tn_buffer_constraints *constraints =
        realloc(table->constraints, table->capacity * sizeof *constraints);
    if (constraints)
        table->constraints = constraints;
    return (buffers && records && constraints) || succeeded(TN_OUT_OF_MEMORY);
}

/* For the buffer that was added last. */
static bool take_constraints(Table *table, const Row *row)
{
    const tn_buffer *buffer = &table->buffers[table->count - 1];
    tn_buffer_constraints *constraints = &table->constraints[table->count - 1];
    *constraints = (tn_buffer_constraints){.is_fixed = *cell_of(table, row, OFFSET) != '\0'};
    if (buffer->offset > table->highest_offset)
        table->highest_offset = buffer->offset;
    GapCell cell = {&table->sheet, cell_of(table, row, GAPS), place_of(table, row, GAPS),
                    table->is_inclusive};
    if (!gaps_read(cell, buffer, constraints))
        return false;
    table->gaps += constraints->gap_count;
    return table->gaps <= TN_PACK_MAX_GAPS ||
           sheet_report(&table->sheet, TN_ERROR, cell.place,
                        "there are more than the limit of %d gaps", TN_PACK_MAX_GAPS);
}

static bool take_buffer(Table *table, const Row *row)
{
    tn_buffer buffer;
    if (!read_buffer(table, row, &buffer) || !check_limits(table, row, buffer) || !make_room(table))
        return false;
    if (is_total(table, cell_of(table, row, ID), buffer))
        return sheet_report(
            &table->sheet, TN_ERROR, place_of(table, row, ID),
            "this row adds up the others; remove it, or rename it if it is a buffer");
    table->sizes += buffer.size;
    table->alignments += buffer.alignment;
    if (buffer.lower == buffer.upper && !table->has_empty_lifetime) {
        table->has_empty_lifetime = true;
        sheet_report(&table->sheet, TN_WARNING, place_of(table, row, UPPER),
                     "this buffer is never alive, so it may overlap any other%s",
                     table->is_inclusive
                         ? ""
                         : "; if upper is the last time of use, add 1 to it in every row");
    }
    table->buffers[table->count] = buffer;
    table->records[table->count++] =
        (Record){cell_of(table, row, ID), row->places[0], row->cells[0], row->count};
    return !has_constraints(table) || take_constraints(table, row);
}

static bool take_row(void *user, const Row *row)
{
    Table *table = user;
    if (!(table->header.count ? take_buffer(table, row) : take_header(table, row)))
        return false;
    for (size_t i = 0; i < row->count; i++)
        table->is_other[i] |= *row->cells[i] != '\0';
    return true;
}

bool table_read(Table *table, const char *name, FILE *stream)
{
    *table = (Table){0};
    Sheet *sheet = &table->sheet;
    if (!sheet_read(sheet, name, stream))
        return false;
    if (!(table->cell_text = malloc(sheet->size + 1)))
        return succeeded(TN_OUT_OF_MEMORY);
    Reading header = {0};
    if (!find_header(table, &header) ||
        !sheet_scan(sheet, (Scan){header.line, sheet->text + sheet->size, header.separator, false,
                                  table->cell_text, take_row, table}))
        return false;
    for (Field field = ID; field < FIELD_COUNT; field++)
        if (table->columns[field] != MAX_COLUMNS && field != GAPS)
            table->is_other[table->columns[field]] = false;
    return true;
}

void table_free(Table *table)
{
    free(table->sheet.bytes);
    free(table->cell_text);
    free(table->buffers);
    for (size_t i = 0; table->constraints && i < table->count; i++)
        free((tn_gap *)table->constraints[i].gaps);
    free(table->constraints);
    free(table->records);
}

/* Gaps are written afresh, since they must count as `upper` does. The header has no constraints. */
static bool write_other_cells(const Table *table, const char *cells, size_t count,
                              const tn_buffer_constraints *constraints, FILE *output)
{
    bool ok = true;
    for (size_t i = 0; ok && i < table->header.count; i++) {
        if (table->is_other[i]) {
            fputc(',', output);
            if (constraints && i == table->columns[GAPS])
                gaps_write(constraints, output);
            else
                ok = i >= count || write_cell(output, cells);
        }
        if (i < count)
            cells += strlen(cells) + 1;
    }
    return ok;
}

bool table_write(const Table *table, FILE *output)
{
    bool has_alignment = table->columns[ALIGNMENT] != MAX_COLUMNS;
    fputs(has_alignment ? "id,lower,upper,size,alignment" : "id,lower,upper,size", output);
    bool ok = write_other_cells(table, table->header.cells[0], table->header.count, NULL, output);
    fputs(",offset\n", output);
    for (size_t i = 0; ok && i < table->count; i++) {
        const tn_buffer *buffer = &table->buffers[i];
        const Record *record = &table->records[i];
        ok = write_cell(output, record->id);
        fprintf(output, ",%" PRId64 ",%" PRId64 ",%" PRId64, buffer->lower, buffer->upper,
                buffer->size);
        if (has_alignment)
            fprintf(output, ",%" PRId64, buffer->alignment);
        ok = ok && write_other_cells(table, record->cells, record->cell_count,
                                     table->constraints ? &table->constraints[i] : NULL, output);
        fprintf(output, ",%" PRId64 "\n", buffer->offset);
    }
    return ok;
}
