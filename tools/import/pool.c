/* pool.c: pieces of memory in a chain, and the strings and lists that are made of them. */
#include "import/pool.h"

#include <stdarg.h>
#include <stdlib.h>

#include "common/messages.h"

typedef struct Piece {
    struct Piece *previous;
    max_align_t bytes[];
} Piece;

void *must_allocate(size_t size)
{
    void *memory = malloc(size ? size : 1);
    if (!memory) {
        show_error("tenure", "out of memory");
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *pool_take(Pool *pool, size_t size)
{
    Piece *piece = must_allocate(sizeof *piece + size);
    piece->previous = pool->last;
    pool->last = piece;
    return memset(piece->bytes, 0, size);
}

void pool_release(Pool *pool)
{
    while (pool->last) {
        Piece *piece = pool->last;
        pool->last = piece->previous;
        free(piece);
    }
}

char *pool_format(Pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = pool_take(pool, size);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

char *pool_copy(Pool *pool, const char *start, size_t size)
{
    return memcpy(pool_take(pool, size + 1), start, size);
}

void list_add(Pool *pool, List *list, const void *item)
{
    if (list->count == list->room) {
        list->room = 2 * list->room + 4;
        void **larger = pool_take(pool, list->room * sizeof *larger);
        list->at = list->count ? memcpy(larger, list->at, list->count * sizeof *larger) : larger;
    }
    list->at[list->count++] = (void *)item;
}

char *list_join(Pool *pool, List list, const char *separator)
{
    size_t size = 1;
    LIST_EACH(char, string, list)
        size += strlen(string) + strlen(separator);
    char *joined = pool_take(pool, size), *end = joined;
    for (size_t i = 0; i < list.count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), list.at[i]);
    return joined;
}

bool list_has(List list, const char *string)
{
    LIST_EACH(char, item, list)
        if (same(item, string))
            return true;
    return false;
}
