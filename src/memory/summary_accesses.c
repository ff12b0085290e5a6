/* summary_accesses.c: what a function may read and change, as its callers see it. */
#include "memory/origins.h"
#include "memory/uses.h"

enum { MAX_OTHERS = 16 };

static bool same_reach(const Access *a, const Access *b)
{
    if (a->reach != b->reach)
        return false;
    return a->reach == REACH_SYMBOL
               ? a->symbol.unit == b->symbol.unit && SAME(a->symbol.op, b->symbol.op)
               : a->resource == b->resource && a->family == b->family;
}

/* Past a few entries only the two widest are added, so that a call has few accesses. */
void tn_add_other_access(Arena *arena, Summary *summary, Access access)
{
    Access widest = {access.reach >= REACH_STATE ? REACH_ALL_STATE : REACH_MEMORY, access.mod_ref,
                     .operand = NO_NODE};
    bool is_full = summary->others.count >= MAX_OTHERS;
    if (!access.mod_ref)
        return;
    VEC_EACH(Access, old, summary->others) {
        if (same_reach(old, &access) || (is_full && same_reach(old, &widest))) {
            old->mod_ref |= access.mod_ref;
            return;
        }
    }
    VEC_PUSH(arena, summary->others, is_full ? widest : access);
}

static void add_pointer(const Model *model, const Pointer *pointer)
{
    Summary *summary = model->summary;
    Access access = {REACH_MEMORY, pointer->mod_ref, .operand = NO_NODE};
    if (pointer->kind == ORIGIN_GLOBAL) {
        access.reach = REACH_SYMBOL;
        access.symbol = pointer->symbol;
    }
    if (pointer->kind == ORIGIN_ARGUMENT)
        summary->arguments[value_at(model->unit, pointer->value)->place].mod_ref |=
            pointer->mod_ref;
    if (pointer->kind == ORIGIN_ALLOCATION)
        summary->allocates |= (pointer->escapes & (ESCAPE_RETURNED | ESCAPE_OUT_OF_SIGHT)) != 0;
    /* What is done to an allocation shows once others can reach it. */
    if (pointer->kind == ORIGIN_ALLOCATION
            ? pointer->escapes & ESCAPE_OUT_OF_SIGHT
            : pointer->kind == ORIGIN_GLOBAL || pointer->kind == ORIGIN_UNKNOWN)
        tn_add_other_access(model->program->arena, summary, access);
}

/* Only a loop that counts its iterations is taken to end. */
static bool has_open_cycle(const Flow *flow)
{
    for (uint32_t i = 0; i < flow->tree.reached_count; i++) {
        IndexList next = node_successors(flow, flow->tree.order[i]);
        for (uint32_t k = 0; k < next.count; k++) {
            const Node *head = node_at(flow, next.at[k]);
            const OpDef *def = head->kind == NODE_JUNCTION ? op_def(flow->unit, head->op) : NULL;
            if (flow->tree.rank[next.at[k]] <= i && (!def || (def->entry && !def->trips.hook)))
                return true;
        }
    }
    return false;
}

void tn_summarize_model_accesses(Model *model)
{
    const Unit *u = model->unit;
    const Origins *origins = tn_model_origins(model);
    Summary *summary = model->summary;
    VEC_EACH(const Pointer, pointer, origins->pointers)
        add_pointer(model, pointer);
    VEC_EACH(const Access, access, origins->accesses)
        if (access->reach >= REACH_MEMORY)
            tn_add_other_access(model->program->arena, summary, *access);
    summary->may_not_return |= has_open_cycle(model->flow);
    VEC_EACH(const uint32_t, time, model->acting_times) {
        OpId op = model->flow->moments.at[*time].op;
        const Summary *callee = tn_call_summary(model->program, u, op);
        summary->may_not_return |= callee && callee->may_not_return;
        summary->allocates |= callee && callee->allocates;
        summary->anchored |= callee ? callee->anchored : op_has_trait(u, op, TRAIT_ANCHORED);
    }
}
