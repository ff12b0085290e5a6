/* allocators.c: a module has few allocators, so the table is searched in order. */
#include "memory/allocators.h"

#include "ir/team.h"

static Allocators known_allocator(const AllocatorTable *table, Allocator wanted)
{
    for (uint32_t i = 0; i < table->count; i++)
        if (allocator_equal(table->at[i], wanted))
            return allocator_bit(i);
    return 0;
}

Allocators tn_allocator_set(Context *ctx, AllocatorTable *table, Allocator wanted)
{
    Allocators known = known_allocator(table, wanted);
    if (known || !wanted.resource->free.size)
        return known;
    tn_enter_serial_section(ctx);
    known = known_allocator(table, wanted);
    uint32_t place = table->count;
    if (known || place == MAX_ALLOCATORS)
        return known;
    table->at[place] = wanted;
    table->count = place + 1;
    return allocator_bit(place);
}
