/* assumptions.c: lists what a proof takes on trust from code that it cannot see, with its names. */
#include "inspect/check/pointers.h"

enum { LONGEST_NAME = 80 };

static const struct {
    const char *kind, *claim;
} ASSUMPTIONS[ASSUMPTION_COUNT] = {
    [ASSUME_EXTERNAL] = {"external-function", "external functions keep and free no buffer that "
                                              "they are given, and return only new ones"},
    [ASSUME_REPLACEABLE] = {"replaceable-function",
                            "bodies that the linker may put in place of the module's own keep and "
                            "free no buffer that they are given, and return only new ones"},
    [ASSUME_INDIRECT] = {"indirect-call",
                         "functions elsewhere that are called through a value keep and free no "
                         "buffer that they are given, and return only new ones"},
    [ASSUME_DESCRIBED] = {"described-function",
                          "external functions with a definition do what it says"},
    [ASSUME_UNDECLARED] = {"undeclared-op",
                           "ops with no declared effects allocate and free nothing"},
    [ASSUME_AWAITED] = {"awaited-work", "work that an op leaves running has ended by the last op "
                                        "before a free that may wait for it"},
    [ASSUME_PRIVATE] = {"private-function",
                        "only the module calls private functions that may break the ABI"},
    [ASSUME_NOT_REENTERED] = {"not-reentered", "a function that keeps a pointer in a global of its "
                                               "own is not called again while it runs"},
};

/* A name may hold any bytes. Quotes and escapes, as MLIR writes them, keep it to one line of ASCII
 * that cannot be taken for the words around it. */
static const char *spelled(Arena *arena, const char *sigil, Text name)
{
    VEC(char) escaped = {0};
    bool is_bare = name.size && name.size <= LONGEST_NAME && is_letter(name.at[0]);
    for (size_t i = 0; i < name.size && i < LONGEST_NAME; i++) {
        uint8_t c = (uint8_t)name.at[i];
        is_bare &= is_word_char(name.at[i]);
        bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
        VEC_PUSH(arena, escaped, is_plain ? name.at[i] : '\\');
        for (int shift = 4; !is_plain && shift >= 0; shift -= 4)
            VEC_PUSH(arena, escaped, "0123456789ABCDEF"[c >> shift & 15]);
    }
    VEC_PUSH(arena, escaped, '\0');
    const char *quote = is_bare ? "" : "\"";
    return tn_text_format(arena, "%s%s%s%s%s", sigil, quote, escaped.at, quote,
                          name.size > LONGEST_NAME ? "..." : "")
        .at;
}

static void assume(Checker *checker, AssumptionKind kind, const char *sigil, Text name)
{
    Assumption *assumption = &checker->verdict.assumptions[kind];
    assumption->kind = ASSUMPTIONS[kind].kind;
    assumption->claim = ASSUMPTIONS[kind].claim;
    if (!sigil)
        return;
    const void **seen = tn_text_map_slot(checker->arena, &checker->assumed[kind], name);
    if (!*seen)
        VEC_PUSH(checker->arena, assumption->names, spelled(checker->arena, sigil, name));
    *seen = assumption;
}

void tn_assume_awaited(Checker *checker, const Unit *u, OpId exposer)
{
    uint32_t callee = tn_callee(&checker->calls, u, exposer);
    const Function *function = callee == NO_NODE ? NULL : &checker->calls.functions.at[callee];
    const Attr *name =
        function && function->unit ? tn_symbol_name(function->unit, function->op) : NULL;
    assume(checker, ASSUME_AWAITED, name ? "@" : "", name ? name->text : op_def(u, exposer)->name);
}

void tn_assume_not_reentered(Checker *checker, const Function *function)
{
    const Attr *name = tn_symbol_name(function->unit, function->op);
    assume(checker, ASSUME_NOT_REENTERED, name ? "@" : NULL, name ? name->text : (Text){0});
}

void tn_assume_frees_nothing(Checker *checker, const OpDef *def)
{
    assume(checker, ASSUME_UNDECLARED, "", def->name);
}

void tn_assume_of_function(Checker *checker, const Function *function)
{
    const Attr *name = function->unit ? tn_symbol_name(function->unit, function->op) : NULL;
    if (!name)
        assume(checker, ASSUME_INDIRECT, NULL, (Text){0});
    else if (function->is_replaceable && function->body)
        assume(checker, ASSUME_REPLACEABLE, "@", name->text);
    else if (!function->body)
        assume(checker,
               tn_external_def(function->unit, function->op) ? ASSUME_DESCRIBED : ASSUME_EXTERNAL,
               "@", name->text);
}

static bool has_port(const Unit *u, OpId op, bool (*is_wanted)(const Type *))
{
    return op_takes(u, op, is_wanted) || op_gives(u, op, is_wanted);
}

static bool is_no_memref_pointer(const Type *type)
{
    return type_is_pointer(type) && !type_is_memref(type);
}

static void assume_of_op(Checker *checker, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (tn_is_followed_call(checker, u, op)) {
        assume(checker, ASSUME_DESCRIBED, "@", tn_called_def(checker, u, op)->name);
    } else if (ref_exists(def->callee) && has_port(u, op, type_is_pointer)) {
        uint32_t callee = tn_callee(&checker->calls, u, op);
        tn_assume_of_function(checker, callee == NO_NODE ? &(Function){0}
                                                         : &checker->calls.functions.at[callee]);
    } else if (tn_is_undeclared_action(u, op) && has_port(u, op, is_no_memref_pointer)) {
        tn_assume_frees_nothing(checker, def);
    }
}

/* A signature that is no builtin function type may hold anything. */
static bool may_pass_pointers(const Type *type)
{
    for (uint32_t i = 0; type->kind == TYPE_FUNCTION && i < type->item_count; i++)
        if (type_is_pointer(type->items[i]))
            return true;
    return type->kind != TYPE_FUNCTION;
}

/* A tracked result may be an argument on some path. */
static bool may_break_abi(const Contract *contract)
{
    bool breaks = contract->breaks_abi || contract->may_free_arguments;
    for (uint32_t i = 0; i < contract->argument_count; i++)
        breaks |= contract->arguments[i].passing == PASSED_FREED;
    for (uint32_t i = 0; i < contract->result_count; i++)
        breaks |= contract->results[i].returning == RETURNS_TRACKED;
    return breaks;
}

/* MLIR lowers a private function to a symbol that code elsewhere can link to. */
static void assume_of_callers(Checker *checker, uint32_t index)
{
    const Function *function = &checker->calls.functions.at[index];
    if (!function->body || function->is_replaceable || tn_function_is_exported(function) ||
        tn_function_is_internal(function) || !may_break_abi(&checker->contracts[index]))
        return;
    const Attr *name = tn_symbol_name(function->unit, function->op);
    if (name)
        assume(checker, ASSUME_PRIVATE, "@", name->text);
}

void tn_list_assumptions(Checker *checker, const Module *module)
{
    VEC_EACH(Unit *const, unit, module->units) {
        FOR_EACH_OP_IN_UNIT(op, *unit)
            assume_of_op(checker, *unit, op);
    }
    VEC_EACH(const Function, function, checker->calls.functions)
        if (function->address_taken && may_pass_pointers(function->type))
            tn_assume_of_function(checker, function);
    for (uint32_t i = 0; i < checker->calls.functions.count; i++)
        assume_of_callers(checker, i);
}
