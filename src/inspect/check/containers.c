/* containers.c: makes the classes of callers and callees agree. Afterwards each call pairs the
 * classes that its callee can reach with as many different classes of the caller, with the same
 * flags. Each function keeps classes of its own, so a helper does not unite those of its callers.
 */
#include "inspect/check/containers.h"

/* A round carries news up and down whole chains of calls, so few are needed. */
enum { MOST_ROUNDS = 64 };

typedef struct {
    uint32_t stamp, partner;
} Pairing;

typedef struct {
    Containers *all;
    Pairing *pairings; /* by class: the class on the other side of the call at hand */
    uint32_t stamp;
    bool has_news;
} Linker;

static bool has_container_values(const Function *function)
{
    const Unit *u = function->body;
    if (!u || function->type->kind != TYPE_FUNCTION)
        return false;
    for (ValueId value = {1}; value.index < u->values.limit; value.index++)
        if (is_container(value_type(u, value)))
            return true;
    return false;
}

uint32_t tn_class_of_port(const Holdings *caller, OpId call, uint32_t port)
{
    const Unit *u = caller->function->body;
    Span arguments = tn_op_group(u, call, op_def(u, call)->arguments);
    ValueId value = port < arguments.count ? op_operand(u, call, arguments.first + port)
                                           : op_result(u, call, port - arguments.count);
    return caller->of_value[value.index];
}

static void note_partner(Linker *l, uint32_t node, uint32_t partner)
{
    Pairing *pairing = &l->pairings[class_at(l->all, node)->leader];
    if (pairing->stamp == l->stamp)
        l->has_news |= tn_unite_classes(l->all, pairing->partner, partner);
    *pairing = (Pairing){l->stamp, partner};
}

static void pair_classes(Linker *l, uint32_t outer, uint32_t inner)
{
    Containers *all = l->all;
    for (; outer && inner;
         outer = class_at(all, outer)->element, inner = class_at(all, inner)->element) {
        note_partner(l, outer, inner);
        note_partner(l, inner, outer);
        l->has_news |= tn_flag_class(all, outer, class_at(all, inner)->flags);
        l->has_news |= tn_flag_class(all, inner, class_at(all, outer)->flags);
    }
    l->has_news |= tn_unite_classes(all, outer, inner);
}

static void link_call(Linker *l, const Holdings *caller, OpId call)
{
    const Unit *u = caller->function->body;
    uint32_t index = tn_callee(&l->all->checker->calls, u, call);
    const Holdings *callee = index == NO_NODE ? NULL : &l->all->of_function[index];
    uint32_t arguments = tn_op_group(u, call, op_def(u, call)->arguments).count;
    uint32_t ports = arguments + op_result_count(u, call);
    bool fits = callee && callee->of_port && !op_region_count(u, call) &&
                callee->function->type->item_count == ports &&
                function_input_count(callee->function->type) == arguments;
    l->stamp++;
    for (uint32_t i = 0; i < ports; i++)
        pair_classes(l, tn_class_of_port(caller, call, i), fits ? callee->of_port[i] : 0);
}

static void link_component(Linker *l, uint32_t component)
{
    LIST_EACH(member, list_of(&l->all->checker->calls.components, component))
        VEC_EACH(const OpId, call, l->all->of_function[member].calls)
            link_call(l, &l->all->of_function[member], *call);
}

static void link_all(Linker *l)
{
    uint32_t count = l->all->checker->calls.components.node_count;
    l->has_news = true;
    for (uint32_t round = 0; l->has_news && round < MOST_ROUNDS; round++) {
        l->has_news = false;
        for (uint32_t i = 0; i < 2 * count; i++)
            link_component(l, i < count ? i : 2 * count - 1 - i);
    }
    for (uint32_t node = 1; l->has_news && node < l->all->classes.count; node++)
        tn_flag_class(l->all, node, CLASS_LOST);
}

static bool is_dormant(const Containers *all, uint32_t index)
{
    const Function *function = all->of_function[index].function;
    bool has_port = false;
    for (uint32_t i = 0; i < function->type->item_count; i++)
        has_port |= is_container(function->type->items[i]);
    LIST_EACH(caller, list_of(&all->checker->calls.graph.predecessors, index))
        if (!all->of_function[caller].is_dormant)
            return false;
    return has_port && !is_open_to_others(function);
}

/* Nothing is known of the containers that code elsewhere passes, or that a cycle of calls does. */
static void start_function(Containers *all, uint32_t index, bool is_recursive)
{
    Holdings *own = &all->of_function[index];
    const Function *function = own->function = &all->checker->calls.functions.at[index];
    if (!has_container_values(function))
        return;
    own->is_dormant = is_dormant(all, index);
    if (own->is_dormant)
        return;
    tn_find_classes(all, own);
    for (uint32_t i = 0; i < function->type->item_count; i++)
        if (is_recursive || is_open_to_others(function))
            tn_flag_class(all, own->of_port[i], CLASS_LOST);
}

static void number_chain(Containers *all, Holdings *own, uint32_t node)
{
    for (; node; node = class_at(all, node)->element) {
        Class *class = class_at(all, node);
        if (class->number || class->flags & CLASS_LOST)
            return;
        VEC_PUSH(all->checker->arena, own->followed, class->leader);
        class->number = own->followed.count;
        all->has_owners |= (class->flags & CLASS_OWNS) != 0;
    }
}

static void number_classes(Containers *all, Holdings *own)
{
    for (uint32_t i = 0; i < own->function->type->item_count; i++)
        number_chain(all, own, own->of_port[i]);
    own->interface_count = own->followed.count;
    for (uint32_t value = 1; value < own->function->body->values.limit; value++)
        number_chain(all, own, own->of_value[value]);
}

static void for_each_holder(Containers *all, void (*visit)(Containers *, Holdings *))
{
    for (uint32_t i = 0; i < all->checker->calls.functions.count; i++)
        if (all->of_function[i].of_value)
            visit(all, &all->of_function[i]);
}

Containers *tn_find_containers(Checker *checker)
{
    const Lists *components = &checker->calls.components;
    Containers *all = ARENA_NEW(checker->arena, Containers);
    *all = (Containers){checker, .of_function = ARENA_ARRAY(checker->arena, Holdings,
                                                            checker->calls.functions.count)};
    VEC_PUSH(checker->arena, all->classes, (Class){0});
    for (uint32_t i = components->node_count; i-- > 0;) {
        bool is_recursive = tn_component_is_recursive(&checker->calls, list_of(components, i));
        LIST_EACH(member, list_of(components, i))
            start_function(all, member, is_recursive);
    }
    if (all->classes.count == 1)
        return all;
    for (uint32_t i = 0; i < components->node_count; i++)
        LIST_EACH(member, list_of(components, i))
            tn_find_owners(all, &all->of_function[member]);
    Linker l = {all, .pairings = ARENA_ARRAY(checker->arena, Pairing, all->classes.count)};
    link_all(&l);
    for_each_holder(all, tn_find_roles);
    link_all(&l);
    for_each_holder(all, number_classes);
    return all;
}
