/* frees.c: builds each planned free, under its condition. A straight region, such as that of
 * memref.alloca_scope, cannot be lowered with a conditional inside, so there a function holds it:
 *
 *     call @f_free(%owned, %buffer)        func.func private @f_free(%owned, %buffer) {
 *                                            scf.if %owned { memref.dealloc %buffer } */
#include "pass/dealloc/frees.h"

#include "pass/build_function.h"
#include "pass/build_memory.h"

static Allocator allocator_at(const Ownership *o, uint32_t place)
{
    return o->model->program->allocators->at[place];
}

static ValueId buffer_to_free(const Ownership *o, Builder *b, const PlannedFree *planned)
{
    const Root *root = root_at(o->model->roots, planned->root);
    Allocator allocator = allocator_at(o, planned->allocator);
    ValueId buffer = root->value;
    if (type_is_future(value_type(b->unit, buffer)))
        buffer = tn_named(b, tn_build_unary(b, "await", buffer, value_type(b->unit, buffer)->type),
                          "awaited");
    buffer = tn_build_in_space(b, buffer, allocator.space);
    return planned->may_be_view ? tn_build_base(b, allocator, buffer) : buffer;
}

/* A free that is planned for a return goes just before it, after the copies. */
static Builder builder_for(const Ownership *o, Emitter *e, const PlannedFree *planned)
{
    uint32_t times = o->model->flow->moments.count;
    if (planned->time >= times) {
        OpId cause = root_op(o->model->roots, planned->root);
        uint32_t defined = root_at(o->model->roots, planned->root)->time;
        return (Builder){e->unit, cursor_at_end(tn_cleanup_block(&o->exits, planned->time - times)),
                         EXISTS(cause) ? cause : tn_flow_op_near(o->model->flow, defined)};
    }
    OpId last = o->model->flow->moments.at[planned->time].op;
    if (tn_flow_has_room(o->model->flow, planned->time))
        return tn_emit_at(e, planned->time, root_op(o->model->roots, planned->root));
    return (Builder){e->unit, cursor_before(e->unit, last), last};
}

static void call_guarded_free(const Ownership *o, Builder *b, const PlannedFree *planned,
                              ValueId flag)
{
    ValueIds operands = {(ValueId[]){flag, buffer_to_free(o, b, planned)}, 2, 2};
    OpId call = tn_build(b, tn_role(b, "call"), &operands, 1, (Types){0}, NULL);
    VEC_PUSH(o->model->program->arena, o->convention->guarded_frees,
             (GuardedFree){call, planned->allocator});
}

/* Frees in a row that have one time and one condition share a conditional. */
void tn_emit_frees(const Ownership *o, Emitter *e)
{
    const PlannedFree *previous = NULL;
    Builder b = {0};
    VEC_EACH(const PlannedFree, planned, o->frees) {
        TermId condition = term_simplified(&o->terms, planned->condition);
        if (SAME(condition, TERM_FALSE))
            continue;
        bool is_sure = SAME(condition, TERM_TRUE);
        bool joins_previous = previous && previous->time == planned->time && !is_sure &&
                              SAME(condition, term_simplified(&o->terms, previous->condition));
        if (!joins_previous)
            b = builder_for(o, e, planned);
        if (!joins_previous && !is_sure) {
            const Flow *flow = o->model->flow;
            ValueId flag =
                tn_emitted(e, planned->condition, root_node(o->model->roots, planned->root));
            if (planned->time < flow->moments.count &&
                tn_flow_is_straight(flow, node_of_time(flow, planned->time))) {
                call_guarded_free(o, &b, planned, flag);
                continue;
            }
            b = tn_build_region(&b, tn_build_conditional(&b, flag, (Types){0}), 0);
        }
        tn_build_free(&b, allocator_at(o, planned->allocator), buffer_to_free(o, &b, planned));
        previous = planned;
    }
}

static void add_free_function(OpRef beside, const Attr *name, const Type *type, Allocator allocator)
{
    Builder outside = builder_before(beside);
    Types inputs = {(const Type *[]){outside.unit->ctx->bool_type, type}, 2, 2};
    Builder b = tn_build_internal_function(&outside, name, inputs);
    ValueId flag = tn_named(&b, block_argument(b.unit, b.at.block, 0), "owned");
    ValueId buffer = tn_named(&b, block_argument(b.unit, b.at.block, 1), "buffer");
    b = tn_build_region(&b, tn_build_conditional(&b, flag, (Types){0}), 0);
    tn_build_free(&b, allocator, buffer);
}

/* The calls of one unit share a function for each type and allocator. */
void tn_add_free_functions(Conventions *all, Unit *u, const Convention *convention)
{
    IndexMap types = {0}, made = {0};
    Attrs callees = {0};
    VEC_EACH(const GuardedFree, each, convention->guarded_frees) {
        const Type *type = op_operand_type(u, each->call, 1);
        uint32_t *number = tn_index_map_slot(all->program->arena, &types, pointer_key(type));
        *number = *number ? *number : types.count;
        uint32_t *place =
            tn_index_map_slot(all->program->arena, &made, pair_key(*number, each->allocator));
        if (!*place) {
            OpRef beside = tn_symbol_around(u);
            const Attr *name = tn_fresh_symbol(&all->program->calls.symbols, beside, "free");
            add_free_function(beside, name, type, all->program->allocators->at[each->allocator]);
            VEC_PUSH(all->program->arena, callees, tn_symbol_attr(u->ctx, name->text));
            *place = callees.count;
        }
        tn_op_set_attr(u, each->call, op_def(u, each->call)->callee.index, callees.at[*place - 1]);
    }
}
