/* parts.c: an op's operands, results, attributes, regions and successors. */
#include "import/op.h"

enum { MOST_REGIONS = 30 };

static const char *const KIND_NAMES[] = {"operand", "result", "attribute", "region", "successor"};

static Arity arity_of(Record *constraint)
{
    if (is_a(constraint, "Variadic") || is_a(constraint, "VariadicRegion") ||
        is_a(constraint, "VariadicSuccessor"))
        return MANY;
    return is_a(constraint, "Optional") ? OPTIONAL : ONE;
}

static void add_parts(Op *op, const char *key, PartKind kind)
{
    Record *dump = op->import->dump;
    for (size_t i = 0; i < member_count(op->record, key); i++) {
        Member member = member_at(dump, op->record, key, i);
        Part *part = allocate(sizeof *part);
        *part = (Part){kind, .name_in_record = member.name, .constraint = member.record};
        if (is_a(member.record, "OpVariable")) {
            part->constraint = record_field(dump, member.record, "constraint");
            part->effects = list_field(dump, member.record, "decorators");
        }
        part->is_property = is_a(part->constraint, "Property");
        if (kind == OPERAND && (part->is_property || is_a(part->constraint, "Attr")))
            part->kind = ATTRIBUTE;
        part->arity = arity_of(part->constraint);
        list_add(&op->parts, part);
    }
}

/* An attribute's name is in the IR. That of any other part is only in the definition, and can be
 * replaced by one with a `-`, which no record's has. */
static bool name_parts(Op *op)
{
    size_t places[SUCCESSOR + 1] = {0};
    LIST_EACH(Part, part, op->parts) {
        const char *name = part->name = part->name_in_record;
        size_t place = places[part->kind]++;
        bool is_usable =
            is_word(name, "") && find_part(op, name) == part && !same(name, "anything");
        if (part->kind == ATTRIBUTE && !is_usable)
            return false;
        if (!is_usable)
            part->name = formatted("%s-%zu", KIND_NAMES[part->kind], place);
    }
    return true;
}

static const char *implicit_terminator(Op *op)
{
    const char *trait = text_field(find_trait(op, "SingleBlockImplicitTerminatorImpl"), "trait");
    const char *start = strchr(trait, '<');
    return start ? op_of_class(op, copy_of(start + 1, strcspn(start + 1, ">"))) : NULL;
}

/* The kind of each region may be a method in C++, which then often names just one. */
static bool may_be_graph(const Op *op)
{
    const char *code = text_field(op->record, "extraClassDeclaration");
    bool is_ordered = strstr(code, "RegionKind::SSACFG") && !strstr(code, "RegionKind::Graph");
    return find_trait(op, "HasOnlyGraphRegion") ||
           (find_trait(op, "RegionKindInterface::Trait") && !is_ordered);
}

/* The number of blocks is only in the constraint's summary. */
static void read_region(Op *op, Part *region)
{
    Record *constraint = region->constraint;
    if (region->arity == MANY)
        constraint = record_field(op->import->dump, constraint, "region");
    const char *summary = text_field(constraint, "summary"), *terminator = implicit_terminator(op);
    bool has_one = same(summary, "region with 1 blocks"), is_single = find_trait(op, "SingleBlock");
    bool is_open = find_trait(op, "NoTerminator");
    is_single |= has_one || same(summary, "region with at most 1 blocks");
    region->details =
        formatted("%s%s%s%s%s%s", is_single ? " single" : "", has_one ? "" : " optional",
                  may_be_graph(op) ? " graph" : "", is_open ? " no-terminator" : "",
                  terminator ? " ends " : "", terminator ? terminator : "");
    if (!terminator && find_trait(op, "SingleBlockImplicitTerminatorImpl"))
        region->unwritten = "ends with an implicit op that is not in the dump";
    else if (is_open && !find_trait(op, "SingleBlock"))
        region->unwritten = "may have no block or an empty one, and both are written '{}'";
}

static bool only_last_repeats(const Op *op, PartKind kind)
{
    List parts = parts_of(op, kind);
    return count_varying(op, kind) ==
           (parts.count && ((Part *)parts.at[parts.count - 1])->arity == MANY);
}

/* Tenure adds the segment sizes where several groups vary, unless all are of one size. */
static const char *read_segments(Op *op)
{
    bool operands_sized = find_trait(op, "AttrSizedOperandSegments");
    bool results_sized = find_trait(op, "AttrSizedResultSegments");
    size_t operands = count_varying(op, OPERAND), results = count_varying(op, RESULT);
    bool is_equal = (operands > 1 && !operands_sized) || (results > 1 && !results_sized);
    if (results_sized && (results < 2 || is_equal))
        return "its results are divided in a way that a definition cannot say";
    if ((operands_sized || results_sized) && !op->import->has_properties)
        return "its segment sizes are not properties";
    if (is_equal)
        list_add(&op->is, "equal-groups");
    if (operands_sized && (operands < 2 || is_equal))
        list_add(&op->is, "segmented");
    return NULL;
}

static const char *find_obstacle(Op *op)
{
    if (!is_word(op->name, ".$"))
        return "its name is not a word";
    if (op->parts.count > MOST_PARTS || parts_of(op, REGION).count > MOST_REGIONS)
        return "it has too many parts";
    if (!name_parts(op))
        return "the name of an attribute is reserved, repeated or not a word";
    if (!only_last_repeats(op, REGION) || !only_last_repeats(op, SUCCESSOR))
        return "a region or successor that repeats is not the last";
    return read_segments(op);
}

bool read_parts(Op *op)
{
    add_parts(op, "arguments", OPERAND);
    add_parts(op, "results", RESULT);
    add_parts(op, "regions", REGION);
    add_parts(op, "successors", SUCCESSOR);
    const char *obstacle = find_obstacle(op);
    if (obstacle) {
        note(op, GAP_OP, "'%s' is left out: %s.", op->name, obstacle);
        return false;
    }
    LIST_EACH(Part, part, op->parts) {
        part->details = "";
        if (is_value(part))
            read_class(op, part);
        else if (part->kind == ATTRIBUTE)
            read_attribute(op, part);
        else if (part->kind == REGION)
            read_region(op, part);
    }
    return true;
}
