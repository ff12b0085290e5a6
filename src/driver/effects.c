/* effects.c: hands the host a list of what each op does. */
#include "driver/driver.h"
#include "inspect/listing.h"
#include "text/printer.h"

typedef struct {
    const tn_module *module;
    tn_op_visitor visitor;
    void *user;
} Listing;

static tn_status list_effects(tn_context *context, void *data)
{
    const Listing *listing = data;
    tn_status settled = tn_module_settle(listing->module);
    if (settled != TN_OK)
        return settled;
    Arena *scratch = tn_scratch_open(&context->ctx);
    Listings all = tn_list_effects(scratch, &listing->module->module, tn_spell);
    bool ok = true;
    VEC_EACH(const tn_op_listing, op, all)
        ok = ok && listing->visitor(listing->user, op);
    tn_scratch_close(&context->ctx, scratch);
    return ok ? TN_OK : TN_IO_ERROR;
}

tn_status tn_module_effects(const tn_module *module, tn_op_visitor visitor, void *user)
{
    return tn_guarded(module->owned.context, list_effects, &(Listing){module, visitor, user});
}
