/* print_names.c: prints the names of values and blocks, as unique_names.c gives them. */
#include "text/print_internal.h"
#include "text/unique_names.h"

static UnitNames *names_of(const Printer *p, const Unit *u)
{
    return p->names->unit == u ? p->names : p->names->outer;
}

/* Most names are a few bytes, which are copied while their end is sought. */
static ALWAYS_INLINE void print_name(Printer *p, char sigil, const char *name)
{
    enum { SHORT = 16 };
    uint8_t wanted = is_digit(*name) ? CHAR_DIGIT : CHAR_NAME;
    char *out = p->at;
    for (size_t i = 0; p->end - out > SHORT && i < SHORT; i++) {
        out[i + 1] = name[i];
        if (!(tn_char_classes[(uint8_t)name[i]] & wanted)) {
            *out = sigil;
            p->at = out + i + 1;
            return;
        }
    }
    print_char(p, sigil);
    print_text(p, name_at(name));
}

static void print_unique_name(Printer *p, const Unit *u, ValueId id)
{
    print_name(p, '%', tn_unique_value_name(names_of(p, u), id));
}

static ALWAYS_INLINE void print_value_name(Printer *p, const Unit *u, ValueId id)
{
    const Value *value = value_at(u, id);
    if (value->prefers_name && !names_of(p, u)->has_renamed)
        print_name(p, '%', value_name(u, id));
    else
        print_unique_name(p, u, id);
}

/* Notes a hole for the name that has just been printed, from `start`. */
static void trace_value(Printer *p, ValueId value, uint64_t start)
{
    Tracing *t = p->tracing;
    Hole hole = {(uint32_t)(start - t->start), (uint32_t)(print_position(p) - t->start), 0};
    uint32_t matches = 0;
    for (uint32_t i = 0; i < op_operand_count(t->unit, t->op); i++) {
        if (SAME(op_operand(t->unit, t->op, i), value)) {
            hole.operand = i;
            matches++;
        }
    }
    t->is_spoiled |= matches != 1 || t->hole_count == MOST_HOLES;
    if (!t->is_spoiled)
        t->holes[t->hole_count++] = hole;
}

void tn_print_value(Printer *p, const Unit *u, ValueId id)
{
    const Value *value = value_at(u, id);
    uint64_t start = print_position(p);
    print_value_name(p, u, id);
    if (value->packed) {
        print_char(p, '#');
        tn_print_integer(p, tn_value_place_in_pack(u, id));
    }
    if (p->tracing)
        trace_value(p, id, start);
}

void tn_print_result_names(Printer *p, const Unit *u, OpId op)
{
    uint32_t count = op_result_count(u, op);
    if (count == 1 && !value_at(u, op_result(u, op, 0))->packed) {
        print_value_name(p, u, op_result(u, op, 0));
        return;
    }
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const Value *value = value_at(u, op_result(u, op, first));
        for (end = first + 1; value->packed && end < count; end++)
            if (!values_share_pack(value_at(u, op_result(u, op, end)), value))
                break;
        print_separator(p, first);
        print_value_name(p, u, op_result(u, op, first));
        if (value->packed) {
            print_char(p, ':');
            tn_print_integer(p, end - first);
        }
    }
}

void tn_print_block_name(Printer *p, const Unit *u, BlockId id)
{
    print_name(p, '^', tn_unique_block_name(names_of(p, u), id));
}

void tn_names_enter(Printer *p, const Unit *u)
{
    unit_prefetch(u);
    p->names = tn_unit_names(tn_scratch_open(p->ctx), u, p->names);
}

void tn_names_leave(Printer *p)
{
    Arena *arena = p->names->arena;
    p->names = p->names->outer;
    tn_scratch_close(p->ctx, arena);
}
