/* outside.c: code that is in no function's body. A region of an isolated op, such as a kernel or a
 * global's initializer, is checked as a function that borrows its arguments and returns no buffer.
 * Nothing says when the ops of a module or another graph region run, so their buffers are unproved.
 */
#include "inspect/check/inquiry.h"

static bool owns_buffers(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    bool has_buffer = op_takes(u, op, type_is_buffer) || op_gives(u, op, type_is_buffer);
    return tn_def_allocates_or_frees(def) ? has_buffer || op_region_count(u, op)
                                          : has_buffer && ref_exists(def->callee);
}

static void doubt_buffers(Checker *checker, const Unit *u)
{
    FOR_EACH_OP_IN_UNIT(op, u) {
        if (owns_buffers(u, op) || op_has_trait(u, op, TRAIT_STACK_RESTORE)) {
            tn_add_plain_doubt(checker, DOUBT_ESCAPE, (OpRef){u, op},
                               "a buffer cannot be followed outside the body of a known function");
            return;
        }
    }
}

/* Each region costs the size of the whole unit, so only a few are checked one by one. */
static bool runs_in_order(const Unit *u, uint32_t first)
{
    const OpDef *def = op_def(u->parent, u->owner);
    uint32_t count = op_region_count(u->parent, u->owner);
    if (def->traits & TRAIT_SYMBOL_TABLE || count > MAX_REGION_DEFS)
        return false;
    for (uint32_t i = first; i < count; i++)
        if (tn_op_region_def(def, i)->flags & REGION_GRAPH)
            return false;
    return true;
}

static void check_region(Checker *checker, Unit *u, uint32_t place)
{
    BlockId entry = op_entry_block(u->parent, u->owner, place);
    if (!EXISTS(entry))
        return;
    Types inputs = {0};
    for (uint32_t i = 0; i < block_argument_count(u, entry); i++)
        VEC_PUSH(checker->arena, inputs, value_type(u, block_argument(u, entry, i)));
    Function function = {u->parent, u->owner, u,
                         .type = tn_function_type(checker->ctx, inputs, (Types){0})};
    Contract contract = tn_plain_contract(checker, function.type, false);
    checker->verdict.function_count += tn_has_roots(u, OF_BUFFERS);
    tn_check_body(&(Inquiry){checker, .unit = u, &function, &contract, .is_exposed = true,
                             .is_outside = true},
                  place);
}

void tn_check_code_outside_functions(Checker *checker, Unit *u)
{
    if (!EXISTS(u->owner))
        return;
    uint32_t first = ref_exists(op_def(u->parent, u->owner)->signature);
    uint32_t count = op_region_count(u->parent, u->owner);
    if (!runs_in_order(u, first) && first < count)
        doubt_buffers(checker, u);
    else
        for (uint32_t place = first; place < count; place++)
            check_region(checker, u, place);
}
