/* report.c: hands the host the figures of a module's memory. */
#include "inspect/report/report.h"

#include "driver/driver.h"

typedef struct {
    const tn_module *module;
    tn_assumptions assumed;
    tn_usage_visitor visitor;
    void *user;
} Request;

static tn_status report(tn_context *context, void *data)
{
    const Request *request = data;
    tn_status settled = tn_module_settle(request->module);
    if (settled != TN_OK)
        return settled;
    if (request->assumed.size < 0 || request->assumed.trips < 0)
        return tn_refuse(context, "an assumed size or number of trips cannot be negative");
    Arena *scratch = tn_scratch_open(&context->ctx);
    Usages all = tn_find_usages(scratch, &request->module->module, request->assumed, NULL);
    bool ok = true;
    VEC_EACH(const tn_usage, usage, all)
        ok = ok && request->visitor(request->user, usage);
    tn_scratch_close(&context->ctx, scratch);
    return ok ? TN_OK : TN_IO_ERROR;
}

tn_status tn_module_usage(const tn_module *module, const tn_assumptions *assumed,
                          tn_usage_visitor visitor, void *user)
{
    Request request = {module, assumed ? *assumed : (tn_assumptions){0}, visitor, user};
    return tn_guarded(module->owned.context, report, &request);
}
