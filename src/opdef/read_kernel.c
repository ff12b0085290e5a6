/* read_kernel.c: the statements that make an op a kernel, or a counter in a kernel's body. */
#include "opdef/reader.h"

/* With this order, an operand's place on the op is also its place in the kernel and in the body. */
static Ref read_next_operand(Reader *r, uint32_t place)
{
    Ref group = tn_read_ref(r, AN_OPERAND);
    if (!r->failed && group.index != place)
        tn_read_error(r, group.name.at,
                      "a kernel names the op's first operands, in the order of their declaration");
    return group;
}

/* kernel ::= operand* 'to' operand 'at' call 'any-layout'? 'takes-scalars'? ('remaps' attr)?
 *            ('if' call)? */
static void read_kernel(Reader *r)
{
    KernelDef *kernel = &r->op->kernel;
    uint32_t count = 0;
    while (r->token.kind != TOKEN_END && !tn_read_is(r, "to")) {
        Ref group = read_next_operand(r, count);
        kernel->inputs = count++ ? kernel->inputs : group;
    }
    tn_read_expect(r, "to");
    kernel->outputs = read_next_operand(r, count);
    tn_read_expect(r, "at");
    kernel->subscripts = tn_read_call_in(r, IN_KERNEL);
    kernel->any_layout = tn_read_accept(r, "any-layout");
    kernel->takes_scalars = tn_read_accept(r, "takes-scalars");
    if (r->is_built_in && tn_read_accept(r, "remaps"))
        kernel->maps = tn_read_ref(r, AN_ATTR);
    if (tn_read_accept(r, "if"))
        kernel->test = tn_read_call_in(r, IN_CONDITION);
}

/* counts ::= attr */
static void read_counts(Reader *r)
{
    r->op->counter = tn_read_ref(r, AN_ATTR);
    r->op->traits |= TRAIT_ANCHORED;
}

bool tn_read_kernel(Reader *r)
{
    static const Statement STATEMENTS[] = {{"kernel", read_kernel}, {"counts", read_counts}, {0}};
    return tn_read_one_of(r, STATEMENTS);
}
