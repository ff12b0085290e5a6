/* diagnostic.c: collects messages, and turns offsets into lines and columns. */
#include "base/diagnostic.h"

#include <stdlib.h>

static void index_lines(Arena *arena, LineIndex *index, const Source *source)
{
    *index = (LineIndex){.source = source};
    const char *start = source->text.at, *end = start + source->text.size;
    VEC_PUSH(arena, index->starts, 0);
    for (const char *at = start; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        VEC_PUSH(arena, index->starts, (uint32_t)(at + 1 - start));
}

Place tn_source_place(Arena *arena, LineIndex *index, const Source *source, uint32_t offset)
{
    if (index->source != source)
        index_lines(arena, index, source);
    uint32_t low = 0, high = index->starts.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(index->starts.at[middle] <= offset ? &low : &high) = middle;
    }
    size_t start = index->starts.at[low];
    /* A byte order mark takes no column. */
    if (!start && offset >= 3 && text_starts_with(source->text, text_of("\xEF\xBB\xBF")))
        start = 3;
    size_t end = high < index->starts.count ? index->starts.at[high] - 1 : source->text.size;
    if (end > start && source->text.at[end - 1] == '\r')
        end--;
    return (Place){source->lines_before + low + 1,
                   (uint32_t)(offset - start) + 1,
                   {source->text.at + start, end - start}};
}

void tn_vreport(Diagnostics *diagnostics, Severity severity, const Source *source, uint32_t offset,
                const char *format, va_list arguments)
{
    const char *text = tn_text_vformat(&diagnostics->arena, format, arguments).at;
    uint64_t order = (uint64_t)diagnostics->rank << 32 | diagnostics->messages.count;
    VEC_PUSH(&diagnostics->arena, diagnostics->messages,
             (Message){severity, source, offset, text, order, NULL});
}

void tn_report(Diagnostics *diagnostics, Severity severity, const Source *source, uint32_t offset,
               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tn_vreport(diagnostics, severity, source, offset, format, arguments);
    va_end(arguments);
}

void tn_copy_messages(Diagnostics *to, const Diagnostics *from)
{
    VEC_EACH(const Message, message, from->messages) {
        Message copy = *message;
        copy.text = tn_text_copy(&to->arena, text_of(message->text)).at;
        VEC_PUSH(&to->arena, to->messages, copy);
    }
}

static int compare_messages(const void *a, const void *b)
{
    uint64_t left = ((const Message *)a)->order, right = ((const Message *)b)->order;
    return (left > right) - (left < right);
}

void tn_sort_messages(Diagnostics *diagnostics, uint32_t first)
{
    uint32_t count = diagnostics->messages.count - first;
    if (count)
        qsort(diagnostics->messages.at + first, count, sizeof(Message), compare_messages);
}

void tn_clear_messages(Diagnostics *diagnostics)
{
    arena_reset(&diagnostics->arena);
    *diagnostics = (Diagnostics){.arena = diagnostics->arena};
}
