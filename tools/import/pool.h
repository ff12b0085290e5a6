/* pool.h: memory that lasts for one import. If it runs out, the program says so and exits; no
 * output has been written by then. */
#ifndef TENURE_TOOLS_IMPORT_POOL_H
#define TENURE_TOOLS_IMPORT_POOL_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Zeroed, each of these is empty. */
typedef struct {
    struct Piece *last;
} Pool;

typedef struct {
    void **at;
    size_t count, room;
} List;

/* `item` is a pointer to `Type`. Items are never NULL. */
#define LIST_EACH(Type, item, list)                                                            \
    for (Type *item = NULL, **item##_at = (Type **)(list).at;                                  \
         (list).count && item##_at < (Type **)(list).at + (list).count && (item = *item##_at); \
         item##_at++)

/* As malloc, but never NULL. */
void *must_allocate(size_t size);

/* Zeroed. */
void *pool_take(Pool *pool, size_t size);
void pool_release(Pool *pool);

char *pool_format(Pool *pool, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *pool_copy(Pool *pool, const char *start, size_t size);

void list_add(Pool *pool, List *list, const void *item);

/* Of a list of strings. */
char *list_join(Pool *pool, List list, const char *separator);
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
