/* verify.h: checks that IR is well formed, and gives hooks the means to add their own rules.
 * Verification stops at the first error. Every function here returns false once it has reported. */
#ifndef TENURE_IR_VERIFY_H
#define TENURE_IR_VERIFY_H

#include "ir/hook.h"
#include "ir/symbols.h"

/* Writes a type or attribute for a message. It comes from the printer, a layer above this one. */
typedef const char *(*Speller)(Context *ctx, Arena *arena, const Attr *attr);

struct Verifier {
    Context *ctx;
    Arena *scratch; /* emptied as the verifier leaves each unit */
    Symbols symbols;
    Speller speller;
    uint8_t *shapes; /* says for each shape how much of its check later ops can skip */
};

bool tn_verify(Context *ctx, const Module *module, Speller speller);

/* Reports "'dialect.op' op ..." at the op. */
bool tn_verify_error(Verifier *v, const Unit *u, OpId op, const char *format, ...)
    PRINTF_LIKE(4, 5);

static inline const char *spell(Verifier *v, const Attr *attr)
{
    return v->speller(v->ctx, v->scratch, attr);
}

/* The types of a run of operands or results, or of a block's arguments. */
Types tn_span_types(Arena *arena, const Unit *u, OpId op, RefKind kind, Span span);
Types tn_group_types(Arena *arena, const Unit *u, OpId op, Ref group);
Types tn_argument_types(Arena *arena, const Unit *u, BlockId block);
Types tn_function_inputs(const Type *function);
Types tn_function_results(const Type *function);

/* Checks that `given` matches `wanted`. The message reads "passes ... to RECEIVER, which takes". */
bool tn_verify_passed(Verifier *v, const Unit *u, OpId op, Types given, Types wanted,
                      const char *receiver);

/* The op that an attribute's symbol names, in `found`. That is none, with no error, if an undefined
 * op may hide it. */
bool tn_verify_symbol(Verifier *v, const Unit *u, OpId op, const Attr *reference, OpRef *found);

/* Checks a function's inputs and results, if it has no body and a definition file describes it. */
bool tn_verify_external(Verifier *v, const Unit *u, OpId op, Types inputs, Types results);

/* How many of the values that a region yields, or of the results, the op's flow carries. With an
 * `uncarried-result`, a list that has one value for each result starts with one that it does not.
 */
uint32_t tn_carried_count(const Unit *u, OpId op, uint32_t passed);

/* For the walk in verify.c: what an op's definition asks before its regions are walked, and after.
 */
bool tn_verify_structure(Verifier *v, const Unit *u, OpId op);
bool tn_verify_parent(Verifier *v, const Unit *u, OpId op); /* is one step of the call above */
bool tn_verify_flow(Verifier *v, const Unit *u, OpId op);
bool tn_verify_claims(Verifier *v, const Unit *u, OpId op);

#endif
