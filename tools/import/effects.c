/* effects.c: an op's effects. They are declared only if the record holds all of them and each can
 * be carried over. Otherwise the op stays undeclared, and passes assume the worst of it. */
#include "import/op.h"

enum { LAST_STAGE = 1000 }; /* that a definition may name */

/* Records often call a write full when indices, a mask, a count or a later wait limit it. Taking
 * that on trust would remove earlier stores that are still seen. */
static bool may_write_part(const Op *op)
{
    LIST_EACH(Part, part, op->parts)
        if (part->kind == ATTRIBUTE ||
            (part->kind == OPERAND && !is_only(part, SORTS_MEMREF | SORT_FLOAT)))
            return true;
    return has_hidden_reach(op);
}

static bool covers_whole(Op *op, const Part *target, Record *effect)
{
    if (!target || !number_field(effect, "effectOnFullRegion"))
        return false;
    if (!same(effect_verb(effect), "writes") || !may_write_part(op))
        return true;
    note(op, GAP_KEEPS,
         "Its record says that it writes all of '%s', but its other parts may limit "
         "that. If not, add 'whole'.",
         target->name);
    return false;
}

static void add_statement(List *statements, const char *statement)
{
    if (!list_has(*statements, statement))
        list_add(statements, statement);
}

/* With no target, the effect is anywhere in its resource. False if it cannot be carried over. */
static bool add_effect(Op *op, List *statements, const Part *target, Record *effect)
{
    const char *verb = effect_verb(effect);
    if (target && !is_value(target) && !(target->kind == ATTRIBUTE && same(target->form, "symbol")))
        target = NULL;
    const char *resource = verb ? resource_clause(op, target, effect) : NULL;
    if (!resource)
        return false;
    long long stage = number_field(effect, "stage");
    stage = stage < LAST_STAGE ? stage : LAST_STAGE;
    add_statement(statements, formatted("%s %s%s%s%s", verb, target ? target->name : "anything",
                                        covers_whole(op, target, effect) ? " whole" : "", resource,
                                        stage > 0 ? formatted(" stage %lld", stage) : ""));
    return true;
}

/* An effect on the op as a whole reaches its buffers, even those that nothing else can see. */
static bool add_own_effect(Op *op, List *statements, Record *effect)
{
    if (!add_effect(op, statements, NULL, effect))
        return false;
    LIST_EACH(Part, part, op->parts)
        if (part->kind == OPERAND && part->sorts & SORTS_MEMREF &&
            !has_verb(part->effects, effect_verb(effect)))
            add_statement(statements, formatted("%s %s", effect_verb(effect), part->name));
    return true;
}

/* The effect that stands in the way, or NULL. */
static Record *add_effects(Op *op, List *statements)
{
    LIST_EACH(Part, part, op->parts)
        LIST_EACH(Record, effect, part->effects)
            if ((is_a(effect, "SideEffect") || effect_verb(effect)) &&
                !add_effect(op, statements, part, effect))
                return effect;
    List own = own_effects(op);
    LIST_EACH(Record, effect, own)
        if (!add_own_effect(op, statements, effect))
            return effect;
    return NULL;
}

static const char *explain(Record *effect)
{
    const char *verb = effect_verb(effect);
    if (!verb)
        return formatted("It has the effect %s, which is not on memory.",
                         text_field(effect, "effect"));
    return formatted(
        "It %s on %s, but the records give no one way to free what is allocated there.", verb,
        last_name(text_field(effect, "resource")));
}

static void add_traits(Op *op, bool has_effects)
{
    bool is_recursive = find_trait(op, "HasRecursiveMemoryEffects") || parts_of(op, REGION).count;
    bool is_speculatable = find_trait(op, is_recursive ? "RecursivelySpeculatableImplTrait"
                                                       : "AlwaysSpeculatableImplTrait");
    if (is_recursive)
        list_add(&op->is, "recursive");
    else if (!has_effects)
        list_add(&op->is, is_speculatable ? "pure" : "effect-free");
    if (is_speculatable && (is_recursive || has_effects))
        list_add(&op->is, "speculatable");
}

static void note_flow(Op *op)
{
    if (find_trait(op, "FunctionOpInterface::Trait"))
        note(op, GAP_FLOW,
             "It is a function. Add 'function', and 'returns' to its terminators, for passes to "
             "work on its body.");
    else if (parts_of(op, REGION).count && !find_trait(op, "SymbolTable"))
        note(op, GAP_FLOW,
             "How its regions run is in C++. Add 'flow', and 'yields' to their terminators.");
    if (parts_of(op, SUCCESSOR).count)
        note(op, GAP_FLOW, "What its successors receive is in C++. Name the operands after each.");
    if (find_trait(op, "CallOpInterface::Trait"))
        note(op, GAP_FLOW, "It is a call. Add 'calls'.");
}

void read_effects(Op *op)
{
    note_flow(op);
    List statements = {0};
    const char *doubt = find_doubt(op);
    Record *obstacle = doubt ? NULL : add_effects(op, &statements);
    if (doubt || obstacle) {
        note(op, GAP_EFFECTS, "%s It may do anything.", doubt ? doubt : explain(obstacle));
        return;
    }
    if (has_hidden_reach(op)) {
        add_statement(&statements, "reads anything");
        add_statement(&statements, "writes anything");
    }
    op->is_declared = true;
    add_traits(op, statements.count);
    LIST_EACH(char, statement, statements)
        list_add(&op->meaning, statement);
    read_captures(op);
}
