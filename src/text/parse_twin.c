/* parse_twin.c: compilers write the same op again and again, with only the names of its values
 * changed. Such a line is read in full twice, and from then on is recognised by its outline:
 *
 *     memref.load %a[%i] : memref<4xf32>      ->      memref.load %[%] : memref<4xf32>
 *
 * The outline ends with the start of the next token, since the syntax may have looked at that.
 * Runs of ops repeat too, so the twin that last followed the same few is tried first. */
#include "text/parse_internal.h"

enum { LONGEST_OUTLINE = 1024, LONGEST_NEXT_WORD = 64, MOST_HOLES = 16, SIGHTINGS = 4096 };
enum { HISTORIES = 1024, BITS_FOR_EACH_TWIN = 3 };

/* Everything about an op but which values it has. */
typedef struct {
    OpSpec spec;
    uint32_t number, operand_count;
    const char *dialect; /* that was the default */
    Text outline;
    uint16_t
        cuts[MOST_HOLES + 1];  /* in the outline: after each hole's sigil, and at the op's end */
    uint8_t holes[MOST_HOLES]; /* by operand */
    const Type *types[];       /* the same */
} Twin;

struct Twins {
    TextMap known;
    uint32_t history; /* some bits from each of the last twins */
    Twin *followers[HISTORIES];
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

Twins *tn_twins_new(Arena *arena)
{
    return ARENA_NEW(arena, Twins);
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
static ALWAYS_INLINE const char *take_hole(Twins *t, const char *sigil)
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

static bool draw_outline(const Parser *p, Twins *t)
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

/* Fills in the line at hand as draw_outline would, if it has this twin's outline. */
static bool fits(const Parser *p, Twins *t, const Twin *twin)
{
    const char *at = p->at, *outline = twin->outline.at;
    t->hole_count = 0;
    for (size_t done = 0;; at = take_hole(t, at - 1)) {
        size_t size = twin->cuts[t->hole_count] - done;
        if (!at || size > (size_t)(p->end - at) || memcmp(at, outline + done, size) != 0)
            return false;
        at += size;
        done += size;
        if (t->hole_count == twin->operand_count)
            break;
    }
    const char *wanted = outline + twin->cuts[t->hole_count] + 1;
    const char *next = t->next = tn_skip_blanks(t->end = at, p->end);
    for (; *wanted && *wanted == *next; wanted++)
        next++;
    return t->next != t->end && !*wanted && !(is_word_char(next[-1]) && is_word_char(*next));
}

/* An affine map's syntax makes one operand of a value that is named twice. */
static bool names_repeat(const Twins *t)
{
    for (uint32_t i = 1; i < t->hole_count; i++)
        for (uint32_t k = 0; k < i; k++)
            if (t->holes[i].number == t->holes[k].number &&
                text_equal(t->holes[i].name, t->holes[k].name))
                return true;
    return false;
}

/* Most lines that come only once are then never copied. */
static bool was_sighted(Twins *t)
{
    uint64_t hash = tn_text_hash(t->outline);
    uint16_t *sighting = &t->sightings[hash % SIGHTINGS], tag = (uint16_t)(hash >> 48);
    bool was = *sighting == tag;
    *sighting = tag;
    return was;
}

static Twin *look_up_outline(const Parser *p, Twins *t)
{
    if (!draw_outline(p, t))
        return NULL;
    Twin *twin = (Twin *)tn_text_map_get(&t->known, t->outline);
    if (!twin && was_sighted(t))
        t->start = p->at;
    t->order_count = 0;
    return twin;
}

static Twin *find_twin(const Parser *p, Twins *t)
{
    Twin **follower = &t->followers[t->history % HISTORIES], *twin = *follower;
    t->start = NULL;
    if (!(twin && fits(p, t, twin)) && !(twin = look_up_outline(p, t)))
        return NULL;
    t->history = t->history << BITS_FOR_EACH_TWIN ^ twin->number;
    return *follower = twin;
}

bool tn_accept_twin(Parser *p, OpId *op)
{
    Twins *t = p->twins;
    Twin *twin = find_twin(p, t);
    if (!twin || twin->dialect != p->default_dialect.at ||
        (twin->spec.def->format_calls.count && names_repeat(t)))
        return false;
    ValueId *operands = t->operands;
    bool is_exact = true;
    for (uint32_t i = 0; i < twin->operand_count; i++) {
        operands[i] = tn_look_up_value(p, t->holes[twin->holes[i]], twin->types[i]);
        is_exact &= !p->failed && value_type(p->unit, operands[i]) == twin->types[i];
    }
    if (p->failed)
        return true;
    OpSpec *spec = &twin->spec;
    spec->offset = parse_offset(p, p->at);
    spec->operands = (ValueIds){operands, twin->operand_count, MOST_HOLES};
    p->token_end = t->end;
    p->at = t->next;
    spec->extra.location = peek_char(p, 'l') ? tn_parse_optional_location(p) : NULL;
    *op = p->failed ? (OpId){0} : tn_op_new(p->unit, spec);
    if (EXISTS(*op) && is_exact)
        op_at(p->unit, *op)->twin = twin->number;
    return true;
}

void tn_twin_note_operand(Parser *p, ValueRef ref, const Type *type)
{
    Twins *t = p->twins;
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

/* Whether the op is all of the line, and each hole is one of its operands. */
static bool fills_outline(const Parser *p, const OpSpec *spec, const char *start, const char *end)
{
    const Twins *t = p->twins;
    uint32_t filled = 0;
    for (uint32_t i = 0; i < t->order_count; i++)
        filled |= 1U << t->order[i];
    return t->start == start && t->end == end && !spec->extra.region_count &&
           !spec->extra.successor_count && !spec->extra.body &&
           spec->operands.count == t->hole_count && t->order_count == t->hole_count &&
           filled + 1 == 1U << t->hole_count && !(spec->def->format_calls.count && names_repeat(t));
}

void tn_remember_twin(Parser *p, const OpSpec *spec, const char *start, const char *end)
{
    Twins *t = p->twins;
    if (!t->start || p->module->twin_count == MOST_TWINS || !fills_outline(p, spec, start, end))
        return;
    Twin *twin = arena_alloc(p->tables, sizeof(Twin) + t->order_count * sizeof(const Type *));
    *twin = (Twin){*spec, ++p->module->twin_count, t->order_count, p->default_dialect.at,
                   .outline = tn_text_copy(p->tables, t->outline)};
    memcpy(twin->cuts, t->cuts, sizeof t->cuts);
    twin->spec.attrs = NULL;
    for (uint32_t i = 0; i < spec->def->attrs.count && !twin->spec.attrs; i++)
        if (spec->attrs[i])
            twin->spec.attrs =
                arena_copy(p->tables, spec->attrs, spec->def->attrs.count * sizeof(Attr *));
    twin->spec.results.at =
        arena_copy(p->tables, spec->results.at, spec->results.count * sizeof(const Type *));
    for (uint32_t i = 0; i < t->order_count; i++) {
        twin->holes[i] = t->order[i];
        twin->types[i] = t->given[i];
    }
    *tn_text_map_slot(p->tables, &t->known, twin->outline) = twin;
}
