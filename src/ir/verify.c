/* verify.c: walks the module, checking blocks, dominance and symbol tables, in O(ops + uses).
 *
 * The walk follows the text. It keeps each region on the path to the current op open, with the op
 * of that region that the path goes through. A use is valid if its value's region is open, and the
 * definition dominates that op. In this example %a is valid in the branch, because it comes before
 * the `scf.if`, while %b is not valid after it, because its region has been closed:
 *
 *     %a = ...
 *     scf.if %c { %b = use(%a) }
 *     use(%b)
 *
 * Most uses need only a look at one flag, which says that their value's block dominates the current
 * op. The walk recurses once for each level of regions, which MAX_NESTING bounds. What a definition
 * asks of one op is in the other verify_*.c files. */
#include "ir/verify.h"

#include <assert.h>
#include <stdatomic.h>

#include "base/graph.h"
#include "ir/team.h"

/* A region on the path from the unit's top to the op being checked. */
typedef struct {
    OpId current; /* its op on that path; none if the region is not on it */
    bool is_graph;
    const Dominators *tree; /* NULL for a single block */
} OpenRegion;

typedef struct {
    Verifier *verifier;
    const Unit *unit;
    OpenRegion *regions;
    uint32_t *block_numbers;
    BlockId *value_blocks; /* the block of each value that the walk has passed */
    bool *in_force;        /* by block: its values so far dominate the current op */
    bool reachable;        /* MLIR checks no dominance in code that cannot run */
} Walk;

static bool verify_op(Walk *w, OpId op);

static bool is_available(const Walk *w, ValueId value)
{
    const Unit *u = w->unit;
    BlockId defining = value_block(u, value);
    if (!EXISTS(defining))
        return false;
    const OpenRegion *region = &w->regions[block_at(u, defining)->region.index];
    if (!EXISTS(region->current))
        return false;
    if (!w->reachable || region->is_graph)
        return true;
    BlockId here = op_at(u, region->current)->block;
    if (SAME(defining, here)) {
        OpId def = value_defining_op(u, value);
        return !EXISTS(def) || tn_op_precedes(u, def, region->current);
    }
    uint32_t above = w->block_numbers[defining.index];
    return is_reached(region->tree, above) &&
           dominates(region->tree, above, w->block_numbers[here.index]);
}

static bool verify_operands(const Walk *w, OpId op)
{
    const Unit *u = w->unit;
    const Use *uses = op_uses(u, op);
    for (uint32_t i = 0, count = op_operand_count(u, op); i < count; i++) {
        ValueId value = uses[i].value;
        if (w->in_force[w->value_blocks[value.index].index] || is_available(w, value))
            continue;
        tn_op_report(u, op, SEVERITY_ERROR, "operand #%u does not dominate this use", i);
        if (EXISTS(value_defining_op(u, value)))
            tn_op_report(u, value_defining_op(u, value), SEVERITY_NOTE, "operand defined here");
        return false;
    }
    return true;
}

static bool verify_position(const Walk *w, OpId op)
{
    const Unit *u = w->unit;
    bool ends_block = op_has_trait(u, op, TRAIT_TERMINATOR) || op_successor_count(u, op);
    if (ends_block && EXISTS(op_at(u, op)->next))
        return tn_verify_error(w->verifier, u, op, "must be the last operation in its block");
    return true;
}

/* An op with no definition may be a terminator. */
static bool verify_ending(const Walk *w, OpRef owner, BlockId block)
{
    const Unit *u = w->unit;
    OpId last = block_at(u, block)->last;
    if (!EXISTS(last))
        return tn_verify_error(w->verifier, owner.unit, owner.op,
                               "has an empty block, which needs a terminator");
    if (op_has_trait(u, last, TRAIT_DEFINED) && !op_has_trait(u, last, TRAIT_TERMINATOR))
        return tn_verify_error(w->verifier, u, last, "ends a block, but is not a terminator");
    return true;
}

static bool verify_successors(const Walk *w, RegionId region)
{
    const Unit *u = w->unit;
    FOR_EACH_BLOCK(block, u, region) {
        OpId last = block_at(u, block)->last;
        for (uint32_t i = 0; EXISTS(last) && i < op_successor_count(u, last); i++) {
            BlockId target = op_successor(u, last, i);
            if (!SAME(block_at(u, target)->region, region))
                return tn_verify_error(w->verifier, u, last, "branches out of its region");
            if (SAME(target, region_at(u, region)->first))
                return tn_verify_error(w->verifier, u, last,
                                       "branches to its region's entry block");
        }
    }
    return true;
}

static const Dominators *block_dominators(const Walk *w, RegionId region)
{
    const Unit *u = w->unit;
    Arena *scratch = w->verifier->scratch;
    uint32_t count = 0;
    FOR_EACH_BLOCK(block, u, region)
        w->block_numbers[block.index] = count++;
    Arcs arcs = {0};
    FOR_EACH_BLOCK(block, u, region) {
        OpId last = block_at(u, block)->last;
        for (uint32_t i = 0; EXISTS(last) && i < op_successor_count(u, last); i++)
            VEC_PUSH(scratch, arcs,
                     (Arc){w->block_numbers[block.index],
                           w->block_numbers[op_successor(u, last, i).index]});
    }
    Graph graph = tn_graph(scratch, count, arcs);
    Dominators tree = tn_dominators(scratch, &graph);
    return arena_copy(scratch, &tree, sizeof tree);
}

static Walk start_walk(Verifier *v, const Unit *u)
{
    return (Walk){v,
                  u,
                  ARENA_ARRAY(v->scratch, OpenRegion, u->regions.limit),
                  ARENA_ARRAY(v->scratch, uint32_t, u->blocks.limit),
                  ARENA_ARRAY(v->scratch, BlockId, u->values.limit),
                  ARENA_ARRAY(v->scratch, bool, u->blocks.limit),
                  true};
}

typedef struct {
    const Verifier *main;
    Verifier *seats[MAX_SEATS];
    atomic_bool failed;
} Sharing;

static void verify_batch(const Unit *view, OpIds ops, void *data)
{
    Sharing *sharing = data;
    Context *ctx = view->ctx;
    Verifier *v = sharing->seats[ctx->seat];
    if (!v) {
        Arena *lasting = tn_helper_arena(ctx);
        v = sharing->seats[ctx->seat] = ARENA_NEW(lasting, Verifier);
        *v = (Verifier){.ctx = ctx,
                        .symbols = {.arena = lasting, .shared = &sharing->main->symbols},
                        .speller = sharing->main->speller};
        v->shapes = ARENA_ARRAY(lasting, uint8_t, view->module->op_shape_count + 1);
    }
    v->scratch = tn_scratch_open(ctx);
    Walk w = start_walk(v, view);
    VEC_EACH(const OpId, op, ops)
        if (!sharing->failed && !verify_op(&w, *op))
            sharing->failed = true;
    tn_clear_messages(&ctx->diagnostics);
    tn_scratch_close(ctx, v->scratch);
}

/* Threads only prove a module's ops sound. If one is not, the plain walk finds the first error. */
static bool is_proved_by_threads(const Walk *w)
{
    Sharing sharing = {.main = w->verifier};
    return tn_share_ops(w->unit, verify_batch, &sharing) && !sharing.failed;
}

static bool verify_block(Walk *w, OpenRegion *open, BlockId block)
{
    const Unit *u = w->unit;
    if (u->has_inner_units && is_proved_by_threads(w))
        return true;
    w->in_force[block.index] = true;
    VEC_EACH(const ValueId, argument, block_at(u, block)->arguments)
        w->value_blocks[argument->index] = block;
    FOR_EACH_OP(op, u, block) {
        open->current = op;
        if (!verify_op(w, op))
            return false;
        for (uint32_t i = 0, count = op_result_count(u, op); i < count; i++)
            w->value_blocks[op_result(u, op, i).index] = block;
    }
    return true;
}

static bool verify_region(Walk *w, OpRef owner, uint32_t place)
{
    const Unit *u = w->unit;
    RegionId region = op_region(owner.unit, owner.op, place);
    const RegionDef *def = tn_op_region_def(op_def(owner.unit, owner.op), place);
    bool many = region_has_many_blocks(u, region), was_reachable = w->reachable;
    uint32_t flags = def ? def->flags : REGION_GRAPH | REGION_NO_TERMINATOR;
    if (!verify_successors(w, region))
        return false;

    OpenRegion *open = &w->regions[region.index];
    open->is_graph = !many && flags & REGION_GRAPH;
    open->tree = many ? block_dominators(w, region) : NULL;
    FOR_EACH_BLOCK(block, u, region) {
        w->reachable =
            was_reachable && (!many || is_reached(open->tree, w->block_numbers[block.index]));
        if (!verify_block(w, open, block))
            return false;
        w->in_force[block.index] = SAME(block, region_at(u, region)->first);
        if ((many || !(flags & REGION_NO_TERMINATOR)) && !verify_ending(w, owner, block))
            return false;
    }
    w->in_force[region_at(u, region)->first.index] = false;
    open->current = (OpId){0};
    w->reachable = was_reachable;
    return true;
}

static bool verify_regions(Walk *w, OpRef owner)
{
    for (uint32_t i = 0; i < op_region_count(owner.unit, owner.op); i++)
        if (!verify_region(w, owner, i))
            return false;
    return true;
}

static bool verify_unit(Verifier *v, OpRef owner)
{
    const Unit *body = op_body(owner.unit, owner.op);
    unit_prefetch(body);
    ArenaMark mark = arena_mark(v->scratch);
    Walk w = start_walk(v, body);
    bool ok = verify_regions(&w, owner);
    tn_arena_release(v->scratch, mark);
    return ok;
}

static bool verify_symbol_table(Verifier *v, OpRef table)
{
    const Unit *u = op_body(table.unit, table.op);
    FOR_EACH_BLOCK(block, u, op_region(table.unit, table.op, 0)) {
        FOR_EACH_OP(op, u, block) {
            const Attr *name = tn_symbol_name(u, op);
            OpId first = name ? tn_symbol_in(&v->symbols, table, name).op : op;
            if (SAME(first, op))
                continue;
            tn_op_report(u, op, SEVERITY_ERROR, "redefinition of symbol named '%.*s'",
                         TEXT_ARG(name->text));
            tn_op_report(u, first, SEVERITY_NOTE, "see existing symbol definition here");
            return false;
        }
    }
    return true;
}

static bool run_check(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    return !call->hook->verify || call->hook->verify(v, u, op, call);
}

static bool verify_meaning(Verifier *v, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    ArenaMark mark = arena_mark(v->scratch);
    bool ok = tn_verify_flow(v, u, op) &&
              (!context_registry(v->ctx)->has_users_files || tn_verify_claims(v, u, op));
    VEC_EACH(const Call *const, call, def->format_calls)
        ok = ok && run_check(v, u, op, *call);
    VEC_EACH(const Call, call, def->checks)
        ok = ok && run_check(v, u, op, call);
    arena_release(v->scratch, mark);
    return ok;
}

static bool verify_definition(Walk *w, OpId op)
{
    Verifier *v = w->verifier;
    OpRef self = {w->unit, op};
    bool defined = op_has_trait(w->unit, op, TRAIT_DEFINED);
    if (defined && !tn_verify_structure(v, w->unit, op))
        return false;
    if (op_region_count(w->unit, op)) {
        if (op_has_trait(w->unit, op, TRAIT_SYMBOL_TABLE) && !verify_symbol_table(v, self))
            return false;
        if (!(op_extra(w->unit, op)->body ? verify_unit(v, self) : verify_regions(w, self)))
            return false;
    }
    return !defined || verify_meaning(v, w->unit, op);
}

enum { SHAPE_UNSEEN, SHAPE_WELL_FORMED, SHAPE_SOUND };

/* Whether anything but its own attributes and types can make the op wrong. */
static bool depends_on_its_place(const Verifier *v, const OpDef *def)
{
    bool depends = def->parents.count || ref_exists(def->callee) || ref_exists(def->returns) ||
                   context_registry(v->ctx)->has_users_files;
    VEC_EACH(const Call *const, call, def->format_calls)
        depends |= (*call)->hook->looks_around;
    VEC_EACH(const Call, call, def->checks)
        depends |= call->hook->looks_around;
    return depends;
}

static bool verify_by_shape(Walk *w, OpId op)
{
    Verifier *v = w->verifier;
    const OpShape *shape = op_shape(w->unit, op);
    uint8_t *known = &v->shapes[shape->number];
    if (*known == SHAPE_SOUND) {
        assert(verify_definition(w, op)); /* or else a hook fails to say that it looks around */
        return true;
    }
    if (*known == SHAPE_WELL_FORMED)
        return tn_verify_parent(v, w->unit, op) && verify_meaning(v, w->unit, op);
    if (!(shape->def->traits & TRAIT_SYMBOL))
        *known = depends_on_its_place(v, shape->def) && shape->def->traits & TRAIT_DEFINED
                     ? SHAPE_WELL_FORMED
                     : SHAPE_SOUND;
    return verify_definition(w, op);
}

static bool verify_op(Walk *w, OpId op)
{
    return verify_operands(w, op) && verify_position(w, op) &&
           (op_shape(w->unit, op)->number ? verify_by_shape(w, op) : verify_definition(w, op));
}

bool tn_verify(Context *ctx, const Module *module, Speller speller)
{
    Verifier v = {.ctx = ctx, .scratch = tn_scratch_open(ctx), .speller = speller};
    v.symbols.arena = tn_scratch_open(ctx);
    v.shapes = ARENA_ARRAY(v.symbols.arena, uint8_t, module->op_shape_count + 1);
    bool ok = verify_definition(&(Walk){.verifier = &v, .unit = module->top}, module->root);
    tn_scratch_close(ctx, v.scratch);
    return ok;
}
