/* read_resource.c: the statements that declare resources, and families of effects. */
#include "opdef/reader.h"

static const char NO_OP[] = "none";

const Resource *tn_read_known_resource(Reader *r)
{
    Text name = tn_read_token(r, TOKEN_WORD, "a resource");
    const Resource *resource = tn_registry_resource(r->registry, name);
    if (!resource)
        tn_read_error(r, name.at, "no resource is named '%.*s'", TEXT_ARG(name));
    return resource;
}

static Text read_manager(Reader *r, const Resource *resource, Duty duty)
{
    Text op = tn_read_token(r, TOKEN_WORD, "the full name of an op");
    if (!r->is_built_in)
        VEC_PUSH(r->arena, r->mentions, (Mention){duty, op, resource});
    return op;
}

static Text read_key(Reader *r)
{
    return tn_text_copy(r->arena, tn_read_token(r, TOKEN_WORD, "the name of an attribute"));
}

static Text read_space(Reader *r)
{
    Text space = r->token.text;
    if (r->token.kind == TOKEN_STRING && space.size)
        tn_read_advance(r);
    else if (r->token.kind != TOKEN_NUMBER || tn_read_number(r) <= 0)
        tn_read_error(r, space.at, "expected a number above 0, or an attribute in quotes");
    return space;
}

static Text read_tested_value(Reader *r)
{
    bool is_plain =
        r->token.kind == TOKEN_NUMBER || tn_read_is(r, "true") || tn_read_is(r, "false");
    return tn_read_token(r, is_plain ? r->token.kind : TOKEN_STRING,
                         "the attribute's value, in quotes");
}

/* clause ::= 'in' resource | 'apart' | 'space' (number | string) | 'when' attr '=' value
 *          | 'by' attr | ('allocate' | 'free' | 'copy') op | 'free' 'none' */
static void read_clause(Reader *r, Resource *resource)
{
    if (tn_read_accept(r, "in")) {
        resource->parent = tn_read_known_resource(r);
    } else if (tn_read_accept(r, "apart")) {
        resource->apart = true;
    } else if (tn_read_accept(r, "space")) {
        resource->space = read_space(r);
    } else if (tn_read_accept(r, "when")) {
        resource->key = read_key(r);
        tn_read_expect(r, "=");
        resource->value = read_tested_value(r);
    } else if (tn_read_accept(r, "by")) {
        resource->instance_key = read_key(r);
    } else if (tn_read_accept(r, "allocate")) {
        resource->allocate = read_manager(r, resource, TO_ALLOCATE);
    } else if (tn_read_accept(r, "free")) {
        resource->free =
            tn_read_accept(r, NO_OP) ? text_of(NO_OP) : read_manager(r, resource, TO_FREE);
    } else if (tn_read_accept(r, "copy")) {
        resource->copy = read_manager(r, resource, TO_COPY);
    } else {
        tn_read_expected(r, "'in', 'apart', 'space', 'when', 'by', 'allocate', 'free' or 'copy'");
    }
}

static Text either(Text own, Text inherited)
{
    return own.size ? own : inherited;
}

/* The parent's op allocates in a child only if a test leads there, so no other child inherits it.
 */
static void inherit(Resource *child, const Resource *parent)
{
    if (resource_is_chosen(child) || !child->allocate.size)
        child->free = either(child->free, parent->free);
    if (resource_is_chosen(child))
        child->allocate = either(child->allocate, parent->allocate);
    child->copy = either(child->copy, parent->copy);
    child->instance_key = either(child->instance_key, parent->instance_key);
    child->apart = parent->apart;
}

static void check_place_in_tree(Reader *r, const Resource *resource)
{
    const char *at = resource->name.at;
    if (resource->parent && resource->apart && !resource->parent->apart)
        tn_read_error(r, at, "a resource in an addressable one cannot be 'apart'");
    if (!resource->parent && resource_is_chosen(resource))
        tn_read_error(r, at,
                      "'space' and 'when' choose among a resource's children; add 'in heap'");
    uint32_t depth = 0;
    for (; resource; resource = resource->parent)
        depth++;
    if (depth > MAX_RESOURCE_DEPTH)
        tn_read_error(r, at, "resources may nest at most %d deep", MAX_RESOURCE_DEPTH);
}

/* The parser replaces an alias by what it stands for. */
static bool is_alias(Text text)
{
    return text.size > 1 && (*text.at == '#' || *text.at == '!') &&
           !memchr(text.at, '.', text.size) && !memchr(text.at, '<', text.size);
}

static bool is_implied(Text test, Text by)
{
    return !test.size || text_equal(test, by);
}

/* Whether every op that passes the tests of `later` has gone to its earlier sibling. */
static bool shadows(const Resource *earlier, const Resource *later)
{
    return earlier->parent == later->parent && is_implied(earlier->space, later->space) &&
           is_implied(earlier->key, later->key) &&
           (!earlier->key.size || text_equal(earlier->value, later->value));
}

/* NULL if the tests may hold. Each resource with a test costs a look at the earlier ones. */
static const char *why_never_chosen(const Reader *r, const Resource *resource)
{
    if (is_alias(resource->value) || is_alias(resource->space))
        return "an alias belongs to one file, so give the attribute that it stands for";
    if (text_is(resource->space, "0"))
        return "space 0 is the default, which no type keeps";
    VEC_EACH(const Resource *const, earlier, r->registry->chosen)
        if (shadows(*earlier, resource))
            return "an earlier resource takes all that passes its tests";
    for (const Resource *outer = resource->parent; outer; outer = outer->parent)
        if (resource->key.size && text_equal(outer->key, resource->key) &&
            !text_equal(outer->value, resource->value))
            return "a resource around it asks for another value of that attribute";
    return NULL;
}

/* This is no error, since ops can still name the resource. */
static void check_tests(Reader *r, const Resource *resource)
{
    const char *reason = r->failed ? NULL : why_never_chosen(r, resource);
    if (reason)
        tn_report(r->registry->diagnostics, SEVERITY_WARNING, r->source,
                  (uint32_t)(resource->name.at - r->source->text.at),
                  "no test can choose '%.*s': %s", TEXT_ARG(resource->name), reason);
}

static bool is_bare(const Resource *resource)
{
    return !resource_is_chosen(resource) && !resource->allocate.size && !resource->free.size &&
           !resource->copy.size && !resource->instance_key.size;
}

/* Files that know nothing of each other may each declare a resource that they share. */
static bool is_repeated(Reader *r, const Resource *resource)
{
    const Resource *old = tn_registry_resource(r->registry, resource->name);
    return old && is_bare(old) && is_bare(resource) && old->parent == resource->parent &&
           old->apart == resource->apart;
}

/* Deallocation would free a buffer again after its pool has been emptied. */
static void refuse_two_frees(Reader *r, const Resource *pool, const char *at)
{
    tn_read_error(r, at,
                  "'frees anything' may empty '%.*s', so '%.*s' could free a buffer twice; give "
                  "that resource 'free none'",
                  TEXT_ARG(pool->name), TEXT_ARG(pool->free));
}

/* Each pool that is emptied costs a look at the others, once, and each of them one at it. */
void tn_read_note_emptied(Reader *r, const Resource *pool, const char *at)
{
    Registry *registry = r->registry;
    if (!pool || !pool->is_users)
        return;
    VEC_EACH(const Resource *const, known, registry->emptied)
        if (*known == pool)
            return;
    VEC_PUSH(r->arena, registry->emptied, pool);
    VEC_EACH(const Resource *const, freed, registry->freed)
        if (tn_resource_lies_within(*freed, pool))
            refuse_two_frees(r, *freed, at);
}

static void note_freed(Reader *r, const Resource *pool)
{
    VEC_PUSH(r->arena, r->registry->freed, pool);
    VEC_EACH(const Resource *const, emptied, r->registry->emptied)
        if (tn_resource_lies_within(pool, *emptied))
            refuse_two_frees(r, pool, pool->name.at);
}

/* resource ::= name clause* */
void tn_read_resource(Reader *r)
{
    Resource *resource = ARENA_NEW(r->arena, Resource);
    resource->name = tn_read_token(r, TOKEN_WORD, "a name");
    resource->is_users = !r->is_built_in;
    for (Clauses seen = {0}; r->token.kind != TOKEN_END; read_clause(r, resource))
        tn_check_clause_is_new(r, &seen);
    check_place_in_tree(r, resource);
    if (resource->parent)
        inherit(resource, resource->parent);
    if (text_is(resource->free, NO_OP))
        resource->free = (Text){0};
    if (resource->free.size)
        note_freed(r, resource);
    if (resource_is_chosen(resource)) {
        check_tests(r, resource);
        VEC_PUSH(r->arena, r->registry->chosen, resource);
    }
    if (!is_repeated(r, resource))
        tn_read_define(r, &r->registry->resources, resource->name, resource);
}

static void define_verb(Reader *r, Effect effect)
{
    Text family = effect.family->name;
    effect.verb = tn_read_token(r, TOKEN_WORD, "a verb");
    Text whole = tn_text_format(r->arena, "%.*s.%.*s", (int)family.size, family.at,
                                (int)effect.verb.size, effect.verb.at);
    r->op_at = effect.verb.at;
    tn_read_define(r, &r->registry->verbs, whole, arena_copy(r->arena, &effect, sizeof effect));
}

/* family ::= name (('observes' | 'changes') verb+)+ */
void tn_read_family(Reader *r)
{
    Resource *resource = ARENA_NEW(r->arena, Resource);
    Family *family = ARENA_NEW(r->arena, Family);
    *family = (Family){tn_read_token(r, TOKEN_WORD, "a name"), resource};
    *resource = (Resource){.name = family->name, .apart = true};
    Effect effect = {.family = family, .resource = resource};
    tn_read_define(r, &r->registry->resources, family->name, resource);
    tn_read_define(r, &r->registry->verbs, family->name,
                   arena_copy(r->arena, &effect, sizeof effect));
    if (!tn_read_is(r, "observes") && !tn_read_is(r, "changes"))
        tn_read_expected(r, "'observes' or 'changes', and verbs");
    while (r->token.kind != TOKEN_END) {
        if (tn_read_accept(r, "observes"))
            effect.kind = EFFECT_READ;
        else if (tn_read_accept(r, "changes"))
            effect.kind = EFFECT_WRITE;
        define_verb(r, effect);
    }
}
