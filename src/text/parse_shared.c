/* parse_shared.c: lets threads read a module's functions.
 *
 * The rest of the text is cut into pieces, at lines that are indented like the op at hand and so
 * are likely to start its siblings. Each thread reads its pieces into an *annex*, which is a module
 * of its own. The parser then takes over their ops, for as long as each piece has ended just where
 * the next one began:
 *
 *     func.func @a { ... }      piece 0 is taken
 *     func.func @b { ... }      piece 1 is taken, up to the alias
 *     #map = ...
 *     func.func @c { ... }      piece 2 is dropped
 *
 * The invariant is that the cuts are only guesses. The parser goes on alone from where the last
 * good piece ended, so it meets every error, alias and new op name as it would without threads. */
#include "ir/team.h"
#include "text/parse_internal.h"

/* A piece fills one batch, and its start is sought for only so far. */
enum { PIECE_SIZE = 256 << 10, LONGEST_SEARCH = 32 << 10, BYTES_PER_OP = 48 };

typedef struct {
    const char *start, *end;
    const char *reached; /* NULL unless it has been read with no error */
    const char *token_end;
    const Parser *reader;
    Span units, later_aliases; /* in the annex and in the reader; the first unit has its ops */

    /* What the reader's text so far says of the whole module. */
    Versions versions;
    uint8_t earlier_version;
    bool uses_location_aliases;
} Piece;

typedef struct {
    const Parser *main;
    VEC(Piece) pieces;
    Module *annexes; /* by seat, from 1 */
    Parser *readers[MAX_SEATS];
} Reading;

/* Ops that give values, and so start with a name, cannot be read apart from their siblings. */
static bool may_start_op(const char *at)
{
    return is_letter(*at) || *at == '"';
}

static Text indent_before(const Parser *p)
{
    const char *start = p->at;
    while (start > p->module->source->text.at && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    return text_between(start, p->at);
}

/* The first likely sibling on a line that starts between two places, or NULL. */
static const char *find_sibling(const char *at, const char *limit, Text indent)
{
    for (; (at = memchr(at, '\n', (size_t)(limit - at))); at++)
        if (strncmp(at + 1, indent.at, indent.size) == 0 && may_start_op(at + 1 + indent.size))
            return at + 1 + indent.size;
    return NULL;
}

static size_t piece_size(const Parser *p)
{
    return p->ctx->shares_small_work ? 1 : PIECE_SIZE;
}

static void cut_pieces(Reading *reading, Arena *arena)
{
    const Parser *p = reading->main;
    Text indent = indent_before(p);
    VEC_PUSH(arena, reading->pieces, (Piece){p->at, .end = p->end});
    for (const char *at = p->at; (size_t)(p->end - at) > piece_size(p);) {
        at += piece_size(p);
        const char *limit = p->end - at > LONGEST_SEARCH ? at + LONGEST_SEARCH : p->end;
        const char *cut = find_sibling(at, limit, indent);
        at = cut ? cut : limit;
        if (!cut)
            continue;
        VEC_LAST(reading->pieces).end = cut;
        VEC_PUSH(arena, reading->pieces, (Piece){cut, .end = p->end});
    }
}

static Parser *reader_for(Reading *reading, Context *helper)
{
    Parser **reader = &reading->readers[helper->seat];
    if (*reader)
        return *reader;
    const Parser *main = reading->main;
    Module *annex = &reading->annexes[helper->seat - 1];
    annex->arena.heap = annex->lender.heap = &helper->heap;
    annex->source = main->module->source;
    annex->versions = main->module->versions;
    Arena *tables = tn_helper_arena(helper);
    *reader = ARENA_NEW(tables, Parser);
    **reader = (Parser){.end = main->end,
                        .depth = main->depth,
                        .ctx = helper,
                        .module = annex,
                        .tables = tables,
                        .names = tn_names_new(tables),
                        .shapes = tn_op_shapes_new(tables),
                        .shape_count = main->shape_count,
                        .aliases = main->aliases,
                        .default_dialect = main->default_dialect,
                        .next_sharing = main->end};
    return *reader;
}

/* Whether all its ops lie in one block, and have no value, and no region but in a unit's own. */
static bool holds_only_symbols(const Unit *u)
{
    return u->values.limit == 1 && u->blocks.limit == 2 && u->regions.limit == 2;
}

static void read_piece(Parser *p, Piece *piece)
{
    Module *annex = p->module;
    uint32_t first_unit = annex->units.count, first_alias = p->later_aliases.count;
    p->at = p->token_end = piece->start;
    p->unit = tn_unit_new(p->ctx, annex, NULL);
    p->region = tn_region_new(p->unit);
    BlockId block = tn_region_add_block(p->unit, p->region);
    while (p->at < piece->end && may_start_op(p->at))
        tn_parse_op(p, block);
    if (p->failed || !tn_names_are_empty(p) || !holds_only_symbols(p->unit) ||
        p->ctx->diagnostics.messages.count)
        return;
    *piece = (Piece){piece->start,
                     piece->end,
                     p->at,
                     p->token_end,
                     p,
                     {first_unit, annex->units.count - first_unit},
                     {first_alias, p->later_aliases.count - first_alias},
                     annex->versions,
                     annex->earlier_version,
                     annex->uses_location_aliases};
}

static uint32_t weigh_piece(void *data, uint32_t item)
{
    const Piece *piece = &((const Reading *)data)->pieces.at[item];
    return (uint32_t)((piece->end - piece->start) / BYTES_PER_OP);
}

static void read_batch(Context *helper, void *data, Span items)
{
    Reading *reading = data;
    Parser *p = reader_for(reading, helper);
    p->arena = tn_scratch_open(helper);
    (void)arena_alloc(p->arena, 1); /* so that releasing an op's memory keeps the first chunk */
    for (uint32_t i = items.first; i < items.first + items.count; i++) {
        Piece *piece = &reading->pieces.at[i];
        read_piece(p, piece);
        if (piece->reached != piece->end) {
            tn_call_off_later_batches(helper);
            break;
        }
    }
    tn_clear_messages(&helper->diagnostics);
    tn_scratch_close(helper, p->arena);
}

/* The shapes stay in the piece's own unit, which lasts as long as the module. */
static void take_ops(Parser *p, BlockId block, const Unit *holder)
{
    FOR_EACH_OP_IN_UNIT(old, holder) {
        const Op *node = op_at(holder, old);
        OpId op = tn_op_new_of_shape(p->unit, node->shape, NULL, NULL, node->offset);
        tn_op_insert(p->unit, op, cursor_at_end(block));
        Unit *body = op_extra(p->unit, op)->body;
        if (!body)
            continue;
        body->parent = p->unit;
        body->owner = op;
        p->unit->has_inner_units = true;
    }
}

static void take_piece(Parser *p, BlockId block, const Piece *piece)
{
    Module *module = p->module;
    Unit *const *units = piece->reader->module->units.at + piece->units.first;
    take_ops(p, block, units[0]);
    for (uint32_t i = 1; i < piece->units.count; i++) {
        units[i]->module = module;
        unit_bind(units[i], p->ctx);
        VEC_PUSH(&module->arena, module->units, units[i]);
    }
    for (uint32_t i = 0; i < piece->later_aliases.count; i++)
        VEC_PUSH(p->tables, p->later_aliases,
                 piece->reader->later_aliases.at[piece->later_aliases.first + i]);
    tn_note_versions(module, piece->versions.since, piece->earlier_version);
    module->uses_location_aliases |= piece->uses_location_aliases;
    p->at = piece->reached;
    p->token_end = piece->token_end;
}

static Module *add_annexes(Module *module, uint32_t count)
{
    Module *annexes = ARENA_ARRAY(&module->arena, Module, count);
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(&module->arena, module->annexes, &annexes[i]);
    return annexes;
}

/* Each try waits twice as long as the last, so those that gain nothing cost little in all. */
void tn_parse_ahead(Parser *p, BlockId block)
{
    if (p->at < p->next_sharing || !may_start_op(p->at) || !holds_only_symbols(p->unit) ||
        !tn_names_are_empty(p) || !tn_may_share(p->ctx, p->module))
        return;
    Arena *scratch = tn_scratch_open(p->ctx);
    Reading reading = {p, .annexes = add_annexes(p->module, p->ctx->threads)};
    cut_pieces(&reading, scratch);
    tn_share(p->ctx,
             (Workload){p->module, reading.pieces.count, weigh_piece, read_batch, &reading});
    VEC_EACH(const Piece, piece, reading.pieces) {
        if (!piece->reached || piece->start != p->at)
            break;
        take_piece(p, block, piece);
    }
    tn_team_rest(p->ctx);
    tn_scratch_close(p->ctx, scratch);
    p->sharing_pause = p->sharing_pause ? 2 * p->sharing_pause : piece_size(p);
    p->next_sharing =
        (size_t)(p->end - p->at) > p->sharing_pause ? p->at + p->sharing_pause : p->end;
}
