/* measure.c: sizes and alignments, by LLVM's rules. Each type is measured once. */
#include "analysis/data_layout.h"
#include "dialect/llvm_types.h"

static const Measure UNKNOWN = {DYNAMIC, DYNAMIC, 1, DYNAMIC, NULL};

/* Sums of sizes below this cannot overflow. */
#define LARGEST_SIZE ((int64_t)1 << 56)

static int64_t round_up(int64_t size, int64_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static const LayoutRule *find_rule(const DataLayout *layout, char sort, int64_t key)
{
    for (uint32_t i = layout->rules.count; i-- > 0;)
        if (layout->rules.at[i].sort == sort && layout->rules.at[i].key == key)
            return &layout->rules.at[i];
    return NULL;
}

static int64_t natural_alignment(int64_t bits)
{
    int64_t alignment = 1;
    while (alignment * 8 < bits)
        alignment *= 2;
    return alignment;
}

static int64_t alignment_by(const LayoutRule *rule, int64_t bits)
{
    return natural_alignment(rule ? rule->alignment : bits);
}

/* An integer is aligned as the next listed width, or else as the widest. Those up to 32 bits are
 * always listed. */
static int64_t integer_alignment(const DataLayout *layout, int64_t bits)
{
    const LayoutRule *next = NULL, *widest = NULL;
    VEC_EACH(const LayoutRule, rule, layout->rules) {
        if (rule->sort == 'i' && rule->key >= bits && (!next || rule->key <= next->key))
            next = rule;
        if (rule->sort == 'i' && (!widest || rule->key >= widest->key))
            widest = rule;
    }
    if (bits <= 32)
        return alignment_by(find_rule(layout, 'i', 8 * natural_alignment(bits)), bits);
    bool lists_64 = find_rule(layout, 'i', 64);
    if (!lists_64 && (bits <= 64 ? !next || next->key > 64 : !widest || widest->key < 64))
        return natural_alignment(bits < 128 ? bits : 128);
    return alignment_by(next ? next : widest, bits);
}

static Measure scalar(int64_t bits, int64_t alignment)
{
    int64_t size = (bits + 7) / 8;
    return (Measure){size, round_up(size, alignment), alignment, 1, NULL};
}

static Measure measure_pointer(const DataLayout *layout, const Type *type)
{
    const LayoutRule *rule = find_rule(layout, 'p', llvm_address_space(type));
    rule = rule ? rule : find_rule(layout, 'p', 0);
    return scalar(rule ? rule->size : 64, alignment_by(rule, 64));
}

static Measure measure_vector(DataLayout *layout, const Type *type)
{
    Measure element = tn_measure_of(layout, type->type);
    if (type_rank(type) != 1 || vector_is_scalable(type, 0) || element.size == DYNAMIC)
        return UNKNOWN;
    int64_t bits = tn_dynamic_multiply(
        type->ints[0], type->type->kind == TYPE_INTEGER ? type->type->number : 8 * element.size);
    if (bits == DYNAMIC || bits > LARGEST_SIZE)
        return UNKNOWN;
    return scalar(bits, alignment_by(find_rule(layout, 'v', bits), bits));
}

static Measure measure_array(DataLayout *layout, const Type *type)
{
    Measure element = tn_measure_of(layout, llvm_array_element(type));
    int64_t length = llvm_member_count(type), size = tn_dynamic_multiply(element.stride, length);
    if (element.size == DYNAMIC || size < 0 || size > LARGEST_SIZE)
        return UNKNOWN;
    return (Measure){size, size, element.alignment, tn_dynamic_multiply(element.scalars, length),
                     NULL};
}

static Measure measure_struct(DataLayout *layout, const Type *type)
{
    if (llvm_has_flag(type, LLVM_OPAQUE | LLVM_RECURSIVE))
        return UNKNOWN;
    bool packed = llvm_has_flag(type, LLVM_PACKED);
    int64_t *offsets = ARENA_ARRAY(layout->arena, int64_t, type->item_count);
    Measure whole = {.alignment = 1, .offsets = offsets};
    for (uint32_t i = 0; i < type->item_count; i++) {
        Measure member = tn_measure_of(layout, type->items[i]);
        if (member.size == DYNAMIC || whole.size > LARGEST_SIZE)
            return UNKNOWN;
        member.alignment = packed ? 1 : member.alignment;
        offsets[i] = round_up(whole.size, member.alignment);
        whole.size = offsets[i] + member.stride;
        whole.scalars = tn_dynamic_add(whole.scalars, member.scalars);
        whole.alignment = member.alignment > whole.alignment ? member.alignment : whole.alignment;
    }
    whole.size = round_up(whole.size, whole.alignment);
    int64_t least = packed ? 1 : alignment_by(find_rule(layout, 'a', 0), 8);
    whole.alignment = least > whole.alignment ? least : whole.alignment;
    whole.stride = round_up(whole.size, whole.alignment);
    return whole;
}

static Measure measure(DataLayout *layout, const Type *type)
{
    if (type_is_signless(type) && type->number)
        return scalar(type->number, integer_alignment(layout, type->number));
    if (type->kind == TYPE_FLOAT)
        return scalar(type->number,
                      alignment_by(find_rule(layout, 'f', type->number), type->number));
    if (type->kind == TYPE_VECTOR)
        return measure_vector(layout, type);
    switch (llvm_kind(type)) {
    case LLVM_POINTER:
        return measure_pointer(layout, type);
    case LLVM_ARRAY:
        return measure_array(layout, type);
    case LLVM_STRUCT:
        return measure_struct(layout, type);
    case LLVM_PPC_FP128:
        return scalar(128, alignment_by(find_rule(layout, 'f', 128), 128));
    default:
        return UNKNOWN;
    }
}

Measure tn_measure_of(DataLayout *layout, const Type *type)
{
    uint32_t known = tn_index_map_get(&layout->known, pointer_key(type));
    if (known)
        return layout->measures.at[known - 1];
    Measure found = layout->unread ? UNKNOWN : measure(layout, type);
    VEC_PUSH(layout->arena, layout->measures, found);
    *tn_index_map_slot(layout->arena, &layout->known, pointer_key(type)) = layout->measures.count;
    return found;
}
