/* signature.h: all the ops that must agree on a function's signature, and the edits to them. */
#ifndef TENURE_PASS_SIGNATURE_SIGNATURE_H
#define TENURE_PASS_SIGNATURE_SIGNATURE_H

#include "analysis/calls.h"
#include "pass/build.h"
#include "pass/pass.h"

/* A value is traced back through at most this many ops. Dead code may hold a cycle of them. */
enum { MOST_STEPS = 64 };

typedef struct {
    Unit *unit;
    OpId op;
} CallSite;

typedef struct {
    const Function *code;
    VEC(CallSite) calls;
    OpIds returns;        /* those that cannot run too */
    const char *obstacle; /* why it must stay as it is, or NULL */
} Signature;

/* By function. */
Signature *tn_signatures(const PassRun *run, CallGraph *calls, bool may_change_public);

/* The first reason stays. */
static inline void keep_signature(Signature *signature, const char *reason)
{
    signature->obstacle = signature->obstacle ? signature->obstacle : reason;
}

bool tn_is_public(const Function *code);

/* Reports the obstacle. A remark needs --remarks. */
void tn_explain_obstacle(const Signature *signature, Severity severity);

/* The operand of the cast that defines the value, or none. */
ValueId tn_cast_source(const Unit *u, ValueId value);

/* The value as this type, by a cast if it has another. */
ValueId tn_build_as(Builder *b, ValueId value, const Type *type);

/* The dictionaries in a function's or a call's "arg_attrs" or "res_attrs", `count` of them. */
Attrs tn_attr_list(Arena *arena, const Unit *u, OpId op, const char *name, uint32_t count);
void tn_set_attr_list(Unit *u, OpId op, const char *name, Attrs list);

/* Takes results out of the function's type, its returns and its calls, where nothing may use them
 * any more. The inputs become those of its entry block. */
void tn_drop_results(Arena *arena, const Signature *signature, const bool *dropped);

#endif
