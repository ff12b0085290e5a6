/* measure.c: sizes and alignments, by LLVM's rules. Each type is measured once. */
#include "analysis/data_layout.h"
#include "base/order.h"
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

static Measure measure_pointer(const DataLayout *layout, int64_t space)
{
    const LayoutRule *rule = find_rule(layout, 'p', space);
    rule = rule ? rule : find_rule(layout, 'p', 0);
    return scalar(rule ? rule->size : 64, alignment_by(rule, 64));
}

/* The lanes of a vector are packed bit to bit. No lowering says how wide a lane of tf32 is. */
static Measure measure_row(const DataLayout *layout, int64_t lanes, const Type *lane, int64_t size)
{
    bool has_width = lane->kind == TYPE_INTEGER || lane->kind == TYPE_FLOAT;
    int64_t bits =
        tn_dynamic_multiply(lanes, has_width ? lane->number : tn_dynamic_multiply(8, size));
    bool is_odd = lane->kind == TYPE_FLOAT && lane->number > 8 && lane->number % 8;
    if (is_odd || size == DYNAMIC || bits == DYNAMIC || bits > LARGEST_SIZE)
        return UNKNOWN;
    return scalar(bits, alignment_by(find_rule(layout, 'v', bits), bits));
}

static Measure repeated(Measure element, int64_t length)
{
    int64_t size = tn_dynamic_multiply(element.stride, length);
    if (size < 0 || size > LARGEST_SIZE)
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
        whole.alignment = max_i64(whole.alignment, member.alignment);
    }
    whole.size = round_up(whole.size, whole.alignment);
    int64_t least = packed ? 1 : alignment_by(find_rule(layout, 'a', 0), 8);
    whole.alignment = max_i64(whole.alignment, least);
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
    if (type->kind == TYPE_VECTOR && type_rank(type) == 1 && !vector_is_scalable(type, 0))
        return measure_row(layout, type->ints[0], type->type,
                           tn_measure_of(layout, type->type).size);
    switch (llvm_kind(type)) {
    case LLVM_POINTER:
        return measure_pointer(layout, llvm_address_space(type));
    case LLVM_ARRAY:
        return repeated(tn_measure_of(layout, llvm_array_element(type)), llvm_member_count(type));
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

/* Targets align a wide integer in many ways, none beyond its own size. */
static Measure lowered_integer(const DataLayout *layout, int64_t bits)
{
    bool is_described = layout->rules.count;
    return scalar(bits, is_described ? integer_alignment(layout, bits) : natural_alignment(bits));
}

/* Some targets have address spaces whose pointers are wider than 64 bits. */
static Measure lowered_pointer(const DataLayout *layout, int64_t space)
{
    bool is_known = !layout->unread && (!space || (space != DYNAMIC && layout->rules.count));
    return is_known ? measure_pointer(layout, space) : UNKNOWN;
}

/* A vector of several dimensions is an array of its rows. */
static Measure lowered_vector(DataLayout *layout, const Type *type)
{
    uint32_t rank = type_rank(type);
    Measure whole = measure_row(layout, rank ? type->ints[rank - 1] : 1, type->type,
                                tn_measure_element(layout, type->type).size);
    for (uint32_t dim = 0; dim < rank; dim++)
        whole = repeated(whole, vector_is_scalable(type, dim) ? DYNAMIC
                                : dim + 1 < rank              ? type->ints[dim]
                                                              : 1);
    return whole;
}

/* A descriptor is two pointers, an offset, the sizes and the strides; or a rank and a pointer. */
static Measure lowered_memref(const DataLayout *layout, const Type *type)
{
    bool is_ranked = type->kind == TYPE_MEMREF;
    const Attr *space = is_ranked ? memref_space(type) : NULL;
    int64_t number = !space ? 0 : space->kind == ATTR_INTEGER ? space->number : DYNAMIC;
    Measure pointers = repeated(lowered_pointer(layout, number), 1 + is_ranked);
    Measure indices =
        repeated(lowered_integer(layout, layout->index_bits), 1 + 2 * type_rank(type));
    int64_t alignment = max_i64(max_i64(pointers.alignment, indices.alignment),
                                alignment_by(find_rule(layout, 'a', 0), 8));
    if (pointers.size == DYNAMIC)
        return UNKNOWN;
    return scalar(8 * (round_up(pointers.size, indices.alignment) + indices.size), alignment);
}

Measure tn_measure_element(DataLayout *layout, const Type *type)
{
    DataLayout largest = {layout->arena, .unread = true, .index_bits = layout->index_bits};
    layout = layout->unread ? &largest : layout;
    switch (type->kind) {
    case TYPE_INTEGER:
    case TYPE_INDEX:
        return lowered_integer(layout,
                               type->kind == TYPE_INDEX ? layout->index_bits : type->number);
    case TYPE_FLOAT:
        return measure(layout, type);
    case TYPE_COMPLEX:
        return repeated(tn_measure_element(layout, type->type), 2);
    case TYPE_VECTOR:
        return lowered_vector(layout, type);
    case TYPE_MEMREF:
    case TYPE_UNRANKED_MEMREF:
        return lowered_memref(layout, type);
    default:
        if (llvm_kind(type) == LLVM_POINTER)
            return lowered_pointer(layout, llvm_address_space(type));
        return text_is(type->text, "!ptr.ptr<#ptr.generic_space>") ? lowered_pointer(layout, 0)
                                                                   : tn_measure_of(layout, type);
    }
}
