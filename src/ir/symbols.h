/* symbols.h: finds the op that a symbol names. Each table is indexed when it is first asked, so a
 * cache holds only while no symbol is added, renamed or erased. */
#ifndef TENURE_IR_SYMBOLS_H
#define TENURE_IR_SYMBOLS_H

#include "ir/ir.h"

typedef struct Symbols {
    Arena *arena;
    const struct Symbols *shared; /* another thread's cache, which is only read; or NULL */
    IndexMap by_table;            /* from a table op's node to its place in `tables`, plus one */
    VEC(IndexMap) tables;         /* from an interned name to the index of an op */
    IndexMap attempts;            /* from a stem to how many names tn_fresh_symbol has made of it */
} Symbols;

/* The string that names the op, or NULL. */
const Attr *tn_symbol_name(const Unit *u, OpId op);

/* Whether only ops in the same symbol table can refer to it. */
bool tn_symbol_is_private(const Unit *u, OpId op);

/* What a definition file declares of this op, if it is a function with no body; or NULL. Its parts
 * have been verified against a builtin function type, but against no other kind. */
const OpDef *tn_external_def(const Unit *u, OpId op);

/* The first op in `table` with this name, or none. */
OpRef tn_symbol_in(Symbols *symbols, OpRef table, const Attr *name);

/* Indexes a table now, for the caches that will share this one. */
void tn_symbols_index(Symbols *symbols, OpRef table);

/* A name such as `f_suffix` or `f_suffix1`, for a symbol beside this one. It is not in their table,
 * and this cache has not given it out before. */
const Attr *tn_fresh_symbol(Symbols *symbols, OpRef beside, const char *suffix);

/* Follows @a::@b from the table around `user`. None if a step fails. */
OpRef tn_symbol_resolve(Symbols *symbols, const Unit *u, OpId user, const Attr *reference);

/* Whether an undefined op around `user` may be a table, so that a failed lookup proves nothing. */
bool tn_symbol_scope_is_unsure(const Unit *u, OpId user);

#endif
