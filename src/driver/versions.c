/* versions.c: finds the version of MLIR that a module's text is for.
 *
 * Text names no version, so it is read as the newest first. If that fails, and one of the ops so
 * far had another form in an earlier version, it is read again as that one. So
 *
 *     %t = bufferization.to_tensor %m : memref<4xf32>
 *
 * fails as 22, which wants a second type, and is then read as 19. All the ops of a module come from
 * one version, and the text is read at most once for each. If none reads it, the errors are those
 * of the newest one that got furthest. */
#include "driver/driver.h"
#include "ir/verify.h"
#include "text/parser.h"
#include "text/printer.h"

static tn_status set_version(tn_context *context, void *data)
{
    unsigned version = *(const unsigned *)data;
    if (version && (version < TN_OLDEST_MLIR || version > TN_NEWEST_MLIR))
        return tn_refuse(context, "the version of MLIR must be from %d to %d, not %u",
                         TN_OLDEST_MLIR, TN_NEWEST_MLIR, version);
    context->mlir_version = version;
    return TN_OK;
}

tn_status tn_context_set_mlir_version(tn_context *context, unsigned version)
{
    return tn_guarded(context, set_version, &version);
}

static const uint64_t ALL_THE_WAY = UINT64_MAX;

/* Returns how far it got. The verifier takes ops in its own order, so its errors count alike. */
static uint64_t read_as(Context *ctx, Module *module, Versions versions)
{
    uint32_t first = ctx->diagnostics.messages.count;
    tn_module_clear(module);
    *module = (Module){.arena.heap = &ctx->heap, .source = module->source, .versions = versions};
    bool is_parsed = tn_parse_module(ctx, module);
    if (is_parsed && tn_verify(ctx, module, tn_spell))
        return ALL_THE_WAY;
    return is_parsed ? ALL_THE_WAY - 1 : ctx->diagnostics.messages.at[first].offset;
}

/* Takes out the messages from `first` up to `end`. */
static void drop_messages(Diagnostics *diagnostics, uint32_t first, uint32_t end)
{
    while (end < diagnostics->messages.count)
        diagnostics->messages.at[first++] = diagnostics->messages.at[end++];
    diagnostics->messages.count = first;
}

bool tn_module_fill(tn_context *context, Module *module)
{
    Context *ctx = &context->ctx;
    Diagnostics *diagnostics = &ctx->diagnostics;
    uint8_t given = (uint8_t)context->mlir_version;
    uint32_t first = diagnostics->messages.count;
    uint64_t furthest = read_as(ctx, module, given ? (Versions){given, given} : ALL_VERSIONS);
    while (furthest != ALL_THE_WAY && !given && module->earlier_version) {
        uint32_t next = diagnostics->messages.count;
        uint64_t reached =
            read_as(ctx, module, (Versions){TN_OLDEST_MLIR, module->earlier_version});
        if (reached > furthest) {
            drop_messages(diagnostics, first, next);
            furthest = reached;
        } else {
            drop_messages(diagnostics, next, diagnostics->messages.count);
        }
    }
    return furthest == ALL_THE_WAY;
}
