/* findings.c: the words for each fault. */
#include "inspect/check/inquiry.h"

enum { LONGEST_NAME = 60 };

static const struct {
    const char *name, *summary;
    const char *is, *may_be; /* after the buffer's name */
} FAULTS[FAULT_COUNT] = {
    [FAULT_LEAK] = {"leak", "A buffer is never freed.",
                    "is leaked: it is not freed, and nothing refers to it after this op",
                    "may be leaked after this op"},
    [FAULT_DOUBLE_FREE] = {"double-free", "A buffer is freed twice.", "is freed twice",
                           "may be freed twice"},
    [FAULT_USE_AFTER_FREE] = {"use-after-free", "A buffer is used after it is freed.",
                              "is used after it is freed", "may be used after it is freed"},
    [FAULT_FREE_OF_STACK] = {"free-of-stack", "Stack memory is freed.",
                             "is freed, but is on the stack",
                             "may be freed though it is on the stack"},
    [FAULT_FREE_OF_GLOBAL] = {"free-of-global", "A global is freed.", "is freed, but is a global",
                              "may be freed though it is a global"},
    [FAULT_FREE_OF_BORROWED] = {"free-of-borrowed",
                                "A function frees an argument, which the ABI only lends it.",
                                "is freed, but the ABI only lends it to the function",
                                "may be freed though the ABI only lends it to the function"},
    [FAULT_WRONG_ALLOCATOR] = {"wrong-allocator",
                               "A buffer is freed by another allocator than its own.",
                               "is freed by the wrong allocator",
                               "may be freed by the wrong allocator"},
    [FAULT_FREE_DURING_TASK] = {"free-during-task",
                                "A buffer is freed before a task that uses it is awaited.",
                                "is freed while a task may still use it",
                                "may be freed while a task still uses it"},
    [FAULT_RETURNED_STACK] = {"returned-stack", "A function returns its own stack memory.",
                              "is returned, but is on the function's stack",
                              "may be returned though it is on the function's stack"},
    [FAULT_RETURNED_UNOWNED] =
        {"returned-unowned",
         "A function returns an argument or a global, which the ABI has its "
         "caller free.",
         "is returned without a copy, though the ABI has the caller free it",
         "may be returned without a copy, though the ABI has the caller free it"},
    [DOUBT_ESCAPE] = {"escape", "A buffer goes where it cannot be followed.",
                      .may_be = "may be kept by this op, and cannot be followed from here"},
    [DOUBT_UNKNOWN_FREE] = {"unknown-free", "A buffer of unknown origin is freed.",
                            .may_be = "is freed, but its origin is unknown"},
    [DOUBT_UNKNOWN_RESULT] = {"unknown-result",
                              "A buffer of unknown origin is returned, for the caller to free.",
                              .may_be =
                                  "is returned for the caller to free, but its origin is unknown"},
    [DOUBT_CONTENTS] = {"contents", "A container may not own each of its buffers once.",
                        .may_be = "may be stored twice, filled twice, or read while it is not "
                                  "filled, where a container frees what it holds"},
    [DOUBT_STALE_ADDRESS] = {"stale-address", "The address of a freed buffer is compared.",
                             .may_be = "may have been freed before this op compares its address, "
                                       "which another buffer may then have"},
    [DOUBT_OUTLASTING_TASK] =
        {"outlasting-task",
         "A task that uses a buffer is not known to end before its function does.",
         .may_be = "may still be in use by a task when the function returns"},
    [DOUBT_POOL] = {"pool", "A buffer is in a pool that cannot be followed.",
                    .may_be = "is in a pool that an op may empty, or in one of too many pools"},
    [DOUBT_FORK] = {"fork", "A branch may take several of its edges, as a coroutine does.",
                    .may_be =
                        "cannot be followed past a branch that may take several of its edges"},
    [DOUBT_UNFOLLOWED] = {"unfollowed",
                          "Memory is allocated or freed in a way that is not followed.",
                          .may_be = "ends with this op, and may be used or freed after that"},
    [DOUBT_TOO_HARD] = {"too-hard", "A function has too many states to explore.",
                        .may_be = "cannot be followed: the function has too many states"},
};

const char *tn_fault_name(Fault fault)
{
    return FAULTS[fault].name;
}

const char *tn_fault_summary(Fault fault)
{
    return FAULTS[fault].summary;
}

/* A root has one finding of each kind. With no root, each op has. */
static uint64_t key_of(Charge charge)
{
    uint32_t place = charge.root ? 2 * charge.root : 2 * charge.op.index + 1;
    return pair_key(place, charge.fault);
}

/* What a dormant function stores is for a caller to free, and there is none to follow it in. */
bool tn_is_news(const Inquiry *q, Charge charge)
{
    if (q->is_dormant && (!charge.is_sure || charge.fault == FAULT_LEAK))
        return false;
    return !q->is_silent && tn_index_map_get(&q->reported, key_of(charge)) < 1U + charge.is_sure;
}

/* The name that the op has for the buffer, if it has one. */
static ValueId value_for(const Inquiry *q, Charge charge)
{
    for (uint32_t i = 0; EXISTS(charge.op) && i < op_operand_count(q->unit, charge.op); i++)
        if (root_of(q->roots, op_operand(q->unit, charge.op, i)) == charge.root)
            return op_operand(q->unit, charge.op, i);
    return root_at(q->roots, charge.root)->value;
}

static Text subject_of(const Inquiry *q, Charge charge)
{
    ValueId value = charge.root ? value_for(q, charge) : (ValueId){0};
    Text name = EXISTS(value) ? tn_value_name(q->arena, q->unit, value) : (Text){0};
    if (name.size && name.size <= LONGEST_NAME)
        return name;
    bool is_in_callee = !charge.root && charge.fault != DOUBT_ESCAPE && EXISTS(charge.op) &&
                        ref_exists(op_def(q->unit, charge.op)->callee);
    return text_of(is_in_callee ? "in this call, a buffer" : "a buffer");
}

void tn_add_finding(Inquiry *q, Charge charge, const char *reason, Notes notes)
{
    Checker *checker = q->checker;
    if (!tn_is_news(q, charge))
        return;
    *tn_index_map_slot(q->arena, &q->reported, key_of(charge)) = 1U + charge.is_sure;
    bool has_reason = reason && !charge.is_sure && charge.fault < DOUBT_ESCAPE;
    Text subject = subject_of(q, charge);
    Text message =
        tn_text_format(checker->arena, "%.*s %s%s%s", (int)subject.size, subject.at,
                       charge.is_sure ? FAULTS[charge.fault].is : FAULTS[charge.fault].may_be,
                       has_reason ? ", but " : "", has_reason ? reason : "");
    OpRef at = EXISTS(charge.op) ? (OpRef){q->unit, charge.op}
                                 : (OpRef){q->function->unit, q->function->op};
    OpId origin = charge.root && !notes.count ? root_op(q->roots, charge.root) : (OpId){0};
    if (EXISTS(origin) && !SAME(origin, charge.op))
        VEC_PUSH(checker->arena, notes, (Note){{q->unit, origin}, "the buffer comes from here"});
    /* A lone note on the finding's own op would only show its line again. */
    if (notes.count == 1 && notes.at[0].at.unit == at.unit && SAME(notes.at[0].at.op, at.op))
        notes.count = 0;
    VEC_PUSH(checker->arena, checker->verdict.findings,
             (Finding){charge.fault, charge.is_sure, at, message.at, notes});
}

void tn_add_doubt(Inquiry *q, Fault doubt, OpId op, uint32_t root)
{
    tn_add_finding(q, (Charge){doubt, false, op, root}, NULL, (Notes){0});
}

void tn_add_pointer_finding(Checker *checker, Finding finding, ValueId subject)
{
    Text name =
        EXISTS(subject) ? tn_value_name(checker->arena, finding.at.unit, subject) : (Text){0};
    name = name.size && name.size <= LONGEST_NAME ? name : text_of("a buffer");
    finding.message =
        tn_text_format(checker->arena, "%.*s %s", (int)name.size, name.at,
                       finding.is_sure ? FAULTS[finding.fault].is : FAULTS[finding.fault].may_be)
            .at;
    VEC_PUSH(checker->arena, checker->verdict.findings, finding);
}

void tn_add_plain_doubt(Checker *checker, Fault doubt, OpRef at, const char *message)
{
    VEC_PUSH(checker->arena, checker->verdict.findings,
             (Finding){doubt, .at = at, .message = message});
}
