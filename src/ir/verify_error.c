/* verify_error.c: how each part of the verifier reports a fault. */
#include "ir/verify.h"

bool tn_verify_error(Verifier *v, const Unit *u, OpId op, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Text message = tn_text_vformat(v->scratch, format, arguments);
    va_end(arguments);
    tn_report(&v->ctx->diagnostics, SEVERITY_ERROR, u->module->source, op_at(u, op)->offset,
              "'%.*s' op %s", TEXT_ARG(op_def(u, op)->name), message.at);
    VEC_LAST(v->ctx->diagnostics.messages).location = tn_op_location(u, op);
    return false;
}
