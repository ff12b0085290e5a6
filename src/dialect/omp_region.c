/* omp_region.c: the OpenMP clauses that bind each operand to an argument of the op's region.
 *
 *     omp.wsloop private(@own %a -> %x : i32) reduction(byref @sum %b -> %y : !llvm.ptr) { ... }
 *
 * omp_region(region, part...) lists every part that these clauses spell, and finds each by name. */
#include "dialect/common.h"

enum { VALUES, RECIPES, BY_REFERENCE, MODIFIER, BARRIER, MAPS, PART_COUNT };
enum { NO_MAP = -1 };

/* MLIR takes the clauses, and the region's arguments, in this order. */
static const struct {
    const char *keyword;
    const char *parts[PART_COUNT];
    bool types_each; /* As in MLIR 19, each entry ends in its type. */
} CLAUSES[] = {
    {"has_device_addr", .parts = {"has_device_addr_vars"}},
    {"host_eval", .parts = {"host_eval_vars"}},
    {"in_reduction", .parts = {"in_reduction_vars", "in_reduction_syms", "in_reduction_byref"}},
    {"map_entries", .parts = {"map_vars"}},
    {"private", .parts = {"private_vars", "private_syms", [BARRIER] = "private_needs_barrier",
                          "private_maps"}},
    {"reduction",
     .parts = {"reduction_vars", "reduction_syms", "reduction_byref", "reduction_mod"}},
    {"task_reduction",
     .parts = {"task_reduction_vars", "task_reduction_syms", "task_reduction_byref"}},
    {"use_device_addr", .parts = {"use_device_addr_vars"}},
    {"use_device_ptr", .parts = {"use_device_ptr_vars"}},
    {"reduction", {"reduced", "reductions", "reduction_vars_byref"}, true},
    {"private", {"privatized", "privatizers"}, true},
};

/* One of those clauses as an op has it. A part that the op lacks is no reference. */
typedef struct {
    const char *keyword;
    Ref parts[PART_COUNT];
    bool types_each;
} Binder;

static Binder binder_at(const Call *call, size_t place)
{
    Binder binder = {.keyword = CLAUSES[place].keyword, .types_each = CLAUSES[place].types_each};
    for (size_t i = 0; i < PART_COUNT; i++)
        VEC_EACH(const Ref, arg, call->args)
            if (CLAUSES[place].parts[i] && text_is(arg->name, CLAUSES[place].parts[i]))
                binder.parts[i] = *arg;
    return binder;
}

static bool has(const Binder *binder, size_t part)
{
    return ref_exists(binder->parts[part]);
}

static const Attr *attr_of(const Unit *u, OpId op, const Binder *binder, size_t part)
{
    return has(binder, part) ? op_attr(u, op, binder->parts[part].index) : NULL;
}

/* What the entries of one clause have given so far. */
typedef struct {
    Attrs recipes;
    Ints by_reference, maps;
} Entries;

/* entry ::= 'byref'? symbol? value '->' argument ('[' 'map_idx' '=' number ']')? */
static bool parse_entry(Parser *p, Draft *d, const Binder *binder, Entries *entries,
                        Arguments *arguments)
{
    bool by_reference = has(binder, BY_REFERENCE) && accept_token(p, "byref");
    VEC_PUSH(p->arena, entries->by_reference, tn_wrap_integer(p->ctx->bool_type, by_reference));
    if (has(binder, RECIPES)) {
        if (!peek_char(p, '@'))
            return tn_parse_expected(p, "the symbol of a recipe");
        VEC_PUSH(p->arena, entries->recipes, tn_parse_attr(p));
    }
    if (!tn_parse_operand(p, &d->operands[binder->parts[VALUES].index], NULL) ||
        !tn_expect(p, "->") || !tn_parse_argument(p, arguments, 0))
        return false;
    int64_t map = NO_MAP;
    if (has(binder, MAPS) && accept_char(p, '[') && tn_expect(p, "map_idx") &&
        expect_char(p, '=') && tn_parse_integer(p, &map))
        expect_char(p, ']');
    VEC_PUSH(p->arena, entries->maps, map);
    if (binder->types_each)
        VEC_PUSH(p->arena, *draft_types(d, binder->parts[VALUES]), tn_parse_colon_type(p));
    return !p->failed;
}

static void set_attr(Draft *d, const Binder *binder, size_t part, const Attr *value)
{
    if (has(binder, part))
        d->attrs[binder->parts[part].index] = value;
}

/* clause ::= keyword '(' ('mod' ':' modifier ',')? entry (',' entry)* ':' types ')'
 * 'private_barrier'? */
static bool parse_clause(Parser *p, Draft *d, const Binder *binder, Arguments *arguments)
{
    Context *ctx = p->ctx;
    Entries all = {0};
    uint32_t first = arguments->count;
    Types *types = draft_types(d, binder->parts[VALUES]);
    expect_char(p, '(');
    if (has(binder, MODIFIER) && accept_token(p, "mod") && expect_char(p, ':')) {
        set_attr(d, binder, MODIFIER,
                 tn_parse_form(p, &d->def->attrs.at[binder->parts[MODIFIER].index]));
        expect_char(p, ',');
    }
    while (parse_entry(p, d, binder, &all, arguments) && accept_char(p, ','))
        continue;
    if (p->failed || !(binder->types_each || (expect_char(p, ':') && tn_parse_types(p, types))) ||
        !tn_type_arguments(p, *arguments, first, *types) || !expect_char(p, ')'))
        return false;
    set_attr(d, binder, RECIPES, tn_array_attr(ctx, all.recipes.at, all.recipes.count));
    set_attr(d, binder, BY_REFERENCE,
             tn_integers_attr(ctx, ctx->bool_type, all.by_reference.at, types->count));
    set_attr(d, binder, MAPS, tn_integers_attr(ctx, ctx->i64_type, all.maps.at, types->count));
    if (has(binder, BARRIER) && accept_token(p, "private_barrier"))
        set_attr(d, binder, BARRIER, tn_unit_attr(ctx));
    return true;
}

static bool parse_region(Parser *p, Draft *d, const Call *call)
{
    Arguments arguments = {0};
    for (size_t i = 0; i < COUNT_OF(CLAUSES); i++) {
        Binder binder = binder_at(call, i);
        if (has(&binder, VALUES) && accept_token(p, binder.keyword) &&
            !parse_clause(p, d, &binder, &arguments))
            return false;
    }
    return tn_parse_region(p, d, call_part(call, 0).index, arguments);
}

static void print_entry(Printer *p, OpRef self, const Binder *binder, uint32_t entry,
                        ValueId argument)
{
    const Unit *u = self.unit;
    const Attr *by_reference = attr_of(u, self.op, binder, BY_REFERENCE);
    const Attr *maps = attr_of(u, self.op, binder, MAPS);
    print(p, by_reference && by_reference->ints[entry] ? "byref " : "");
    if (has(binder, RECIPES)) {
        tn_print_attr(p, attr_of(u, self.op, binder, RECIPES)->items[entry]);
        print_char(p, ' ');
    }
    tn_print_value(
        p, u, op_operand(u, self.op, tn_op_group(u, self.op, binder->parts[VALUES]).first + entry));
    print(p, " -> ");
    tn_print_value(p, op_body(u, self.op), argument);
    if (binder->types_each) {
        print(p, " : ");
        tn_print_type(p, value_type(op_body(u, self.op), argument));
    }
    if (maps && maps->ints[entry] != NO_MAP) {
        print(p, " [map_idx=");
        tn_print_integer(p, maps->ints[entry]);
        print_char(p, ']');
    }
}

static void print_clause(Printer *p, OpRef self, const Binder *binder, BlockId entry,
                         Span arguments)
{
    const Unit *u = self.unit;
    const Attr *modifier = attr_of(u, self.op, binder, MODIFIER);
    print(p, binder->keyword);
    print_char(p, '(');
    if (modifier) {
        print(p, "mod: ");
        tn_print_form(p, &op_def(u, self.op)->attrs.at[binder->parts[MODIFIER].index], modifier);
        print(p, ", ");
    }
    for (uint32_t i = 0; i < arguments.count; i++) {
        print_separator(p, i);
        print_entry(p, self, binder, i,
                    block_argument(op_body(u, self.op), entry, arguments.first + i));
    }
    if (!binder->types_each) {
        print(p, " : ");
        tn_print_group_types(p, u, self.op, binder->parts[VALUES]);
    }
    print(p, attr_of(u, self.op, binder, BARRIER) ? ") private_barrier " : ") ");
}

static void print_region(Printer *p, const Unit *u, OpId op, const Call *call)
{
    uint32_t place = call_part(call, 0).index;
    Span arguments = {0};
    for (size_t i = 0; i < COUNT_OF(CLAUSES); i++) {
        Binder binder = binder_at(call, i);
        arguments = (Span){arguments.first + arguments.count,
                           tn_op_group(u, op, binder.parts[VALUES]).count};
        if (arguments.count)
            print_clause(p, (OpRef){u, op}, &binder, op_entry_block(u, op, place), arguments);
    }
    tn_print_region(p, u, op, place, 0);
}

static bool lists_numbers(const Attr *attr, const Type *element, uint32_t count)
{
    return attr_is(attr, ATTR_DENSE_ARRAY) && attr->type == element && attr->int_count == count;
}

/* Whether the parser would give the clause just these attributes. */
static bool attrs_fit(const Unit *u, OpId op, const Binder *binder, uint32_t count)
{
    for (size_t part = RECIPES; !count && part < PART_COUNT; part++)
        if (attr_of(u, op, binder, part))
            return false;
    return !count ||
           ((!has(binder, RECIPES) ||
             tn_is_array_of(attr_of(u, op, binder, RECIPES), ATTR_SYMBOL, count)) &&
            (!has(binder, BY_REFERENCE) ||
             lists_numbers(attr_of(u, op, binder, BY_REFERENCE), u->ctx->bool_type, count)) &&
            (!has(binder, MAPS) ||
             lists_numbers(attr_of(u, op, binder, MAPS), u->ctx->i64_type, count)));
}

static uint32_t argument_count(const Unit *u, OpId op, const Call *call)
{
    BlockId entry = op_entry_block(u, op, call_part(call, 0).index);
    return EXISTS(entry) ? block_argument_count(op_body(u, op), entry) : 0;
}

/* The syntax gives one type for an operand and its argument, and has no room for other arguments.
 */
static bool region_fits(const Unit *u, OpId op, const Call *call)
{
    const Unit *body = op_body(u, op);
    BlockId entry = op_entry_block(u, op, call_part(call, 0).index);
    uint32_t bound = 0;
    for (size_t i = 0; i < COUNT_OF(CLAUSES); i++) {
        Binder binder = binder_at(call, i);
        Span values = tn_op_group(u, op, binder.parts[VALUES]);
        if (!attrs_fit(u, op, &binder, values.count))
            return false;
        for (uint32_t k = 0; k < values.count; k++)
            if (op_operand_type(u, op, values.first + k) !=
                value_type(body, block_argument(body, entry, bound++)))
                return false;
    }
    return EXISTS(entry) && bound == argument_count(u, op, call);
}

static bool verify_region(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    uint32_t bound = 0;
    VEC_EACH(const Ref, part, call->args)
        bound += tn_op_group(u, op, *part).count;
    return bound <= argument_count(u, op, call) ||
           tn_verify_error(
               v, u, op,
               "needs an argument in its region for each of the %u values that its clauses bind",
               bound);
}

const Hook tn_omp_region_hooks[] = {
    {"omp_region", parse_region, print_region, region_fits, .verify = verify_region},
    {0},
};
