/* settle.c: notes that a module has changed, and verifies it again before it is next used. */
#include "driver/driver.h"
#include "ir/verify.h"
#include "text/printer.h"

void tn_module_note_change(tn_module *module, Unit *u)
{
    module->changes++;
    module->hooks_asked = 0;
    if (u && !u->has_inner_units && u != module->module.top &&
        ref_exists(op_def(u->parent, u->owner)->signature))
        u->host_edit = module->changes;
    else
        module->last_global_change = module->changes;
}

/* The module is const to the host, since its text stays the same. */
tn_status tn_module_settle(const tn_module *module)
{
    tn_module *own = (tn_module *)module;
    tn_context *context = own->owned.context;
    if (own->spoiled)
        return tn_refuse(context,
                         "the module cannot be used, since a pass or an edit failed on it");
    bool must_ask = own->hooks_asked != context->hooks_added;
    if (must_ask)
        tn_hooks_forget(&own->module);
    own->needs_verifying =
        own->needs_verifying && !tn_verify(&context->ctx, &own->module, tn_spell);
    tn_status status = own->needs_verifying ? TN_INVALID : TN_OK;
    if (must_ask && status == TN_OK)
        status = tn_hooks_ask(context, &own->module);
    own->hooks_asked = status == TN_OK ? context->hooks_added : 0;
    if (must_ask && status != TN_OK) /* ops have lost what their hooks said */
        tn_module_note_change(own, NULL);
    return status;
}
