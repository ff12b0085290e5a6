/* tags.h: sorts the ops that use DMA tags into classes, so that two tags that may be the same
 * element are in one class. */
#ifndef TENURE_ANALYSIS_TAGS_H
#define TENURE_ANALYSIS_TAGS_H

#include "analysis/flow.h"

typedef struct {
    Indices times;   /* of the ops that signal or await such a tag, and of the calls that may */
    bool is_outside; /* a caller may have such a tag too */
} TagClass;
typedef VEC(TagClass) TagClasses;

TagClasses tn_tag_classes(Arena *arena, const Flow *flow);

/* The place, among the op's operands, of the buffer of the tag that it signals, or else of the one
 * that it awaits. NO_NODE if there is none. */
uint32_t tn_tag_place(const Unit *u, OpId op);

#endif
