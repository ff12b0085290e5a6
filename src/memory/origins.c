/* origins.c: origins flow forward along the graph, and accesses backward. Each pointer changes a
 * bounded number of times, so both take linear time. */
#include "memory/origins.h"

typedef struct {
    Arena *arena;
    Model *model;
    Program *program;
    const Unit *unit;
    const Flow *flow;
    Origins *origins;
    Arcs feeds;
} Finder;

static Pointer *pointer(const Finder *f, uint32_t index)
{
    return &f->origins->pointers.at[index];
}

static uint32_t add_pointer(Finder *f, Pointer new)
{
    VEC_PUSH(f->arena, f->origins->pointers, new);
    return f->origins->pointers.count - 1;
}

static void feed(Finder *f, uint32_t from, uint32_t to)
{
    VEC_PUSH(f->arena, f->feeds, (Arc){from, to});
}

static uint32_t pointer_for_symbol(Finder *f, OpRef symbol)
{
    const Op *node = op_at(symbol.unit, symbol.op);
    uint32_t *slot = tn_index_map_slot(f->arena, &f->origins->of_symbol, pointer_key(node));
    Ref flag = node->shape->def->read_only;
    const Attr *constant = ref_exists(flag) ? op_attr(symbol.unit, symbol.op, flag.index) : NULL;
    bool read_only = constant && (constant->kind != ATTR_INTEGER || constant->number);
    if (!*slot)
        *slot = add_pointer(f, (Pointer){ORIGIN_GLOBAL, .symbol = symbol, .read_only = read_only});
    return *slot;
}

static uint32_t referred_storage(Finder *f, OpId op)
{
    const Unit *u = f->unit;
    const Attr *name = op_attr(u, op, op_def(u, op)->pointee.index);
    OpRef symbol = tn_symbol_resolve(&f->program->calls.symbols, u, op, name);
    bool is_storage = EXISTS(symbol.op) && op_has_trait(symbol.unit, symbol.op, TRAIT_STORAGE);
    return is_storage ? pointer_for_symbol(f, symbol) : UNKNOWN_POINTER;
}

/* A call's results may be one another, so the first stands for all that the call allocates. */
static void start_result(Finder *f, uint32_t root, uint32_t first)
{
    OpId call = root_op(f->model->roots, root);
    const ResultSummary *result =
        tn_result_summary(model_callee(f->model, call), root_at(f->model->roots, root)->place);
    if (root != first)
        feed(f, UNKNOWN_POINTER + first, UNKNOWN_POINTER + root);
    if (result->may_be_new)
        pointer(f, UNKNOWN_POINTER + first)->kind = ORIGIN_ALLOCATION;
    if (result->may_be_unknown || tn_op_is_opaque(f->program, f->unit, call))
        feed(f, UNKNOWN_POINTER, UNKNOWN_POINTER + root);
}

static void start_root(Finder *f, uint32_t index)
{
    const Root *root = root_at(f->model->roots, index);
    OpId op = root_op(f->model->roots, index);
    Pointer *own = pointer(f, UNKNOWN_POINTER + index);
    if (root->kind == ROOT_ARGUMENT) {
        own->kind = ORIGIN_ARGUMENT;
    } else if (root->kind == ROOT_ALLOCATION) {
        own->kind = ORIGIN_ALLOCATION;
        own->resource = root->resource;
        if (tn_resource_is_swept(context_registry(f->unit->ctx), root->resource))
            own->mod_ref = MAY_READ;
    } else if (root_is_open(root) || root->kind == ROOT_FUTURE) {
        bool is_global = root->kind == ROOT_OUTSIDE && EXISTS(op) &&
                         group_holds(f->unit, op, op_def(f->unit, op)->pointer,
                                     result_port(value_at(f->unit, root->value)->place));
        feed(f, is_global ? referred_storage(f, op) : UNKNOWN_POINTER, UNKNOWN_POINTER + index);
    }
}

static void add_roots(Finder *f)
{
    const Roots *roots = f->model->roots;
    for (uint32_t root = 1; root < roots->all.count; root++)
        add_pointer(f, (Pointer){.escapes = f->model->escapes[root].flags & ESCAPE_BACKWARD,
                                 .value = root_at(roots, root)->value});
    for (uint32_t root = 1, first = 0; root < roots->all.count; root++) {
        if (root_at(roots, root)->kind != ROOT_RESULT) {
            start_root(f, root);
            continue;
        }
        first = root_at(roots, first)->time == root_at(roots, root)->time ? first : root;
        start_result(f, root, first);
    }
    VEC_EACH(const Arc, arc, f->model->feeds)
        feed(f, UNKNOWN_POINTER + arc->from, UNKNOWN_POINTER + arc->to);
}

static void note_access(Finder *f, const Access *access)
{
    if (access->reach >= REACH_MEMORY)
        return;
    uint32_t index = access->reach == REACH_SYMBOL ? pointer_for_symbol(f, access->symbol)
                                                   : pointer_of(f->origins, access->value);
    pointer(f, index)->mod_ref |= access->mod_ref;
}

static void note_accesses(Finder *f)
{
    if (f->origins->access_ends) {
        VEC_EACH(const Access, access, f->origins->accesses)
            note_access(f, access);
        return;
    }
    VEC_EACH(const uint32_t, time, f->model->acting_times) {
        Accesses accesses = tn_op_accesses(f->program, f->unit, op_at_time(f->flow, *time));
        VEC_EACH(const Access, access, accesses)
            note_access(f, access);
    }
}

static void list_accesses(const Model *model, Origins *origins)
{
    uint32_t done = 1, time_count = model->flow->moments.count;
    origins->access_ends = ARENA_ARRAY(model->arena, uint32_t, time_count);
    VEC_EACH(const uint32_t, time, model->acting_times) {
        while (done < *time)
            origins->access_ends[done++] = origins->accesses.count;
        Accesses accesses =
            tn_op_accesses(model->program, model->unit, op_at_time(model->flow, *time));
        VEC_EACH(const Access, access, accesses)
            VEC_PUSH(model->arena, origins->accesses, *access);
    }
    while (done < time_count)
        origins->access_ends[done++] = origins->accesses.count;
    VEC_SHRINK(model->arena, origins->accesses);
}

static bool add_origin(Pointer *to, uint32_t origin)
{
    if (to->origin_count == MANY_ORIGINS)
        return false;
    for (uint32_t i = 0; i < to->origin_count; i++)
        if (to->origins[i] == origin)
            return false;
    if (to->origin_count < MAX_ORIGINS)
        to->origins[to->origin_count] = origin;
    to->origin_count++;
    return true;
}

static bool pass_origins(const Pointer *from, Pointer *to)
{
    uint32_t old = to->origin_count;
    if (from->origin_count == MANY_ORIGINS)
        to->origin_count = MANY_ORIGINS;
    for (uint32_t i = 0; to->origin_count != MANY_ORIGINS && i < from->origin_count; i++)
        add_origin(to, from->origins[i]);
    return to->origin_count != old;
}

static bool pass_accesses(const Pointer *from, Pointer *to)
{
    bool is_news = from->mod_ref & ~to->mod_ref || from->escapes & ~to->escapes;
    to->mod_ref |= from->mod_ref;
    to->escapes |= from->escapes;
    return is_news;
}

static void propagate(Finder *f, const Lists *next, bool (*pass)(const Pointer *, Pointer *))
{
    Indices work = {0};
    for (uint32_t index = f->origins->pointers.count; index-- > 1;)
        if (list_of(next, index).count)
            VEC_PUSH(f->arena, work, index);
    while (work.count) {
        uint32_t from = VEC_POP(work);
        IndexList targets = list_of(next, from);
        for (uint32_t i = 0; i < targets.count; i++)
            if (pass(pointer(f, from), pointer(f, targets.at[i])))
                VEC_PUSH(f->arena, work, targets.at[i]);
    }
    VEC_DROP(f->arena, work);
}

static bool is_outside(const Pointer *origin)
{
    return origin->kind == ORIGIN_ALLOCATION
               ? origin->escapes & (ESCAPE_OUT_OF_SIGHT | ESCAPE_SHARED)
               : origin->kind != ORIGIN_NONE;
}

/* A class that is one allocation and its views lives only where that is in scope. */
static void find_class_dominators(Finder *f)
{
    Indices *dominators = &f->origins->dominators;
    VEC_EACH(const Pointer, each, f->origins->pointers)
        if (each->kind == ORIGIN_ALLOCATION && each->class >= FIRST_LOCAL_CLASS) {
            OpId op = value_defining_op(f->unit, each->value);
            dominators->at[each->class] = node_of_time(f->flow, f->flow->op_times[op.index]);
        }
    VEC_EACH(const Arc, arc, f->feeds)
        dominators->at[pointer(f, arc->to)->class] = 0;
}

static void find_classes(Finder *f)
{
    uint32_t count = f->origins->pointers.count;
    uint32_t *parents = ARENA_ARRAY(f->arena, uint32_t, count);
    uint32_t *numbers = ARENA_ARRAY(f->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        parents[i] = i;
    VEC_EACH(const Arc, arc, f->feeds)
        tn_set_unite(parents, arc->from, arc->to);
    for (uint32_t i = 1; i < count; i++)
        if (is_outside(pointer(f, i)))
            tn_set_unite(parents, UNKNOWN_POINTER, i);
    while (f->origins->dominators.count < FIRST_LOCAL_CLASS)
        VEC_PUSH(f->arena, f->origins->dominators, 0);
    for (uint32_t i = 1, outside = tn_set_find(parents, UNKNOWN_POINTER); i < count; i++) {
        uint32_t leader = tn_set_find(parents, i);
        if (leader != outside && !numbers[leader]) {
            numbers[leader] = f->origins->dominators.count;
            VEC_PUSH(f->arena, f->origins->dominators, 0);
        }
        pointer(f, i)->class = numbers[leader];
    }
    ARENA_DROP(f->arena, parents, count);
    ARENA_DROP(f->arena, numbers, count);
    find_class_dominators(f);
}

static void find_pointers(Model *model, Origins *origins)
{
    Arena *arena = model->arena;
    origins->roots = model->roots;
    Finder f = {arena, model, model->program, model->unit, model->flow, .origins = origins};
    VEC_RESERVE(arena, origins->pointers, UNKNOWN_POINTER + model->roots->all.count);
    add_pointer(&f, (Pointer){0});
    add_pointer(&f, (Pointer){.kind = ORIGIN_UNKNOWN});
    add_roots(&f);
    note_accesses(&f);
    VEC_SHRINK(arena, origins->pointers);
    for (uint32_t i = 1; i < origins->pointers.count; i++)
        if (pointer(&f, i)->kind != ORIGIN_NONE)
            add_origin(pointer(&f, i), i);

    Graph graph = tn_graph(arena, origins->pointers.count, f.feeds);
    propagate(&f, &graph.successors, pass_origins);
    propagate(&f, &graph.predecessors, pass_accesses);
    find_classes(&f);
    tn_lists_drop(arena, &graph.successors);
    tn_lists_drop(arena, &graph.predecessors);
    VEC_DROP(arena, f.feeds);
}

static const Origins *origins_of(Model *model, bool lists_accesses)
{
    if (!model->origins)
        model->origins = ARENA_NEW(model->arena, Origins);
    if (lists_accesses && !model->origins->access_ends)
        list_accesses(model, model->origins);
    if (!model->origins->pointers.count)
        find_pointers(model, model->origins);
    return model->origins;
}

const Origins *tn_model_origins(Model *model)
{
    return origins_of(model, true);
}

const Origins *tn_model_pointers(Model *model)
{
    return origins_of(model, false);
}

uint32_t tn_access_pointer(const Origins *origins, const Access *access)
{
    if (access->reach == REACH_SYMBOL)
        return tn_index_map_get(&origins->of_symbol,
                                pointer_key(op_at(access->symbol.unit, access->symbol.op)));
    return access->reach == REACH_VALUE ? pointer_of(origins, access->value) : UNKNOWN_POINTER;
}

uint32_t tn_access_class(const Origins *origins, const Access *access)
{
    return access->reach >= REACH_STATE
               ? CLASS_STATE
               : pointer_at(origins, tn_access_pointer(origins, access))->class;
}
