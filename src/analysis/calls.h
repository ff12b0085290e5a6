/* calls.h: the functions of a module, and which may call which.
 * A call through a value goes to a stand-in for its type, which calls each function of that type
 * whose address is taken. */
#ifndef TENURE_ANALYSIS_CALLS_H
#define TENURE_ANALYSIS_CALLS_H

#include "base/graph.h"
#include "ir/symbols.h"

typedef struct {
    Unit *unit; /* The unit that holds the op, or NULL for a stand-in. */
    OpId op;
    Unit *body;         /* NULL if it is only declared */
    const Type *type;   /* its signature */
    bool calls_unknown; /* one of its calls leads to no function */
    bool address_taken; /* something other than a function's call refers to it */
    bool
        is_replaceable; /* the linker may choose another body, so callers cannot rely on this one */
} Function;

typedef struct {
    Arena *arena;
    const Module *module;
    Symbols symbols;
    VEC(Function) functions;
    IndexMap by_node; /* from a function's op, or a stand-in's type, to its index plus one */
    Graph graph;      /* from callers to callees */
    Lists components; /* The sets of functions that call each other, callees first. */
} CallGraph;

void tn_call_graph_build(CallGraph *calls, Arena *arena, const Module *module);

/* Adds a function that has no arcs, and returns its index. */
uint32_t tn_call_graph_add(CallGraph *calls, Function function);

/* Lets a copy of a function be taken for that function. */
void tn_call_graph_alias(CallGraph *calls, OpRef copy, uint32_t function);

/* The index of the function that the op is, or NO_NODE. */
uint32_t tn_function_at(const CallGraph *calls, OpRef ref);

/* NULL unless the op is a call by name. */
static inline const Attr *callee_symbol(const Unit *u, OpId op)
{
    Ref callee = op_def(u, op)->callee;
    return callee.kind == REF_ATTR ? op_attr(u, op, callee.index) : NULL;
}

/* The index of the function that the op calls, or NO_NODE if it is unknown or the op is no call. */
uint32_t tn_callee(CallGraph *calls, const Unit *u, OpId op);

/* The place of a value among the function's arguments, or NO_NODE. */
uint32_t tn_argument_place(const Function *code, ValueId value);

bool tn_component_is_recursive(const CallGraph *calls, IndexList component);

/* Asks lowering to give a function an entry for C, even if it is private. */
#define C_INTERFACE_ATTR "llvm.emit_c_interface"

#define LINKAGE_ATTR "llvm.linkage"

/* On an argument: it was a result once, and nothing else that the function accesses overlaps it. */
#define OUT_PARAM_ATTR "bufferize.result"
#define NO_ALIAS_ATTR "llvm.noalias"

/* On a function: how its caller must align its out-parameters and its arena, in bytes. */
#define ALIGNMENT_ATTR "tenure.alignment"

/* Whether it is private, and no symbol of it reaches the linker for another file's use. Any other
 * private function is lowered to an external symbol. */
bool tn_function_is_internal(const Function *function);

/* Whether the module offers it to code elsewhere, by name. */
bool tn_function_is_exported(const Function *function);

#endif
