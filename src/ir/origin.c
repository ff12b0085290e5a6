/* origin.c: flattens a location into frames, innermost first.
 *
 *     loc("relu"(callsite(fused[unknown, "nn.py":7:3] at "model.py":12:8)))
 *
 * gives nn.py:7:3 and then model.py:12:8. Aliases let a short file spell a tree of exponential
 * size, but its nodes are interned. So each is read once, and keeps at most TN_MAX_FRAMES. */
#include "ir/origin.h"

#include "base/order.h"

/* No system opens a longer path, and each message would repeat it. */
enum { LONGEST_PATH = 4096 };

static const char *without_dots(const char *path)
{
    while (strncmp(path, "./", 2) == 0)
        path += 2;
    return path;
}

/* A number that is absent or out of range is 0, as MLIR writes one that it does not know. */
static uint32_t position_at(const Attr *location, uint32_t place)
{
    int64_t number = place < location->int_count ? location->ints[place] : 0;
    return number > 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

static tn_origin origin_of_file(Arena *arena, const Source *source, const Attr *location)
{
    tn_frame frame = {location->text.at, position_at(location, 0), position_at(location, 1),
                      position_at(location, 2), position_at(location, 3)};
    if (!frame.line || !location->text.size || location->text.size > LONGEST_PATH || !*frame.file ||
        strcmp(without_dots(frame.file), without_dots(source->name)) == 0)
        return (tn_origin){0};
    if (pair_key(frame.end_line, frame.end_column) <= pair_key(frame.line, frame.column))
        frame.end_line = frame.end_column = 0;
    return (tn_origin){arena_copy(arena, &frame, sizeof frame), 1};
}

static tn_origin join(Arena *arena, tn_origin callee, tn_origin caller)
{
    if (!callee.frame_count || !caller.frame_count)
        return callee.frame_count ? callee : caller;
    size_t count =
        (size_t)min_i64((int64_t)(callee.frame_count + caller.frame_count), TN_MAX_FRAMES);
    tn_frame *frames = ARENA_ARRAY(arena, tn_frame, count);
    for (size_t i = 0; i < count; i++)
        frames[i] =
            i < callee.frame_count ? callee.frames[i] : caller.frames[i - callee.frame_count];
    return (tn_origin){frames, count};
}

/* It recurses as deep as the location nests. */
tn_origin tn_find_origin(Arena *arena, OriginIndex *index, const Source *source,
                         const Attr *location)
{
    if (!attr_is_location(location))
        return (tn_origin){0};
    if (index->source != source)
        *index = (OriginIndex){.source = source};
    uint32_t place = tn_index_map_get(&index->places, pointer_key(location));
    if (place)
        return index->found.at[place - 1];
    tn_origin origin =
        location->kind == LOC_FILE ? origin_of_file(arena, source, location) : (tn_origin){0};
    /* A fused location starts with its metadata, and stands for the first part that has a frame. */
    for (uint32_t i = location->kind == LOC_FUSED;
         i < location->item_count && (location->kind == LOC_CALLSITE || !origin.frame_count); i++)
        origin = join(arena, origin, tn_find_origin(arena, index, source, location->items[i]));
    VEC_PUSH(arena, index->found, origin);
    *tn_index_map_slot(arena, &index->places, pointer_key(location)) = index->found.count;
    return origin;
}
