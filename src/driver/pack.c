/* pack.c: checks the host's packing problem, and hands it to the packer. */
#include "pack/pack.h"

#include "driver/driver.h"

typedef struct {
    tn_buffer *buffers;
    const tn_buffer_constraints *constraints;
    size_t count;
    const tn_pack_goal *goal;
    tn_packing *packing;
    tn_pack_conflict *conflict;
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

static const char *fault_of_constraints(const tn_buffer *buffer,
                                        const tn_buffer_constraints *constraints, int64_t room)
{
    if (constraints->is_fixed && (buffer->offset < 0 || buffer->offset % buffer->alignment != 0))
        return "is fixed at an offset that is negative or not aligned";
    if (constraints->is_fixed && buffer->offset > room)
        return "is fixed at an offset that takes the sum of sizes and alignments past 2^62";
    int64_t time = buffer->lower;
    for (size_t i = 0; i < constraints->gap_count; i++) {
        tn_gap gap = constraints->gaps[i];
        if (gap.lower < time || gap.upper < gap.lower || gap.upper > buffer->upper)
            return "has a gap that is out of order, or not within its lifetime";
        if (gap.window_lower < 0 || gap.window_upper < gap.window_lower ||
            gap.window_upper > buffer->size)
            return "has a window that is not a range within its size";
        time = gap.upper;
    }
    return NULL;
}

static tn_status check_constraints(tn_context *context, const Request *request, int64_t room)
{
    size_t gaps = 0;
    for (uint32_t i = 0; i < request->count; i++) {
        const tn_buffer_constraints *constraints = &request->constraints[i];
        if (constraints->gap_count > TN_PACK_MAX_GAPS - gaps)
            return tn_refuse(context, "there are more than %u gaps", TN_PACK_MAX_GAPS);
        gaps += constraints->gap_count;
        const char *fault = fault_of_constraints(&request->buffers[i], constraints, room);
        if (fault)
            return tn_refuse(context, "buffer %u %s", i, fault);
    }
    return TN_OK;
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
    return request->constraints ? check_constraints(context, request, room) : TN_OK;
}

static tn_status refuse_conflict(tn_context *context, const Request *request,
                                 tn_pack_conflict conflict)
{
    if (!request->conflict)
        return tn_refuse(context, "buffers %u and %u are fixed at offsets that overlap",
                         (uint32_t)conflict.first, (uint32_t)conflict.second);
    *request->conflict = conflict;
    return TN_INVALID;
}

static tn_status pack(tn_context *context, void *data)
{
    const Request *request = data;
    if (check_request(context, request) != TN_OK)
        return TN_INVALID;
    Arena *scratch = tn_scratch_open(&context->ctx);
    PackItems items = {request->buffers, (uint32_t)request->count, (uint32_t)request->count};
    tn_pack_conflict conflict = {0};
    if (request->constraints)
        conflict = tn_pack_find_conflict(scratch, items, request->constraints);
    if (!conflict.is_found)
        *request->packing =
            tn_pack_constrained(scratch, items, request->constraints, *request->goal);
    tn_scratch_close(&context->ctx, scratch);
    return conflict.is_found ? refuse_conflict(context, request, conflict) : TN_OK;
}

tn_status tn_pack_constrained_buffers(tn_context *context, tn_buffer *buffers,
                                      const tn_buffer_constraints *constraints, size_t count,
                                      const tn_pack_goal *goal, tn_packing *packing,
                                      tn_pack_conflict *conflict)
{
    if (conflict)
        *conflict = (tn_pack_conflict){0};
    return tn_guarded(context, pack,
                      &(Request){buffers, constraints, count, goal, packing, conflict});
}

tn_status tn_pack_buffers(tn_context *context, tn_buffer *buffers, size_t count,
                          const tn_pack_goal *goal, tn_packing *packing)
{
    return tn_pack_constrained_buffers(context, buffers, NULL, count, goal, packing, NULL);
}
