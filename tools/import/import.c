/* import.c: finds the dialect's ops in the dump, and takes each through the steps in op.h.
 *
 * A TableGen record gives an op's parts, traits and format, but leaves the rest to C++. The
 * invariant is that a definition never claims more than its record proves: what cannot be carried
 * over is left undeclared, with a TODO. So `Arg<AnyMemRef, "", [MemRead]>:$source` becomes `reads
 * source`, while an op whose effects are computed in C++ gets no effects at all, and passes assume
 * the worst of it. */
#include "import/import.h"

#include <stdlib.h>

#include "common/messages.h"
#include "import/op.h"

static const char *dialect_name(const Import *import, Record *record, const char *key)
{
    return text_field(record_field(import->dump, record, key), "name");
}

/* An op's class is its record's name, less any prefix up to the first `_`. */
static void index_op(Import *import, Record *record)
{
    const char *name = text_field(record, "!name"), *rest = strchr(name, '_');
    const char *space = text_field(record_field(import->dump, record, "opDialect"), "cppNamespace");
    const char *key = formatted("%s::%s", last_name(space), rest && rest > name ? rest + 1 : name);
    json_object_set(import->op_records, key, (json_t *)record);
}

static void index_types(Import *import)
{
    List types = instances_of(import->dump, "TypeDef");
    LIST_EACH(Record, type, types)
        if (is_word(text_field(type, "typeName"), ".$") &&
            !same(dialect_name(import, type, "dialect"), "builtin"))
            json_object_set(import->type_records, plain_code(text_field(type, "cppType")),
                            (json_t *)type);
}

static bool is_built_in(const char *dialect)
{
    for (size_t i = 0; tn_dialect_name(i); i++)
        if (same(dialect, tn_dialect_name(i)))
            return true;
    return false;
}

/* Whether a file could define the dialect's ops. Some built-in ones give way to a user's. */
static bool can_be_defined(Import *import, List records)
{
    if (!is_built_in(import->name))
        return true;
    List ops = {0};
    LIST_EACH(Record, record, records)
        if (same(dialect_name(import, record, "opDialect"), import->name))
            list_add(&ops, text_field(record, "opName"));
    const char *text =
        formatted("tenure-ops 1\ndialect %s\nop %s {\n}\n", import->name, list_join(ops, " "));
    tn_context *context = tn_context_create(NULL);
    bool loads =
        context && tn_definitions_parse(context, import->name, text, strlen(text)) == TN_OK;
    tn_context_destroy(context);
    return loads;
}

static List dialects_with_ops(Import *import, List records)
{
    List names = {0};
    json_t *seen = json_object();
    LIST_EACH(Record, record, records) {
        const char *name = dialect_name(import, record, "opDialect");
        if (!json_object_get(seen, name))
            list_add(&names, name);
        json_object_set_new(seen, name, json_true());
    }
    return names;
}

static bool choose_dialect(Import *import, List records, const char *file)
{
    List names = dialects_with_ops(import, records);
    const char *all = list_join(names, "', '");
    if (!names.count)
        return show_error("'%s' has no ops; dump the file that defines them", file);
    if (!import->name && names.count > 1)
        return show_error("'%s' has ops of '%s'; choose one with --dialect", file, all);
    import->name = import->name ? import->name : names.at[0];
    if (!list_has(names, import->name))
        return show_error("'%s' has no ops of the dialect '%s', but has those of '%s'", file,
                          import->name, all);
    if (!can_be_defined(import, records))
        return show_error("the dialect '%s' is built in, and needs no import", import->name);
    return is_word(import->name, "$") ||
           show_error("'%s' cannot be the name of a dialect", import->name);
}

/* Lists of traits may nest, and an interface brings the traits that it depends on. */
static void gather_traits(Op *op)
{
    json_t *seen = json_object();
    List waiting = list_field(op->import->dump, op->record, "traits");
    for (size_t i = 0; i < waiting.count; i++) {
        Record *trait = waiting.at[i];
        if (json_object_get(seen, text_field(trait, "!name")))
            continue;
        json_object_set_new(seen, text_field(trait, "!name"), json_true());
        list_add(&op->traits, trait);
        List inner = list_field(op->import->dump, trait,
                                is_a(trait, "TraitList") ? "traits" : "baseInterfaces");
        LIST_EACH(Record, more, inner)
            list_add(&waiting, more);
    }
}

static int compare_ops(const void *a, const void *b)
{
    const Op *first = *(Op *const *)a, *second = *(Op *const *)b;
    int order = strcmp(first->name, second->name);
    return order ? order
                 : strcmp(text_field(first->record, "!name"), text_field(second->record, "!name"));
}

static void collect_ops(Import *import, List records)
{
    LIST_EACH(Record, record, records) {
        index_op(import, record);
        if (!same(dialect_name(import, record, "opDialect"), import->name))
            continue;
        Op *op = allocate(sizeof *op);
        *op = (Op){import, record, .name = text_field(record, "opName")};
        list_add(&import->ops, op);
        import->dialect = record_field(import->dump, record, "opDialect");
    }
    qsort(import->ops.at, import->ops.count, sizeof *import->ops.at, compare_ops);
    const json_t *setting = json_object_get(import->dialect, "usePropertiesForAttributes");
    import->has_properties = !setting || json_integer_value(setting);
}

static void read_ops(Import *import)
{
    const char *previous = NULL;
    LIST_EACH(Op, op, import->ops) {
        gather_traits(op);
        if (previous && same(op->name, previous))
            note(op, GAP_OP, "A second record of '%s' is left out.", op->name);
        else if (read_parts(op))
            count_managers(op);
        previous = op->name;
    }
    LIST_EACH(Op, op, import->ops) {
        if (op->has_gap[GAP_OP])
            continue;
        read_format(op);
        read_type_rules(op);
        read_effects(op);
        read_traits(op);
    }
}

bool import_dialect(const char *name, FILE *input, const char *dialect, FILE *definitions,
                    FILE *summary)
{
    Import import = {.dump = read_dump(name, input), .name = dialect};
    json_t **maps[] = {&import.type_records, &import.op_records, &import.managers,
                       &import.sorts,        &import.declared,   &import.names_taken};
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++)
        *maps[i] = json_object();
    List records = instances_of(import.dump, "Op");
    if (!import.dump || !choose_dialect(&import, records, name))
        return false;
    index_types(&import);
    collect_ops(&import, records);
    read_ops(&import);
    write_definitions(&import, definitions);
    write_summary(&import, summary);
    return true;
}
