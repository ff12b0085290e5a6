/* gpu_kernel.c: gpu.func and gpu.launch. The last arguments of either's body are attributions:
 * buffers that a workgroup shares, as many as an attribute says, and then private ones. */
#include "dialect/function.h"
#include "dialect/loop.h"

enum { WORKGROUP, PRIVATE, MEMORIES };
static const char *const MEMORY_NAMES[MEMORIES] = {"workgroup", "private"};

/* attributions ::= ('workgroup' '(' arguments ')')? ('private' '(' arguments ')')?
 * Appends the arguments, and gives their lists of dictionaries and the count for the workgroup. */
static const Attr *parse_attributions(Parser *p, Arguments *arguments, const Attr *dicts[MEMORIES])
{
    Signature lists[MEMORIES] = {0};
    for (uint32_t memory = 0; memory < MEMORIES; memory++) {
        const char *start = p->at;
        Signature *list = &lists[memory];
        if (accept_token(p, MEMORY_NAMES[memory]) && tn_parse_signature(p, list) &&
            (list->arguments.count != list->inputs.count || list->results.count || list->variadic))
            tn_parse_error(p, start, "expected a list of named buffers");
        VEC_EACH(const Argument, argument, list->arguments)
            VEC_PUSH(p->arena, *arguments, *argument);
        dicts[memory] = list->input_attrs;
    }
    return tn_integer_attr(p->ctx, p->ctx->i64_type, lists[WORKGROUP].arguments.count);
}

typedef struct {
    const Unit *unit;
    BlockId entry;
    uint32_t first;     /* among the entry's arguments */
    const Attr *shared; /* how many belong to the workgroup */
    const Attr *dicts[MEMORIES];
} Attributions;

static Span attribution_span(const Attributions *all, uint32_t memory)
{
    uint32_t shared = (uint32_t)all->shared->number, split = all->first + shared;
    if (memory == WORKGROUP)
        return (Span){all->first, shared};
    return (Span){split, block_argument_count(all->unit, all->entry) - split};
}

static void print_attributions(Printer *p, const Attributions *all)
{
    for (uint32_t memory = 0; memory < MEMORIES; memory++) {
        Span span = attribution_span(all, memory);
        if (!span.count)
            continue;
        print_char(p, ' ');
        print(p, MEMORY_NAMES[memory]);
        for (uint32_t i = 0; i < span.count; i++) {
            print(p, i ? ", " : "(");
            tn_print_argument(p, all->unit, block_argument(all->unit, all->entry, span.first + i),
                              all->dicts[memory] ? all->dicts[memory]->items[i] : NULL);
        }
        print_char(p, ')');
    }
}

/* The parser makes a list only if it has something to say, with an entry for each buffer. */
static bool dicts_fit(const Attr *dicts, uint32_t count)
{
    return tn_is_array_of(dicts, ATTR_DICT, count) &&
           tn_signature_fits(&(Signature){.input_attrs = dicts});
}

static bool attributions_fit(const Attributions *all)
{
    if (!attr_is(all->shared, ATTR_INTEGER) || all->shared->type != all->unit->ctx->i64_type)
        return false;
    for (uint32_t memory = 0; memory < MEMORIES; memory++)
        if (all->dicts[memory] &&
            !dicts_fit(all->dicts[memory], attribution_span(all, memory).count))
            return false;
    return true;
}

static bool verify_attributions(Verifier *v, const Unit *u, OpId op, const Attributions *all)
{
    uint32_t count = block_argument_count(all->unit, all->entry);
    int64_t shared = attr_is(all->shared, ATTR_INTEGER) ? all->shared->number : 0;
    if (shared < 0 || shared > (int64_t)count - all->first)
        return tn_verify_error(v, u, op, "has too few arguments in its body");
    for (uint32_t i = all->first; i < count; i++) {
        const Type *type = value_type(all->unit, block_argument(all->unit, all->entry, i));
        if (type->kind != TYPE_MEMREF)
            return tn_verify_error(v, u, op, "needs a memref as an attribution, but has %s",
                                   spell(v, type));
    }
    return true;
}

/* gpu_func(name, type, input-attrs, result-attrs, workgroup-count, workgroup-attrs, private-attrs,
 *          kernel, body) */
enum {
    NAME,
    TYPE,
    INPUT_ATTRS,
    RESULT_ATTRS,
    FUNC_SHARED,
    DICTS,
    KERNEL = DICTS + MEMORIES,
    FUNC_BODY
};

/* func ::= '@name' signature attributions 'kernel'? ('attributes' dictionary)? region */
static bool parse_func(Parser *p, Draft *d, const Call *call)
{
    Signature signature;
    const Attr *dicts[MEMORIES];
    *draft_attr(d, call, NAME) = tn_parse_symbol_name(p);
    if (!tn_parse_signature(p, &signature))
        return false;
    if (signature.variadic || signature.arguments.count != signature.inputs.count)
        return tn_parse_error(p, d->at, "'%.*s' op needs a name for each argument",
                              TEXT_ARG(d->def->name));
    *draft_attr(d, call, TYPE) = tn_function_type(p->ctx, signature.inputs, signature.results);
    *draft_attr(d, call, INPUT_ATTRS) = signature.input_attrs;
    *draft_attr(d, call, RESULT_ATTRS) = signature.result_attrs;
    *draft_attr(d, call, FUNC_SHARED) = parse_attributions(p, &signature.arguments, dicts);
    for (uint32_t memory = 0; memory < MEMORIES; memory++)
        *draft_attr(d, call, DICTS + memory) = dicts[memory];
    if (accept_token(p, "kernel"))
        *draft_attr(d, call, KERNEL) = tn_unit_attr(p->ctx);
    return tn_parse_keyword_attr_dict(p, d) &&
           tn_parse_region(p, d, call_part(call, FUNC_BODY).index, signature.arguments);
}

static Attributions func_attributions(const Unit *u, OpId op, const Call *call)
{
    return (Attributions){.unit = op_body(u, op),
                          .entry = op_entry_block(u, op, call_part(call, FUNC_BODY).index),
                          .first = function_input_count(call_attr(u, op, call, TYPE)),
                          .shared = call_attr(u, op, call, FUNC_SHARED),
                          .dicts = {call_attr(u, op, call, DICTS + WORKGROUP),
                                    call_attr(u, op, call, DICTS + PRIVATE)}};
}

static void print_func(Printer *p, const Unit *u, OpId op, const Call *call)
{
    Signature signature = tn_read_signature(u, op, call, TYPE);
    Attributions all = func_attributions(u, op, call);
    tn_print_symbol_name(p, call_attr(u, op, call, NAME));
    tn_print_signature(p, all.unit, all.entry, &signature);
    print_attributions(p, &all);
    print(p, call_attr(u, op, call, KERNEL) ? " kernel" : "");
    tn_print_function_body(p, u, op, call_part(call, FUNC_BODY).index);
}

static bool func_fits(const Unit *u, OpId op, const Call *call)
{
    Signature signature = tn_read_signature(u, op, call, TYPE);
    Attributions all = func_attributions(u, op, call);
    return tn_signature_fits(&signature) && attributions_fit(&all);
}

static bool verify_func(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    if (call_attr(u, op, call, TYPE)->kind != TYPE_FUNCTION)
        return tn_verify_error(v, u, op, "needs a function type");
    Signature signature = tn_read_signature(u, op, call, TYPE);
    Attributions all = func_attributions(u, op, call);
    if (call_attr(u, op, call, KERNEL) && signature.results.count)
        return tn_verify_error(v, u, op, "is a kernel, so it cannot have results");
    return tn_verify_signature(v, u, op, &signature) && verify_attributions(v, u, op, &all);
}

/* gpu_launch(first-size, shared-memory-size, module, function, workgroup-count, body)
 * Nine groups start at `first-size`: x, y and z for the grid, for a block and for a cluster. */
enum { SIZES, SHARED_MEMORY, MODULE, FUNCTION, LAUNCH_SHARED, LAUNCH_BODY };
enum { AXES = 3, COUNTERS_WITHOUT_CLUSTERS = 4 * AXES, COUNTERS_WITH_CLUSTERS = 6 * AXES };

/* Where one level's operands lie among the nine, and its ids and sizes among the arguments. */
typedef struct {
    const char *keyword;
    uint32_t groups, ids, sizes;
} Level;

/* In the order that they are written. Only the first may be left out. */
static const Level LEVELS[] = {{"clusters", 6, 12, 15}, {"blocks", 0, 0, 6}, {"threads", 3, 3, 9}};

static Ref size_group(const Call *call, const Level *level, uint32_t axis)
{
    return (Ref){.kind = REF_OPERAND, .index = call_part(call, SIZES).index + level->groups + axis};
}

/* level ::= keyword '(' ids ')' 'in' '(' assignments ')' */
static bool parse_level(Parser *p, Draft *d, const Call *call, const Level *level, Argument *all)
{
    const char *start = p->at;
    Arguments ids = {0}, sizes = {0};
    ValueRefs values = {0};
    if (!tn_expect(p, level->keyword) || !tn_parse_counters(p, &ids) || !tn_expect(p, "in") ||
        !tn_parse_assignments(p, &sizes, &values))
        return false;
    if (ids.count != AXES || sizes.count != AXES)
        return tn_parse_error(p, start, "expected three ids and three sizes");
    for (uint32_t axis = 0; axis < AXES; axis++) {
        sizes.at[axis].type = p->ctx->index_type;
        all[level->ids + axis] = ids.at[axis];
        all[level->sizes + axis] = sizes.at[axis];
        VEC_PUSH(p->arena, d->operands[size_group(call, level, axis).index].refs, values.at[axis]);
    }
    return true;
}

/* (keyword '(' symbol ')')?, where the keyword is the attribute's name */
static void parse_symbol_clause(Parser *p, Draft *d, const Call *call, uint32_t arg)
{
    Text word = peek_word(p);
    if (!text_equal(word, call_part(call, arg).name))
        return;
    advance_to(p, word.at + word.size);
    expect_char(p, '(');
    *draft_attr(d, call, arg) = tn_parse_attr(p);
    expect_char(p, ')');
}

/* launch ::= level? level level ('dynamic_shared_memory_size' value)? clause clause attributions
 *            region */
static bool parse_launch(Parser *p, Draft *d, const Call *call)
{
    bool has_clusters = peek_token(p, LEVELS[0].keyword);
    uint32_t count = has_clusters ? COUNTERS_WITH_CLUSTERS : COUNTERS_WITHOUT_CLUSTERS;
    Arguments arguments = {ARENA_ARRAY(p->arena, Argument, count), count, count};
    for (size_t i = !has_clusters; i < COUNT_OF(LEVELS); i++)
        if (!parse_level(p, d, call, &LEVELS[i], arguments.at))
            return false;
    if (accept_token(p, "dynamic_shared_memory_size"))
        tn_parse_operand(p, draft_operands(d, call, SHARED_MEMORY), NULL);
    parse_symbol_clause(p, d, call, MODULE);
    parse_symbol_clause(p, d, call, FUNCTION);
    const Attr *dicts[MEMORIES];
    *draft_attr(d, call, LAUNCH_SHARED) = parse_attributions(p, &arguments, dicts);
    if (dicts[WORKGROUP] || dicts[PRIVATE])
        return tn_parse_error(p, d->at, "a launch's attributions cannot have attributes");
    return tn_parse_region(p, d, call_part(call, LAUNCH_BODY).index, arguments);
}

static uint32_t cluster_axes(const Unit *u, OpId op, const Call *call)
{
    uint32_t count = 0;
    for (uint32_t axis = 0; axis < AXES; axis++)
        count += tn_op_group(u, op, size_group(call, &LEVELS[0], axis)).count;
    return count;
}

static Attributions launch_attributions(const Unit *u, OpId op, const Call *call)
{
    bool has_clusters = cluster_axes(u, op, call) == AXES;
    return (Attributions){.unit = u,
                          .entry = op_entry_block(u, op, call_part(call, LAUNCH_BODY).index),
                          .first =
                              has_clusters ? COUNTERS_WITH_CLUSTERS : COUNTERS_WITHOUT_CLUSTERS,
                          .shared = call_attr(u, op, call, LAUNCH_SHARED)};
}

static void print_level(Printer *p, const Unit *u, OpId op, const Call *call, const Level *level)
{
    BlockId body = op_entry_block(u, op, call_part(call, LAUNCH_BODY).index);
    print(p, level->keyword);
    tn_print_counters(p, u, body, (Span){level->ids, AXES});
    for (uint32_t axis = 0; axis < AXES; axis++) {
        print(p, axis ? ", " : " in (");
        tn_print_value(p, u, block_argument(u, body, level->sizes + axis));
        print(p, " = ");
        tn_print_group(p, u, op, size_group(call, level, axis));
    }
    print_char(p, ')');
}

static void print_symbol_clause(Printer *p, const Unit *u, OpId op, const Call *call, uint32_t arg)
{
    if (!call_attr(u, op, call, arg))
        return;
    print_char(p, ' ');
    print_text(p, call_part(call, arg).name);
    print_char(p, '(');
    tn_print_attr(p, call_attr(u, op, call, arg));
    print_char(p, ')');
}

static void print_launch(Printer *p, const Unit *u, OpId op, const Call *call)
{
    Attributions all = launch_attributions(u, op, call);
    for (size_t i = !cluster_axes(u, op, call); i < COUNT_OF(LEVELS); i++) {
        print_level(p, u, op, call, &LEVELS[i]);
        print(p, i + 1 < COUNT_OF(LEVELS) ? " " : "");
    }
    if (call_span(u, op, call, SHARED_MEMORY).count) {
        print(p, " dynamic_shared_memory_size ");
        tn_print_group(p, u, op, call_part(call, SHARED_MEMORY));
    }
    print_symbol_clause(p, u, op, call, MODULE);
    print_symbol_clause(p, u, op, call, FUNCTION);
    print_attributions(p, &all);
    print_char(p, ' ');
    tn_print_region(p, u, op, call_part(call, LAUNCH_BODY).index, 0);
}

static bool launch_fits(const Unit *u, OpId op, const Call *call)
{
    Attributions all = launch_attributions(u, op, call);
    if (!EXISTS(all.entry) || cluster_axes(u, op, call) % AXES || !attributions_fit(&all))
        return false;
    for (uint32_t i = 0; i < all.first; i++)
        if (value_type(u, block_argument(u, all.entry, i)) != u->ctx->index_type)
            return false;
    /* MLIR reads a launch's dependencies only if it also has a token. */
    return op_result_count(u, op) || call_span(u, op, call, SIZES).first == 0;
}

static bool verify_launch(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    Attributions all = launch_attributions(u, op, call);
    return !EXISTS(all.entry) || verify_attributions(v, u, op, &all);
}

const Hook tn_gpu_kernel_hooks[] = {
    {"gpu_func", parse_func, print_func, func_fits, .verify = verify_func},
    {"gpu_launch", parse_launch, print_launch, launch_fits, .verify = verify_launch},
    {0},
};
