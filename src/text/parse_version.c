/* parse_version.c: chooses each op's edition, and notes what the text shows of MLIR's version. */
#include "text/parse_internal.h"

static void note_since(Module *module, uint8_t version)
{
    if (version > module->versions.since && version <= module->versions.until)
        module->versions.since = version;
}

static void note_earlier(Module *module, uint8_t version)
{
    if (version > module->earlier_version)
        module->earlier_version = version;
}

void tn_note_versions(Module *module, uint8_t since, uint8_t earlier)
{
    note_since(module, since);
    note_earlier(module, earlier);
}

bool tn_parse_is_before(Parser *p, uint8_t version, const char *at, const char *what)
{
    if (p->module->versions.until < version)
        return true;
    note_earlier(p->module, (uint8_t)(version - 1));
    return tn_parse_error(p, at, "%s was last in MLIR %d", what, version - 1);
}

const char *tn_no_edition(Arena *arena, const OpDef *def, unsigned version)
{
    const OpDef *first = def;
    while (first->earlier)
        first = first->earlier;
    bool is_gone = version > def->versions.until;
    return tn_text_format(arena, "MLIR %u has no op '%.*s', which %s MLIR %u", version,
                          TEXT_ARG(def->name), is_gone ? "was last in" : "came with",
                          is_gone ? def->versions.until : first->versions.since)
        .at;
}

const OpDef *tn_parse_edition(Parser *p, const OpDef *def, const char *at)
{
    Module *module = p->module;
    unsigned version = module->versions.until;
    const OpDef *edition = def_edition(def, version);
    const OpDef *earlier = edition ? edition->earlier : version > def->versions.until ? def : NULL;
    if (earlier)
        note_earlier(module, earlier->versions.until);
    if (!edition)
        tn_parse_error(p, at, "%s", tn_no_edition(p->arena, def, version));
    else if (!earlier)
        note_since(module, edition->versions.since);
    return edition;
}

static bool may_hold(const AttrDef *attr, const Attr *value)
{
    if (attr->form == FORM_ENUM)
        return attr->enumeration->width || value->kind != ATTR_INTEGER;
    return attr->form != FORM_ARRAY || value->kind == ATTR_ARRAY;
}

/* False only if the edition surely has no such property. */
static bool may_have(const OpDef *def, Text name, const Attr *value)
{
    int index = tn_def_find(def, REF_ATTR, name);
    if (text_equal(name, def->operand_segments.name))
        return value->int_count == def->operands.count;
    return index >= 0 && may_hold(&def->attrs.at[index], value);
}

void tn_note_property(Parser *p, const OpDef *def, const AttrDef *attr, const Attr *value)
{
    note_since(p->module, attr->inherent_since);
    if (def->earlier && !may_have(def->earlier, attr->name, value))
        note_since(p->module, def->versions.since);
}

/* In memory, a kernel's body has an argument for each operand in every version. */
void tn_settle_written_body(Parser *p, const OpSpec *spec)
{
    const OpDef *def = spec->def;
    if (def->earlier && def_hides_output(def->earlier))
        note_since(p->module, def->versions.since);
    if (!def_hides_output(def) || !spec->operands.count)
        return;
    BlockId body = region_at(p->unit, spec->regions.at[0])->first;
    const Type *output = value_type(p->unit, VEC_LAST(spec->operands));
    if (EXISTS(body))
        tn_block_add_argument(p->unit, body, type_element(output));
}
