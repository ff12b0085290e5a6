/* linalg.c: the custom syntax of the structured ops. */
#include "dialect/linalg_body.h"
#include "dialect/traits.h"

/* A structured op has these two groups of operands, one of results, and one region. */
static const Ref INPUTS = {.kind = REF_OPERAND, .index = 0};
static const Ref OUTPUTS = {.kind = REF_OPERAND, .index = 1};

/* clause ::= (keyword '(' values ':' types ')')? */
static bool parse_clause(Parser *p, const char *keyword, DraftGroup *group)
{
    return !accept_token(p, keyword) ||
           (expect_char(p, '(') && tn_parse_values(p, &group->refs) && expect_char(p, ':') &&
            tn_parse_types(p, &group->types) && expect_char(p, ')'));
}

/* operands ::= ('<' dict '>')? dict? ins-clause outs-clause */
static bool parse_operands(Parser *p, Draft *d)
{
    if (accept_char(p, '<') && !(tn_parse_attr_dict(p, d) && expect_char(p, '>')))
        return false;
    return tn_parse_attr_dict(p, d) && parse_clause(p, "ins", &d->operands[INPUTS.index]) &&
           parse_clause(p, "outs", &d->operands[OUTPUTS.index]);
}

static void print_operands(Printer *p, const Unit *u, OpId op)
{
    Span inputs = tn_op_group(u, op, INPUTS);
    tn_print_typed_operands(p, u, op, "ins(", inputs);
    tn_print_typed_operands(p, u, op, inputs.count ? " outs(" : "outs(",
                            tn_op_group(u, op, OUTPUTS));
}

static bool parse_results(Parser *p, Draft *d)
{
    return !accept_token(p, "->") || tn_parse_result_types(p, &d->results[0]);
}

static void print_results(Printer *p, const Unit *u, OpId op)
{
    if (!op_result_count(u, op))
        return;
    print(p, " -> ");
    tn_print_span_result_types(p, u, op, REF_RESULT, (Span){0, op_result_count(u, op)});
}

/* linalg_generic(): operands ('attrs' '=' dict)? region ('->' types)? */
static bool parse_generic(Parser *p, Draft *d, const Call *call)
{
    (void)call;
    if (!parse_operands(p, d) ||
        (accept_token(p, "attrs") && !(expect_char(p, '=') && tn_parse_attr_dict(p, d))))
        return false;
    return tn_parse_region(p, d, 0, (Arguments){0}) && parse_results(p, d);
}

static void print_generic(Printer *p, const Unit *u, OpId op, const Call *call)
{
    (void)call;
    print_operands(p, u, op);
    if (op_extra(u, op)->discardable)
        tn_print_attr_dict(p, u, op, " attrs = ", NULL);
    print_char(p, ' ');
    tn_print_region(p, u, op, 0, PRINT_ENTRY_ARGUMENTS | PRINT_TERMINATOR);
    print_results(p, u, op);
}

/* With no operands, MLIR would take the region for a dictionary. */
static bool has_operands(const Unit *u, OpId op, const Call *call)
{
    (void)call;
    return op_operand_count(u, op);
}

/* linalg_named(): operands dict? ('->' types)? */
static bool parse_named(Parser *p, Draft *d, const Call *call)
{
    (void)call;
    return parse_operands(p, d) && tn_parse_attr_dict(p, d) && parse_results(p, d) &&
           tn_linalg_build_body(p, d);
}

static void print_named(Printer *p, const Unit *u, OpId op, const Call *call)
{
    (void)call;
    print_operands(p, u, op);
    print_results(p, u, op);
}

static bool has_implied_body(const Unit *u, OpId op, const Call *call)
{
    (void)call;
    return tn_linalg_has_implied_body(u, op);
}

/* One map for each word of `data shapes`, whose letters are those of `data loops`. */
static const Attr *lettered_maps(Context *ctx, Arena *arena, Text loops, const char *shapes)
{
    Attrs maps = {0};
    while (shapes && *shapes) {
        Attrs dims = {0};
        for (; *shapes && *shapes != ' '; shapes++)
            VEC_PUSH(arena, dims,
                     tn_affine_leaf(ctx, AFFINE_DIM, (int64_t)text_before(loops, *shapes).size));
        shapes += *shapes == ' ';
        VEC_PUSH(arena, maps, tn_affine_map(ctx, (uint32_t)loops.size, 0, dims.at, dims.count));
    }
    return tn_array_attr(ctx, maps.at, maps.count);
}

static const Attr *identity_maps(Context *ctx, Arena *arena, uint32_t count, uint32_t rank)
{
    Attrs maps = {0};
    const Attr *identity = tn_minor_identity_map(ctx, rank, rank);
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(arena, maps, identity);
    return tn_array_attr(ctx, maps.at, count);
}

static const Attr *default_maps(Context *ctx, const OpDef *def, uint32_t count, const Type *output)
{
    Arena *scratch = tn_scratch_open(ctx);
    Text loops = tn_def_data(def, "loops");
    const Attr *maps = loops.size
                           ? lettered_maps(ctx, scratch, loops, tn_def_data(def, "shapes").at)
                           : identity_maps(ctx, scratch, count, indexed_rank(output));
    tn_scratch_close(ctx, scratch);
    return maps;
}

/* linalg_maps(maps): ('indexing_maps' '=' array)?, left out if they are the op's usual ones. */
static bool parse_maps(Parser *p, Draft *d, const Call *call)
{
    return !accept_token(p, "indexing_maps") ||
           (expect_char(p, '=') && (*draft_attr(d, call, 0) = tn_parse_attr(p)));
}

static void print_maps(Printer *p, const Unit *u, OpId op, const Call *call)
{
    uint32_t count = op_operand_count(u, op);
    const Attr *maps = call_attr(u, op, call, 0);
    if (maps == default_maps(p->ctx, op_def(u, op), count, op_operand_type(u, op, count - 1)))
        return;
    print(p, "indexing_maps = ");
    tn_print_attr_without_type(p, maps);
}

static bool has_maps(const Unit *u, OpId op, const Call *call)
{
    return call_attr(u, op, call, 0) && op_operand_count(u, op);
}

/* linalg_usual_maps(maps): no text. Supplies the maps, once the operands' types are known. */
static bool supply_maps(Parser *p, Draft *d, const Call *call)
{
    Types inputs = *draft_types(d, INPUTS), outputs = *draft_types(d, OUTPUTS);
    if (!*draft_attr(d, call, 0) && outputs.count)
        *draft_attr(d, call, 0) =
            default_maps(p->ctx, d->def, inputs.count + outputs.count, VEC_LAST(outputs));
    return true;
}

/* destination ::= operands (name '=' integers)? dict?, where the call may name the attribute.
 * Each tensor among the outputs gives a result. */
static bool parse_destination(Parser *p, Draft *d, const Call *call)
{
    if (!parse_operands(p, d))
        return false;
    VEC_EACH(const Type *, type, *draft_types(d, OUTPUTS))
        if ((*type)->kind == TYPE_TENSOR)
            VEC_PUSH(p->arena, d->results[0], *type);
    if (call->args.count && tn_expect(p, tn_text_copy(p->arena, call_part(call, 0).name).at) &&
        expect_char(p, '='))
        *draft_attr(d, call, 0) = tn_parse_form(p, &d->def->attrs.at[call_part(call, 0).index]);
    return tn_parse_attr_dict(p, d);
}

static void print_destination(Printer *p, const Unit *u, OpId op, const Call *call)
{
    print_operands(p, u, op);
    if (call->args.count) {
        const Attr *list = call_attr(u, op, call, 0);
        print_char(p, ' ');
        print_text(p, call_part(call, 0).name);
        print(p, " = ");
        tn_print_integers(p, list->ints, list->int_count);
    }
    tn_print_attr_dict(p, u, op, " ", NULL);
}

/* linalg_rearrange(integers): destination */
static bool parse_rearrange(Parser *p, Draft *d, const Call *call)
{
    return parse_destination(p, d, call) && tn_linalg_build_body(p, d);
}

/* linalg_apply() maps, and linalg_apply(dimensions) reduces. */
static PayloadKind payload_kind(const Call *call)
{
    return call->args.count ? PAYLOAD_REDUCES : PAYLOAD_MAPS;
}

/* short-form ::= '{' op-name dict? '}' destination */
static bool parse_short_form(Parser *p, Draft *d, const Call *call)
{
    Text name;
    if (!tn_parse_word(p, &name))
        return false;
    const char *problem = NULL;
    const OpDef *def = tn_generic_def(p->ctx, p->arena, name, &problem);
    if (!def)
        return tn_parse_error(p, name.at, "%s", problem);
    if (!(def = tn_parse_edition(p, def, name.at)))
        return false;
    Draft payload = tn_draft_start(p, def, name.at);
    return tn_parse_attr_dict(p, &payload) && expect_char(p, '}') &&
           parse_destination(p, d, call) &&
           tn_linalg_build_payload(p, d, &payload, payload_kind(call));
}

/* apply ::= short-form | destination '(' arguments ')' region */
static bool parse_apply(Parser *p, Draft *d, const Call *call)
{
    Arguments arguments = {0};
    if (accept_char(p, '{'))
        return parse_short_form(p, d, call);
    if (!parse_destination(p, d, call))
        return false;
    if (peek_char(p, '('))
        FOR_EACH_LISTED(p, "()")
            tn_parse_argument(p, &arguments, ARGUMENT_TYPE | ARGUMENT_ATTRS);
    return !p->failed && tn_parse_region(p, d, 0, arguments);
}

static bool is_not_default(const Unit *u, OpId op, uint32_t index)
{
    return !tn_attr_is_default(u->ctx, &op_def(u, op)->attrs.at[index], op_attr(u, op, index));
}

static void print_long_body(Printer *p, const Unit *u, OpId op)
{
    BlockId body = op_entry_block(u, op, 0);
    print(p, " (");
    for (uint32_t i = 0; i + def_hides_output(op_def(u, op)) < block_argument_count(u, body); i++) {
        print_separator(p, i);
        tn_print_argument(p, u, block_argument(u, body, i), NULL);
    }
    print(p, ") ");
    tn_print_region(p, u, op, 0, PRINT_TERMINATOR);
}

static void print_apply(Printer *p, const Unit *u, OpId op, const Call *call)
{
    OpId payload = tn_linalg_payload(u, op, payload_kind(call));
    if (EXISTS(payload)) {
        print(p, "{ ");
        print_text(p, op_def(u, payload)->name);
        tn_print_attr_dict(p, u, payload, " ", is_not_default);
        print(p, " } ");
    }
    print_destination(p, u, op, call);
    if (!EXISTS(payload))
        print_long_body(p, u, op);
}

const Hook tn_linalg_hooks[] = {
    {"linalg_generic", parse_generic, print_generic, .fits = has_operands},
    {"linalg_named", parse_named, print_named, .fits = has_implied_body},
    {"linalg_maps", parse_maps, print_maps, .fits = has_maps},
    {"linalg_usual_maps", .parse = supply_maps},
    {"linalg_rearrange", parse_rearrange, print_destination, .fits = has_implied_body},
    {"linalg_apply", parse_apply, print_apply, .fits = has_operands},
    {0},
};
