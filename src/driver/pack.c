/* pack.c: checks the host's packing problem, and hands it to the packer. */
#include "pack/pack.h"

#include "driver/driver.h"

typedef struct {
    tn_buffer *buffers;
    size_t count;
    const tn_pack_goal *goal;
    tn_packing *packing;
} Request;

/* `*room` is what the sizes and alignments may still add up to. */
static const char *fault_of(const tn_buffer *buffer, int64_t *room)
{
    if (buffer->upper < buffer->lower)
        return "ends before it starts";
    if (buffer->size < 0)
        return "has a negative size";
    if (buffer->alignment < 1)
        return "has an alignment below 1";
    if (buffer->alignment > *room || buffer->size > *room - buffer->alignment)
        return "takes the sum of sizes and alignments past 2^62";
    *room -= buffer->size + buffer->alignment;
    return NULL;
}

static tn_status check_request(tn_context *context, const Request *request)
{
    if (request->goal->capacity < 0 || request->goal->effort < 0)
        return tn_refuse(context, "the capacity and the effort cannot be negative");
    if (request->count > TN_PACK_MAX_BUFFERS)
        return tn_refuse(context, "there are more than %u buffers", TN_PACK_MAX_BUFFERS);
    int64_t room = TN_PACK_MAX_BYTES;
    for (uint32_t i = 0; i < request->count; i++) {
        const char *fault = fault_of(&request->buffers[i], &room);
        if (fault)
            return tn_refuse(context, "buffer %u %s", i, fault);
    }
    return TN_OK;
}

static tn_status pack(tn_context *context, void *data)
{
    const Request *request = data;
    if (check_request(context, request) != TN_OK)
        return TN_INVALID;
    Arena *scratch = tn_scratch_open(&context->ctx);
    PackItems items = {request->buffers, (uint32_t)request->count, (uint32_t)request->count};
    *request->packing = tn_pack(scratch, items, *request->goal);
    tn_scratch_close(&context->ctx, scratch);
    return TN_OK;
}

tn_status tn_pack_buffers(tn_context *context, tn_buffer *buffers, size_t count,
                          const tn_pack_goal *goal, tn_packing *packing)
{
    return tn_guarded(context, pack, &(Request){buffers, count, goal, packing});
}
