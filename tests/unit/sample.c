#include "sample.h"

#include <ctype.h>

Sample sample_of(Fixture *f, const char *text)
{
    tn_module *handle = NULL;
    assert_int_equal(tn_module_parse(f->context, "test", text, strlen(text), &handle), TN_OK);
    Unit *u = VEC_LAST(handle->module.units);
    RegionId body = block_at(u, op_entry_block(u->parent, u->owner, 0))->region;
    return (Sample){&handle->module, u, tn_flow_build(&f->arena, u, body)};
}

ValueId value_named(const Sample *s, const char *name)
{
    size_t size = strlen(name);
    for (ValueId value = {1}; value.index < s->u->values.limit; value.index++) {
        const char *own = value_name(s->u, value);
        if (own && strncmp(own, name, size) == 0 && !isalnum((unsigned char)own[size]))
            return value;
    }
    fail_msg("no value is named '%s'", name);
    return (ValueId){0};
}

uint32_t time_named(const Sample *s, const char *name)
{
    return tn_flow_time_of(s->flow, value_named(s, name));
}

uint32_t node_named(const Sample *s, const char *name)
{
    return node_of_time(s->flow, time_named(s, name));
}
