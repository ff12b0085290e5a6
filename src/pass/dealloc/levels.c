/* levels.c: puts each component one level above its highest callee. */
#include "pass/dealloc/levels.h"

Lists tn_call_levels(Arena *arena, const CallGraph *calls)
{
    uint32_t *above = ARENA_ARRAY(arena, uint32_t, calls->functions.count); /* a level, plus one */
    uint32_t level_count = 0;
    Arcs members = {0};
    for (uint32_t i = 0; i < calls->components.node_count; i++) {
        IndexList component = list_of(&calls->components, i);
        uint32_t level = 0;
        for (uint32_t k = 0; k < component.count; k++) {
            IndexList callees = list_of(&calls->graph.successors, component.at[k]);
            for (uint32_t c = 0; c < callees.count; c++)
                level = above[callees.at[c]] > level ? above[callees.at[c]] : level;
        }
        for (uint32_t k = 0; k < component.count; k++)
            above[component.at[k]] = level + 1;
        level_count += level == level_count;
        VEC_PUSH(arena, members, (Arc){level, i});
    }
    return tn_lists_forward(arena, level_count, members);
}
