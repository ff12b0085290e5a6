/* contents_walk.c: answers questions by walking the versions of memory, backward or forward. */
#include "memory/contents.h"

enum { MAX_WALK = 256 };

typedef enum { WALK_ON, WALK_STOP, WALK_FAIL } Verdict;

typedef struct {
    Contents *contents;
    uint32_t access, time;
} Question;

/* The op of a step that is an access, unless it has been erased. */
static OpId op_of(const Contents *contents, const Step *step)
{
    if (step->kind != STEP_READ && step->kind != STEP_CHANGE)
        return (OpId){0};
    OpId op = access_at(contents->aliasing, step->access)->op;
    return op_is_erased(contents->aliasing->flow->unit, op) ? (OpId){0} : op;
}

static bool walk(const Question *q, const Lists *links, uint32_t start,
                 Verdict (*judge)(const Question *, const Step *))
{
    Contents *contents = q->contents;
    uint32_t budget = MAX_WALK;
    contents->round++;
    contents->obstacle = (OpId){0};
    contents->work.count = 0;
    VEC_PUSH(contents->aliasing->arena, contents->work, start);
    while (contents->work.count) {
        IndexList next = list_of(links, VEC_POP(contents->work));
        if (next.count > budget)
            return false;
        budget -= next.count;
        for (uint32_t i = 0; i < next.count; i++) {
            const Step *step = &contents->steps.at[next.at[i]];
            Verdict verdict =
                contents->visited[next.at[i]] == contents->round ? WALK_STOP : judge(q, step);
            contents->visited[next.at[i]] = contents->round;
            if (verdict == WALK_FAIL) {
                contents->obstacle = op_of(contents, step);
                return false;
            }
            if (verdict == WALK_ON)
                VEC_PUSH(contents->aliasing->arena, contents->work, next.at[i]);
        }
    }
    return true;
}

/* What lies between two places, one of which dominates the other, has a later time than the first.
 */
static Verdict judge_earlier(const Question *q, const Step *step)
{
    if (step->time <= q->time)
        return WALK_STOP;
    bool affects = EXISTS(op_of(q->contents, step)) &&
                   tn_may_affect(q->contents->aliasing, step->access, q->access, q->time);
    return affects ? WALK_FAIL : WALK_ON;
}

bool tn_unchanged_since(Contents *contents, uint32_t access, uint32_t time)
{
    return tn_access_is_constant(contents->aliasing, access) ||
           walk(&(Question){contents, access, time}, &contents->graph.predecessors,
                contents->first_step[access], judge_earlier);
}

static bool wipes_out(Aliasing *aliasing, const Step *step, uint32_t write)
{
    const Access *change = access_at(aliasing, step->access);
    if (change->reach != REACH_VALUE || step->is_gradual)
        return false;
    const Footprint *old = tn_access_place(aliasing, write);
    const Footprint *new = tn_access_place(aliasing, step->access);
    if (change->mod_ref == MAY_FREE)
        return change->whole && SAME(new->view->base, old->view->base);
    return tn_place_covers(new, old);
}

/* Round a loop that defines the write's address anew, equal addresses no longer look equal. */
static Verdict judge_later(const Question *q, const Step *step)
{
    Aliasing *aliasing = q->contents->aliasing;
    bool is_there = EXISTS(op_of(q->contents, step));
    switch (step->kind) {
    case STEP_READ:
        return is_there && tn_may_affect(aliasing, q->access, step->access, q->time) ? WALK_FAIL
                                                                                     : WALK_STOP;
    case STEP_CHANGE:
        return is_there && wipes_out(aliasing, step, q->access) ? WALK_STOP : WALK_ON;
    case STEP_EXIT:
        return tn_access_is_local(aliasing, q->access, 0, ESCAPE_OUT_OF_SIGHT | ESCAPE_RETURNED)
                   ? WALK_STOP
                   : WALK_FAIL;
    default:
        return step->time <= q->time ? WALK_FAIL : WALK_ON;
    }
}

bool tn_write_is_dead(Contents *contents, uint32_t access)
{
    Aliasing *aliasing = contents->aliasing;
    if (tn_access_is_local(aliasing, access, MAY_READ,
                           ESCAPE_OUT_OF_SIGHT | ESCAPE_RETURNED | ESCAPE_SHARED))
        return true;
    uint32_t defined = tn_place_time(&aliasing->places, tn_access_place(aliasing, access));
    return walk(&(Question){contents, access, defined}, &contents->graph.successors,
                contents->change_step[access], judge_later);
}
