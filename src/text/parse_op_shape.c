/* parse_op_shape.c: recognises an op of the same shape as an earlier one, without parsing it.
 *
 * Compilers write the same op again and again, with only the names of its values changed. The
 * *outline* of a line is its text with a hole in place of each such name:
 *
 *     memref.load %a[%i] : memref<4xf32>      ->      memref.load %[%] : memref<4xf32>
 *
 * The second time that an outline is seen, the op is read in full and kept as a Pattern: its
 * definition, attributes and types, and which hole gives each operand. From then on, a line with
 * that outline costs one comparison and a look-up for each operand.
 *
 * The invariant is that such a line gives the very op that a full parse would. So an outline ends
 * with the start of the next token, at which the syntax may have looked. Runs of ops repeat too, so
 * the shape that last followed the same few is tried first. */
#include "ir/shape.h"
#include "text/parse_internal.h"

enum { LONGEST_OUTLINE = 1024, LONGEST_NEXT_WORD = 64, MOST_HOLES = 16, SIGHTINGS = 4096 };
enum { HISTORIES = 1024, BITS_FOR_EACH_SHAPE = 3 };

/* Everything about an op but which values it has. */
typedef struct {
    const OpShape *shape;
    const Type **results;
    uint32_t number, operand_count;
    const char *dialect; /* the default dialect where it was read */
    Text outline;
    uint16_t
        cuts[MOST_HOLES + 1];  /* in the outline: after each hole's sigil, and at the op's end */
    uint8_t holes[MOST_HOLES]; /* says which hole gives each operand */
    const Type *types[];       /* has the type of each operand */
} Pattern;

struct OpShapes {
    TextMap known;
    uint32_t history; /* some bits from each of the last shapes */
    Pattern *followers[HISTORIES];
    uint16_t sightings[SIGHTINGS]; /* parts of the hashes of recent outlines */

    /* The line at hand. */
    const char *start, *end, *next;
    Text outline;
    ValueRef holes[MOST_HOLES];
    uint16_t cuts[MOST_HOLES + 1];
    ValueId operands[MOST_HOLES];
    uint32_t hole_count;
    char room[LONGEST_OUTLINE + LONGEST_NEXT_WORD + 1];

    /* While an op is read in full: the hole of each operand, as it is looked up. */
    uint8_t order[MOST_HOLES];
    const Type *given[MOST_HOLES];
    uint32_t order_count;
};

OpShapes *tn_op_shapes_new(Arena *arena)
{
    return ARENA_NEW(arena, OpShapes);
}

/* A location differs from line to line, and is read on its own. */
static const char *before_location(const char *start, const char *end)
{
    for (const char *at = start; (at = memchr(at, '(', (size_t)(end - at))); at++)
        if (at - start > 4 && memcmp(at - 4, " loc", 4) == 0)
            return at - 4;
    return end;
}

/* Where the op would end if it took just this line, or NULL if it cannot. */
static const char *line_end(const Parser *p)
{
    size_t left = (size_t)(p->end - p->at);
    const char *end = memchr(p->at, '\n', left < LONGEST_OUTLINE ? left : LONGEST_OUTLINE);
    if (!end || end == p->at)
        return NULL;
    end -= end[-1] == '\r';
    return end[-1] == '{' ? NULL : end[-1] == ')' ? before_location(p->at, end) : end;
}

/* Just past the value at `sigil`, or NULL if it is not written in the usual way. */
static ALWAYS_INLINE const char *take_hole(OpShapes *t, const char *sigil)
{
    ValueRef ref = {name_at(sigil + 1), 0};
    const char *at = ref.name.at + ref.name.size;
    if (!ref.name.size || t->hole_count == MOST_HOLES)
        return NULL;
    if (*at == '#') {
        if (!is_digit(at[1]) || is_word_char(at[2]))
            return NULL;
        ref.number = (uint32_t)(at[1] - '0');
        at += 2;
    }
    t->holes[t->hole_count++] = ref;
    return at;
}

static bool draw_outline(const Parser *p, OpShapes *t)
{
    const char *at = p->at, *end = t->end = line_end(p);
    char *out = t->room;
    if (!end)
        return false;
    t->hole_count = 0;
    for (const char *sigil = NULL; (sigil = memchr(at, '%', (size_t)(end - at)));) {
        memcpy(out, at, (size_t)(sigil + 1 - at));
        out += sigil + 1 - at;
        t->cuts[t->hole_count] = (uint16_t)(out - t->room);
        if (!(at = take_hole(t, sigil)))
            return false;
    }
    memcpy(out, at, (size_t)(end - at));
    out += end - at;
    t->cuts[t->hole_count] = (uint16_t)(out - t->room);
    *out++ = '\n';
    at = t->next = tn_skip_blanks(end, p->end);
    if (*at == '%' || *at == '}' || *at == '^' || *at == '"')
        *out++ = *at;
    else if (!is_letter(*at))
        return false;
    for (; is_word_char(*at) && at - t->next < LONGEST_NEXT_WORD - 1; at++)
        *out++ = *at;
    t->outline = text_between(t->room, out);
    return !is_word_char(*at);
}

/* Fills in the line at hand as draw_outline would, if it has this shape's outline. */
static bool fits(const Parser *p, OpShapes *t, const Pattern *pattern)
{
    const char *at = p->at, *outline = pattern->outline.at;
    t->hole_count = 0;
    for (size_t done = 0;; at = take_hole(t, at - 1)) {
        size_t size = pattern->cuts[t->hole_count] - done;
        if (!at || size > (size_t)(p->end - at) || memcmp(at, outline + done, size) != 0)
            return false;
        at += size;
        done += size;
        if (t->hole_count == pattern->operand_count)
            break;
    }
    const char *wanted = outline + pattern->cuts[t->hole_count] + 1;
    const char *next = t->next = tn_skip_blanks(t->end = at, p->end);
    for (; *wanted && *wanted == *next; wanted++)
        next++;
    return t->next != t->end && !*wanted && !(is_word_char(next[-1]) && is_word_char(*next));
}

/* An affine map's syntax makes one operand of a value that is named twice. */
static bool names_repeat(const OpShapes *t)
{
    for (uint32_t i = 1; i < t->hole_count; i++)
        for (uint32_t k = 0; k < i; k++)
            if (t->holes[i].number == t->holes[k].number &&
                text_equal(t->holes[i].name, t->holes[k].name))
                return true;
    return false;
}

/* Most lines that come only once are then never copied. */
static bool was_sighted(OpShapes *t)
{
    uint64_t hash = tn_text_hash(t->outline);
    uint16_t *sighting = &t->sightings[hash % SIGHTINGS], tag = (uint16_t)(hash >> 48);
    bool was = *sighting == tag;
    *sighting = tag;
    return was;
}

static Pattern *look_up_outline(const Parser *p, OpShapes *t)
{
    if (!draw_outline(p, t))
        return NULL;
    Pattern *pattern = (Pattern *)tn_text_map_get(&t->known, t->outline);
    if (!pattern && was_sighted(t))
        t->start = p->at;
    t->order_count = 0;
    return pattern;
}

static Pattern *find_shape(const Parser *p, OpShapes *t)
{
    Pattern **follower = &t->followers[t->history % HISTORIES], *pattern = *follower;
    t->start = NULL;
    if (!(pattern && fits(p, t, pattern)) && !(pattern = look_up_outline(p, t)))
        return NULL;
    t->history = t->history << BITS_FOR_EACH_SHAPE ^ pattern->number;
    return *follower = pattern;
}

/* The same shape with another location, which may be NULL, and another number. */
static const OpShape *shape_at(Unit *u, const OpShape *like, const Attr *location, uint32_t number)
{
    OpShape shape = *like;
    OpExtra extra = shape.extra ? *shape.extra : (OpExtra){0};
    extra.location = location;
    shape.extra = tn_keep_extra(u, extra);
    shape.number = number;
    return tn_shape(u, &shape);
}

bool tn_accept_by_shape(Parser *p, OpId *op)
{
    OpShapes *t = p->shapes;
    Pattern *pattern = find_shape(p, t);
    if (!pattern || pattern->dialect != p->default_dialect.at ||
        (pattern->shape->def->format_calls.count && names_repeat(t)))
        return false;
    ValueId *operands = t->operands;
    bool is_exact = true;
    for (uint32_t i = 0; i < pattern->operand_count; i++) {
        operands[i] = tn_look_up_value(p, t->holes[pattern->holes[i]], pattern->types[i]);
        is_exact &= !p->failed && value_type(p->unit, operands[i]) == pattern->types[i];
    }
    if (p->failed)
        return true;
    uint32_t offset = parse_offset(p, p->at);
    p->token_end = t->end;
    p->at = t->next;
    const Attr *location = peek_char(p, 'l') ? tn_parse_optional_location(p) : NULL;
    if (p->failed)
        return true;
    const OpShape *shape = pattern->shape;
    if (location || !is_exact)
        shape = shape_at(p->unit, shape, location, is_exact ? shape->number : 0);
    *op = tn_op_new_of_shape(p->unit, shape, operands, pattern->results, offset);
    return true;
}

static void note_operand(Parser *p, ValueRef ref, const Type *type)
{
    OpShapes *t = p->shapes;
    uint32_t hole = 0;
    if (!t->start)
        return;
    while (hole < t->hole_count && t->holes[hole].name.at != ref.name.at)
        hole++;
    if (hole == t->hole_count || t->order_count == t->hole_count ||
        t->holes[hole].number != ref.number) {
        t->start = NULL;
        return;
    }
    t->given[t->order_count] = type;
    t->order[t->order_count++] = (uint8_t)hole;
}

ValueId tn_resolve_value(Parser *p, ValueRef ref, const Type *type)
{
    note_operand(p, ref, type);
    return tn_look_up_value(p, ref, type);
}

/* Whether the op is all of the line, and each hole is one of its operands. */
static bool fills_outline(const Parser *p, const OpSpec *spec, const char *start, const char *end)
{
    const OpShapes *t = p->shapes;
    uint32_t filled = 0;
    for (uint32_t i = 0; i < t->order_count; i++)
        filled |= 1U << t->order[i];
    return t->start == start && t->end == end && !spec->regions.count && !spec->successors.count &&
           !spec->extra.body && spec->operands.count == t->hole_count &&
           t->order_count == t->hole_count && filled + 1 == 1U << t->hole_count &&
           !(spec->def->format_calls.count && names_repeat(t));
}

void tn_remember_shape(Parser *p, OpId op, const OpSpec *spec, const char *start, const char *end)
{
    OpShapes *t = p->shapes;
    if (!t->start || *p->shape_count >= MOST_OP_SHAPES || !fills_outline(p, spec, start, end))
        return;
    Pattern *pattern =
        arena_alloc(p->tables, sizeof(Pattern) + t->order_count * sizeof(const Type *));
    uint32_t number = ++*p->shape_count;
    *pattern = (Pattern){
        shape_at(p->unit, op_shape(p->unit, op), NULL, number),
        arena_copy(p->tables, spec->results.at, spec->results.count * sizeof(const Type *)),
        number,
        t->order_count,
        p->default_dialect.at,
        .outline = tn_text_copy(p->tables, t->outline)};
    memcpy(pattern->cuts, t->cuts, sizeof t->cuts);
    for (uint32_t i = 0; i < t->order_count; i++) {
        pattern->holes[i] = t->order[i];
        pattern->types[i] = t->given[i];
    }
    *tn_text_map_slot(p->tables, &t->known, pattern->outline) = pattern;
}
