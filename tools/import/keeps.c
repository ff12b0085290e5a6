/* keeps.c: the operands that an op may keep. A record says what an op accesses, but not that a
 * result is a view, that a buffer is stored away, or that work goes on after the op. Tenure takes a
 * declared op to do none of these, so wherever the types allow one, the operand is captured. */
#include "import/op.h"

static bool has_effect(const Op *op, const char *verb)
{
    LIST_EACH(Part, part, op->parts)
        if (has_verb(part->effects, verb))
            return true;
    return has_verb(own_effects(op), verb);
}

static bool hints_at_delay(const char *name)
{
    return strstr(name, "async") || strstr(name, "Async") || strstr(name, "nowait");
}

bool sounds_asynchronous(const Op *op)
{
    LIST_EACH(Part, part, op->parts)
        if (hints_at_delay(part->name))
            return true;
    return hints_at_delay(op->name) || find_trait(op, "AsyncOpInterface::Trait");
}

/* A dialect's type may be a token, a barrier, or a descriptor of memory elsewhere. Many such types
 * have no record, so a constraint that is not understood counts too. A value of any type at all is
 * just data, unless the op has an effect on it. */
static bool may_be_handle(const Part *part)
{
    return is_value(part) && part->sorts & SORT_DIALECT && !part->is_element &&
           (!part->is_any_type || part->effects.count);
}

bool has_hidden_reach(const Op *op)
{
    bool has_handle = false;
    LIST_EACH(Part, part, op->parts)
        has_handle |= may_be_handle(part);
    return (has_handle || sounds_asynchronous(op)) &&
           (has_effect(op, "reads") || has_effect(op, "writes"));
}

static const Part *result_that_may_refer(const Op *op, const Part *operand)
{
    unsigned sorts =
        SORTS_MEMREF | SORT_DIALECT | (operand->sorts & SORTS_MEMREF ? SORTS_TENSOR : 0);
    LIST_EACH(Part, part, op->parts)
        if (part->kind == RESULT && part->sorts & sorts && !part->is_element &&
            !has_verb(part->effects, "allocates"))
            return part;
    return NULL;
}

/* Advice for one who knows that the operand is not kept, or NULL if it cannot be. A tensor may be
 * a buffer in disguise, but Tenure itself follows one tensor to the next. */
static const char *why_kept(const Op *op, const Part *operand)
{
    if (!(operand->sorts & (SORTS_MEMREF | SORTS_TENSOR)) || has_verb(operand->effects, "frees"))
        return NULL;
    if (has_hidden_reach(op))
        return "may be in use after the op ends. Add 'token', and 'after' to what waits";
    const Part *result = result_that_may_refer(op, operand);
    if (result)
        return formatted("may be what '%s' refers to. If that is a view, add 'view'", result->name);
    if (operand->sorts & SORTS_MEMREF && parts_of(op, REGION).count)
        return "may be passed to a region";
    if (operand->effects.count)
        return NULL;
    if (has_effect(op, "writes"))
        return "may be stored as a value";
    if (!(operand->sorts & SORTS_MEMREF))
        return NULL;
    if (parts_of(op, RESULT).count && !has_verb(own_effects(op), "reads"))
        return "is not read, so a result may be its address";
    return NULL;
}

void read_captures(Op *op)
{
    LIST_EACH(Part, operand, op->parts) {
        const char *why = operand->kind == OPERAND ? why_kept(op, operand) : NULL;
        if (why)
            list_add(&op->meaning, formatted("captures %s", operand->name));
        if (why && is_only(operand, SORTS_MEMREF))
            note(op, GAP_KEEPS, "'%s' %s. While it is captured, it is never freed.", operand->name,
                 why);
    }
}
