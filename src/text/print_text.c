/* print_text.c: the output buffer, and numbers, strings and lines. */
#include "text/print_internal.h"

void tn_print_start(Printer *p, size_t buffer_size)
{
    p->start = p->at = arena_alloc_raw(p->tables, buffer_size);
    p->end = p->start + buffer_size;
    p->stencils = ARENA_ARRAY(p->tables, const Stencil *, p->module->op_shape_count + 1);
}

void tn_print_send(Printer *p, Text text)
{
    p->stopped = p->stopped || (text.size && !p->sink.write(p->sink.user, text.at, text.size));
    p->flushed += text.size;
}

void tn_print_flush(Printer *p)
{
    tn_print_send(p, text_between(p->start, p->at));
    p->at = p->start;
}

/* Only whole buffers are sent, since a file system takes aligned writes a third faster. */
void tn_print_overflow(Printer *p, Text text)
{
    size_t room = (size_t)(p->end - p->at), size = (size_t)(p->end - p->start);
    memcpy(p->at, text.at, room);
    p->at = p->end;
    if (!p->sink.write) {
        p->stopped = true;
        return;
    }
    tn_print_flush(p);
    size_t whole = (text.size - room) / size * size;
    tn_print_send(p, (Text){text.at + room, whole});
    print_text(p, text_between(text.at + room + whole, text.at + text.size));
}

void tn_print_integer(Printer *p, int64_t value)
{
    char digits[24], *end = digits + sizeof digits, *at = end;
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do
        *--at = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (value < 0)
        *--at = '-';
    print_text(p, text_between(at, end));
}

void tn_print_string(Printer *p, Text text)
{
    static const char HEX[] = "0123456789ABCDEF";
    print_char(p, '"');
    size_t plain = 0;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t c = (uint8_t)text.at[i];
        if (c >= ' ' && c <= '~' && c != '"' && c != '\\')
            continue;
        print_text(p, (Text){text.at + plain, i - plain});
        plain = i + 1;
        if (c == '\\')
            print(p, "\\\\");
        else
            print_text(p, (Text){(char[]){'\\', HEX[c / 16], HEX[c % 16]}, 3});
    }
    if (plain < text.size)
        print_text(p, (Text){text.at + plain, text.size - plain});
    print_char(p, '"');
}

void tn_print_word_or_string(Printer *p, Text text)
{
    bool is_word = text.size && is_letter(*text.at);
    for (size_t i = 1; is_word && i < text.size; i++)
        is_word = is_word_char(text.at[i]);
    if (is_word)
        print_text(p, text);
    else
        tn_print_string(p, text);
}

/* Nobody reads a deeper indent, which would make the text quadratic in the depth of its regions. */
void tn_print_newline(Printer *p)
{
    enum { USUAL = 32, DEEPEST = 128 };
    size_t indent = p->indent < DEEPEST ? p->indent : DEEPEST;
    print_char(p, '\n');
    if (indent <= USUAL && p->end - p->at >= USUAL) {
        memset(p->at, ' ', USUAL); /* A fixed size takes no call. */
        p->at += indent;
        return;
    }
    while (indent--)
        print_char(p, ' ');
}
