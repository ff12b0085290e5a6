/* check.c: hands the checker's findings to the host, or reports them as a pass. */
#include "inspect/check/check.h"

#include "driver/driver.h"
#include "driver/passes.h"
#include "ir/origin.h"

typedef struct {
    const tn_module *module;
    tn_finding_visitor visitor;
    tn_assumption_visitor assumption_visitor;
    void *user;
    tn_check_totals *totals;
    Arena *arena;
    LineIndex lines;
    OriginIndex origins;
} Checking;

static tn_diagnostic located(Checking *c, Severity severity, OpRef at, const char *text)
{
    Message message = {severity, at.unit->module->source, op_at(at.unit, at.op)->offset,
                       .text = text};
    return tn_diagnostic_of(c->arena, &c->lines, message);
}

static tn_origin origin_of(Checking *c, OpRef at)
{
    return tn_find_origin(c->arena, &c->origins, at.unit->module->source,
                          tn_op_location(at.unit, at.op));
}

static bool visit(Checking *c, const Finding *found)
{
    tn_diagnostic *notes = ARENA_ARRAY(c->arena, tn_diagnostic, found->notes.count);
    tn_origin *origins = ARENA_ARRAY(c->arena, tn_origin, found->notes.count);
    for (uint32_t i = 0; i < found->notes.count; i++) {
        notes[i] = located(c, SEVERITY_NOTE, found->notes.at[i].at, found->notes.at[i].text);
        origins[i] = origin_of(c, found->notes.at[i].at);
    }
    tn_finding finding = {
        tn_fault_name(found->fault),
        tn_fault_summary(found->fault),
        located(c, found->is_sure ? SEVERITY_ERROR : SEVERITY_WARNING, found->at, found->message),
        notes,
        found->notes.count,
        origin_of(c, found->at),
        origins};
    return c->visitor(c->user, &finding);
}

static tn_status check(tn_context *context, void *data)
{
    Checking *c = data;
    tn_status settled = tn_module_settle(c->module);
    if (settled != TN_OK)
        return settled;
    c->arena = tn_scratch_open(&context->ctx);
    Verdict verdict = tn_check_memory(c->arena, &c->module->module);
    c->totals->functions = verdict.function_count;
    c->totals->allocations = verdict.allocation_count;
    c->totals->has_frees = verdict.has_frees;
    bool ok = true;
    VEC_EACH(const Finding, found, verdict.findings) {
        ++*(found->is_sure ? &c->totals->faults : &c->totals->unproved);
        ok = ok && (!c->visitor || visit(c, found));
    }
    for (size_t i = 0; c->assumption_visitor && i < ASSUMPTION_COUNT; i++) {
        const Assumption *made = &verdict.assumptions[i];
        tn_assumption assumption = {made->kind, made->claim, made->names.at, made->names.count};
        ok = ok && (!made->kind || c->assumption_visitor(c->user, &assumption));
    }
    tn_scratch_close(&context->ctx, c->arena);
    return ok ? TN_OK : TN_IO_ERROR;
}

tn_status tn_module_check_with_assumptions(const tn_module *module, tn_finding_visitor visitor,
                                           tn_assumption_visitor assumption_visitor, void *user,
                                           tn_check_totals *totals)
{
    *totals = (tn_check_totals){0};
    return tn_guarded(module->owned.context, check,
                      &(Checking){module, visitor, assumption_visitor, user, .totals = totals});
}

tn_status tn_module_check(const tn_module *module, tn_finding_visitor visitor, void *user,
                          tn_check_totals *totals)
{
    return tn_module_check_with_assumptions(module, visitor, NULL, user, totals);
}

enum { UNPROVED_WARN, UNPROVED_FAIL, UNPROVED_IGNORE };
enum { COUNT_ALLOCATIONS, COUNT_UNPROVED };

static const char *const UNPROVED[] = {"warn", "fail", "ignore", NULL};

/* Contracts need the whole module, but only what lies in the selected units is reported. */
static bool verify_memory(const PassRun *run)
{
    Verdict verdict = tn_check_memory(run->scratch, run->module);
    IndexMap selected = tn_selected_units(run);
    bool ok = true;
    run->counts[COUNT_ALLOCATIONS] += verdict.allocation_count;
    VEC_EACH(const Finding, found, verdict.findings) {
        if (!tn_index_map_get(&selected, pointer_key(op_body(found->at.unit, found->at.op))))
            continue;
        run->counts[COUNT_UNPROVED] += !found->is_sure;
        bool fails = found->is_sure || run->options[0] == UNPROVED_FAIL;
        if (!fails && run->options[0] == UNPROVED_IGNORE)
            continue;
        ok &= !fails;
        tn_op_report(found->at.unit, found->at.op, fails ? SEVERITY_ERROR : SEVERITY_WARNING,
                     "%s%s [%s]", found->is_sure ? "" : "unproved: ", found->message,
                     tn_fault_name(found->fault));
        VEC_EACH(const Note, note, found->notes)
            tn_op_report(note->at.unit, note->at.op, SEVERITY_NOTE, "%s", note->text);
    }
    return ok;
}

const Pass tn_verify_memory = {
    .name = "verify-memory",
    .summary = "Check at this point that every buffer is freed rightly",
    .options = {{"unproved", .choices = UNPROVED}},
    .run = verify_memory,
    .statistics = {"allocations checked", "findings unproved"},
};
