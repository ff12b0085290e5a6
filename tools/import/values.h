/* values.h: the importer's strings and lists. A process runs one import and exits, so they come
 * from malloc and are never freed. If memory runs out, the program says so and exits; no output has
 * been written by then. */
#ifndef TENURE_TOOLS_IMPORT_VALUES_H
#define TENURE_TOOLS_IMPORT_VALUES_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* A zeroed list is empty. */
typedef struct {
    void **at;
    size_t count, room;
} List;

/* `item` is a pointer to `Type`. Items are never NULL. */
#define LIST_EACH(Type, item, list)                                                            \
    for (Type *item = NULL, **item##_at = (Type **)(list).at;                                  \
         (list).count && item##_at < (Type **)(list).at + (list).count && (item = *item##_at); \
         item##_at++)

/* The memory is zeroed. */
void *allocate(size_t size);

/* The copy is followed by a NUL, so a part of a string becomes a string. */
void *copy_of(const void *start, size_t size);

char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *vformatted(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

void list_add(List *list, const void *item);

/* These two are for lists of strings. */
char *list_join(List list, const char *separator);
bool list_has(List list, const char *string);

static inline bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

#endif
