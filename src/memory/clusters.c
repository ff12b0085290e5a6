/* clusters.c: finds the members, unites them, and then looks at what is done with each. */
#include "memory/clusters.h"

#include "analysis/exact_access.h"

/* An op that links containers with their elements, and one member that it is given or gives. */
typedef struct {
    OpId op;
    uint32_t member;
} Link;

typedef struct {
    Model *model;
    const Unit *unit;
    uint32_t *parents; /* by root, for union-find; root 0 stands for the caller */
    bool *is_member;
    Indices work; /* members whose successors are not members yet */
    VEC(Link) stores, calls, copies, strangers;
    bool shares_containers;
} Finder;

bool tn_has_containers(const Unit *body)
{
    for (ValueId value = {1}; body && value.index < body->values.limit; value.index++)
        if (type_is_container(value_type(body, value)))
            return true;
    return false;
}

uint32_t tn_loaded_from(const Model *model, uint32_t root)
{
    OpId op = root_op(model->roots, root);
    if (root_at(model->roots, root)->kind != ROOT_OUTSIDE || !EXISTS(op) ||
        !op_def(model->unit, op)->is_simple)
        return 0;
    OpAccess access = tn_access_of(model->unit, op);
    bool is_element = access.kind == ACCESS_LOAD && !access.wide &&
                      type_is_container(value_type(model->unit, access.address));
    return is_element ? root_of(model->roots, access.address) : 0;
}

OpRef tn_global_of(const Model *model, uint32_t root)
{
    const Unit *u = model->unit;
    OpId op = root_op(model->roots, root);
    if (!EXISTS(op) || !ref_exists(op_def(u, op)->pointer))
        return (OpRef){0};
    return tn_symbol_resolve(&model->program->calls.symbols, u, op,
                             op_attr(u, op, op_def(u, op)->pointee.index));
}

/* A pass can give such a call another callee, and more operands. */
static const Summary *followed_callee(const Model *model, OpId call)
{
    const Unit *u = model->unit;
    if (!op_plays(u, call, "call") || !model_callee(model, call)->has_clusters)
        return NULL;
    return model_callee(model, call);
}

static bool result_joins(const Model *model, OpId call, uint32_t place)
{
    const Summary *callee = followed_callee(model, call);
    return callee && (type_is_container(op_result_type(model->unit, call, place)) ||
                      tn_result_summary(callee, place)->joins_cluster);
}

bool tn_is_interface_result(const Model *model, uint32_t root)
{
    const Root *own = root_at(model->roots, root);
    return own->kind == ROOT_RESULT && result_joins(model, root_op(model->roots, root), own->place);
}

static void admit(Finder *f, uint32_t root)
{
    if (root && !f->is_member[root]) {
        f->is_member[root] = true;
        VEC_PUSH(f->model->arena, f->work, root);
    }
}

/* Unites the value's root with `*first`, which becomes that root if it is 0. */
static void join(Finder *f, uint32_t *first, ValueId value)
{
    uint32_t root = root_of(f->model->roots, value);
    admit(f, root);
    *first = *first ? *first : root;
    if (root)
        tn_set_unite(f->parents, *first, root);
}

/* An argument that the callee captures without a word on where it goes is as good as lost. */
static void link_call(Finder *f, OpId call)
{
    const Unit *u = f->unit;
    const Summary *callee = followed_callee(f->model, call), *any = model_callee(f->model, call);
    Span arguments = tn_op_group(u, call, op_def(u, call)->arguments);
    uint32_t joined = 0, stranger = 0;
    for (uint32_t i = 0; i < arguments.count; i++) {
        ValueId value = op_operand(u, call, arguments.first + i);
        ArgumentSummary argument = tn_argument_summary(any, i);
        bool is_container = type_is_container(value_type(u, value));
        if (callee && (is_container || argument.joins_cluster))
            join(f, &joined, value);
        else if (is_container ||
                 (argument.escapes & (ESCAPE_CAPTURED | ESCAPE_LOST)) == ESCAPE_CAPTURED)
            join(f, &stranger, value);
    }
    for (uint32_t i = 0; i < op_result_count(u, call); i++)
        if (result_joins(f->model, call, i))
            join(f, &joined, op_result(u, call, i));
    if (joined)
        VEC_PUSH(f->model->arena, f->calls, (Link){call, joined});
    if (stranger)
        VEC_PUSH(f->model->arena, f->strangers, (Link){call, stranger});
}

static bool reads_or_writes(const OpDef *def)
{
    return tn_def_effect(def, EFFECT_READ) || tn_def_effect(def, EFFECT_WRITE);
}

static bool copies_elements(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    const BlockWrite *copy = &def->block_write;
    return (ref_exists(copy->source) && !ref_exists(copy->length) && def->operands.count == 2) ||
           def->traits & TRAIT_RESIZES || op_plays(u, op, "clone");
}

/* The op may look at a container's shape, make a view of it, pass it on or free it. It does nothing
 * to the elements. */
static bool leaves_elements_alone(const Model *model, OpId op, uint32_t operand)
{
    const Unit *u = model->unit;
    const OpDef *def = op_def(u, op);
    if (tn_flow_passes(model->flow, op, operand) || ref_exists(def->returns))
        return true;
    for (uint32_t i = 0; i < op_result_count(u, op); i++) {
        const Alias *alias = tn_alias_of_result(u, op, i);
        const Type *type = op_result_type(u, op, i);
        bool is_alike = type_is_memref(type) && type->type == op_operand_type(u, op, operand)->type;
        if (!is_alike && (alias || type_is_pointer(type) || type_is_tensor(type)))
            return false;
    }
    return def->is_simple && !reads_or_writes(def);
}

static void link_op(Finder *f, OpId op)
{
    const Unit *u = f->unit;
    const OpDef *def = op_def(u, op);
    uint32_t first = 0;
    bool touches_elements = false;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        touches_elements |=
            type_is_container(op_operand_type(u, op, i)) && !leaves_elements_alone(f->model, op, i);
    if (!touches_elements)
        return;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        join(f, &first, op_operand(u, op, i));
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        join(f, &first, op_result(u, op, i));
    OpAccess access = def->is_simple ? tn_access_of(u, op) : (OpAccess){0};
    if (access.kind == ACCESS_STORE && !access.wide)
        VEC_PUSH(f->model->arena, f->stores, (Link){op, first});
    else if (def->is_simple && copies_elements(u, op))
        VEC_PUSH(f->model->arena, f->copies, (Link){op, first});
    else if (access.kind != ACCESS_LOAD || access.wide)
        VEC_PUSH(f->model->arena, f->strangers, (Link){op, first});
}

/* Each op that names a global container gives a root of its own. */
static void admit_roots(Finder *f)
{
    const Model *model = f->model;
    IndexMap globals = {0};
    for (uint32_t root = 1; root < model->roots->all.count; root++) {
        bool is_container = root_is_container(model, root);
        if (is_container ||
            (model->escapes[root].flags & (ESCAPE_CAPTURED | ESCAPE_LOST)) == ESCAPE_CAPTURED)
            admit(f, root);
        OpRef global = is_container ? tn_global_of(model, root) : (OpRef){0};
        if (EXISTS(global.op))
            join(f,
                 tn_index_map_slot(model->arena, &globals,
                                   pointer_key(op_at(global.unit, global.op))),
                 root_at(model->roots, root)->value);
    }
}

/* Bytes that are viewed as a container can be read, copied and handed on as bytes. */
static void admit_disguised_containers(Finder *f)
{
    VEC_EACH(const ValueId, value, f->model->roots->values) {
        uint32_t root = root_of(f->model->roots, *value);
        if (!type_is_container(value_type(f->unit, *value)) || root_is_container(f->model, root))
            continue;
        admit(f, root);
        VEC_PUSH(f->model->arena, f->strangers, (Link){value_defining_op(f->unit, *value), root});
    }
}

static void admit_holders(Finder *f)
{
    while (f->work.count) {
        uint32_t root = VEC_POP(f->work);
        IndexList fed = list_of(&f->model->graph.successors, root);
        for (uint32_t i = 0; i < fed.count; i++)
            join(f, &root, root_at(f->model->roots, fed.at[i])->value);
    }
}

static void link_caller(Finder *f)
{
    const Model *model = f->model;
    for (uint32_t root = 1; root < model->roots->all.count; root++) {
        bool is_container = root_is_container(model, root);
        bool is_given = is_container && root_at(model->roots, root)->kind == ROOT_ARGUMENT;
        if (is_given || (f->is_member[root] && model->escapes[root].flags & ESCAPE_RETURNED)) {
            tn_set_unite(f->parents, 0, root);
            f->shares_containers |= is_container;
        }
    }
}

void tn_lose_cluster(Cluster *cluster, OpId culprit)
{
    if (!EXISTS(cluster->culprit))
        cluster->culprit = culprit;
    cluster->summary.traits |= CLUSTER_IS_LOST;
}

/* A container of unknown origin may be one that other code holds too. */
static void judge_container(const Model *model, Cluster *cluster, uint32_t index, bool is_indirect)
{
    const Root *root = root_at(model->roots, index);
    const Escape *escape = &model->escapes[index];
    if (escape->flags & ESCAPE_LOST)
        tn_lose_cluster(cluster, escape->capturing_op);
    if (EXISTS(tn_global_of(model, index).op))
        cluster->summary.traits |= CLUSTER_HAS_GLOBAL;
    else if (!is_indirect && (root_is_open(root) || root->kind == ROOT_RESULT))
        tn_lose_cluster(cluster, root_op(model->roots, index));
    if (escape->flags & (ESCAPE_EXPOSED | ROOT_IS_ADOPTED))
        tn_lose_cluster(cluster, (OpId){0});
    if (root->kind == ROOT_ALLOCATION)
        cluster->summary.traits |= CLUSTER_IS_WRITTEN;
}

/* What befalls a root that comes out of memory may befall any buffer of its cluster. What befalls
 * any other has been traced back to the roots that feed it. */
static void judge_member(const Model *model, Cluster *cluster, uint32_t root)
{
    const Escape *escape = &model->escapes[root];
    bool is_indirect = tn_loaded_from(model, root) || tn_is_interface_result(model, root);
    if (root_is_container(model, root))
        judge_container(model, cluster, root, is_indirect);
    if (is_indirect && escape->flags & ESCAPE_LOST)
        tn_lose_cluster(cluster, escape->capturing_op);
    if (root_at(model->roots, root)->kind == ROOT_FUTURE)
        tn_lose_cluster(cluster, root_op(model->roots, root));
    if (is_indirect && escape->flags & ESCAPE_RELEASED)
        cluster->summary.traits |=
            escape->flags & ESCAPE_FREED ? CLUSTER_IS_FREED_BY_HAND : CLUSTER_IS_LOST;
    if (escape->flags & ESCAPE_EXPOSED)
        cluster->summary.traits |= CLUSTER_IS_EXPOSED;
}

static Clusters gather(Finder *f)
{
    Model *model = f->model;
    uint32_t count = model->roots->all.count;
    Clusters clusters = {model, .of_root = ARENA_ARRAY(model->arena, uint32_t, count)};
    uint32_t *of_set = ARENA_ARRAY(model->arena, uint32_t, count);
    for (uint32_t root = 1; root < count; root++) {
        uint32_t set = tn_set_find(f->parents, root);
        if (!f->is_member[root])
            continue;
        if (!of_set[set]) {
            VEC_PUSH(
                model->arena, clusters.all,
                (Cluster){.is_interface = !set, .shares_containers = !set && f->shares_containers});
            of_set[set] = clusters.all.count;
        }
        clusters.of_root[root] = of_set[set];
        VEC_PUSH(model->arena, cluster_of(&clusters, root)->members, root);
    }
    return clusters;
}

static void judge_links(const Finder *f, const Clusters *clusters)
{
    Model *model = f->model;
    VEC_EACH(const Link, link, f->strangers)
        tn_lose_cluster(cluster_of(clusters, link->member), link->op);
    VEC_EACH(const Link, link, f->copies)
        cluster_of(clusters, link->member)->summary.traits |= CLUSTER_MAY_SHARE;
    VEC_EACH(const Link, link, f->stores) {
        Cluster *cluster = cluster_of(clusters, link->member);
        cluster->summary.traits |= CLUSTER_IS_WRITTEN;
        VEC_PUSH(model->arena, cluster->stores, link->op);
    }
    VEC_EACH(const Link, link, f->calls) {
        Cluster *cluster = cluster_of(clusters, link->member);
        ClusterSummary callee = model_callee(model, link->op)->cluster;
        if (callee.traits & CLUSTER_IS_LOST)
            tn_lose_cluster(cluster, link->op);
        cluster->summary.traits |= callee.traits;
        cluster->summary.lists |= callee.lists;
        VEC_PUSH(model->arena, cluster->calls, link->op);
    }
}

Clusters tn_find_clusters(Model *model)
{
    uint32_t count = model->roots->all.count;
    Finder f = {model, model->unit, ARENA_ARRAY(model->arena, uint32_t, count),
                .is_member = ARENA_ARRAY(model->arena, bool, count)};
    for (uint32_t root = 0; root < count; root++)
        f.parents[root] = root;
    admit_roots(&f);
    admit_disguised_containers(&f);
    VEC_EACH(const Moment, moment, model->flow->moments) {
        if (EXISTS(moment->op) && ref_exists(op_def(f.unit, moment->op)->callee))
            link_call(&f, moment->op);
        else if (EXISTS(moment->op))
            link_op(&f, moment->op);
    }
    admit_holders(&f);
    link_caller(&f);
    Clusters clusters = gather(&f);
    judge_links(&f, &clusters);
    VEC_EACH(Cluster, cluster, clusters.all) {
        VEC_EACH(const uint32_t, root, cluster->members)
            judge_member(model, cluster, *root);
    }
    return clusters;
}

static void summarize_results(const Clusters *clusters, OpId op)
{
    const Model *model = clusters->model;
    Span span = tn_op_group(model->unit, op, op_def(model->unit, op)->returns);
    for (uint32_t i = 0; i < span.count && i < model->summary->result_count; i++)
        model->summary->results[i].joins_cluster |=
            clusters->of_root[root_of(model->roots, op_operand(model->unit, op, span.first + i))];
}

void tn_summarize_clusters(const Clusters *clusters)
{
    const Model *model = clusters->model;
    VEC_EACH(const Cluster, cluster, clusters->all) {
        if (!cluster->is_interface)
            continue;
        model->summary->cluster.traits |= cluster->summary.traits;
        model->summary->cluster.lists |= cluster->summary.lists;
        VEC_EACH(const uint32_t, member, cluster->members) {
            const Root *root = root_at(model->roots, *member);
            if (root->kind == ROOT_ARGUMENT)
                model->summary->arguments[root->place].joins_cluster = true;
        }
    }
    VEC_EACH(const OpId, op, model->returns)
        summarize_results(clusters, *op);
}
