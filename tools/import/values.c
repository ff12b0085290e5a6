/* values.c: the importer's strings and lists. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): asks for vasprintf */
#include "import/values.h"

#include <stdlib.h>

#include "common/messages.h"

static void *checked(void *memory)
{
    if (!memory) {
        succeeded(TN_OUT_OF_MEMORY);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *allocate(size_t size)
{
    return checked(calloc(1, size ? size : 1));
}

void *copy_of(const void *start, size_t size)
{
    return memcpy(allocate(size + 1), start, size);
}

char *vformatted(const char *format, va_list arguments)
{
    char *string = NULL;
    return checked(vasprintf(&string, format, arguments) < 0 ? NULL : string);
}

char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = vformatted(format, arguments);
    va_end(arguments);
    return string;
}

/* The old items stay where they were, since a copy of the list may still be in use. */
void list_add(List *list, const void *item)
{
    if (list->count == list->room) {
        list->room = 2 * list->room + 4;
        void **larger = allocate(list->room * sizeof *larger);
        list->at = list->count ? memcpy(larger, list->at, list->count * sizeof *larger) : larger;
    }
    list->at[list->count++] = (void *)item;
}

char *list_join(List list, const char *separator)
{
    size_t size = 1;
    LIST_EACH(char, string, list)
        size += strlen(string) + strlen(separator);
    char *joined = allocate(size), *end = joined;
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
