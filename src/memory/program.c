/* program.c: the one driver that takes a module's call graph by components, and summarizes each. */
#include "memory/addresses.h"
#include "memory/uses.h"

static void start_summary(Program *program, Summary *summary, uint32_t function)
{
    Arena *arena = program->arena;
    const Function *code = &program->calls.functions.at[function];
    const OpDef *def = code->unit ? tn_external_def(code->unit, code->op) : NULL;
    bool is_plain = code->type->kind == TYPE_FUNCTION,
         is_unseen = !code->body || code->is_replaceable;
    *summary = (Summary){.is_unseen = is_unseen,
                         .is_opaque = is_unseen,
                         .keeps_abi = !code->body || program->purpose == FOR_DEALLOCATION,
                         .is_done = code->unit && !code->body};
    summary->argument_count = is_plain ? function_input_count(code->type)
                              : def    ? def->operands.count
                                       : 0;
    if (code->body)
        summary->argument_count =
            block_argument_count(code->body, op_entry_block(code->unit, code->op, 0));
    summary->result_count = is_plain ? function_result_count(code->type)
                            : def    ? def->results.count
                                     : 1;
    summary->arguments = ARENA_ARRAY(arena, ArgumentSummary, summary->argument_count);
    summary->results = ARENA_ARRAY(arena, ResultSummary, summary->result_count);
    summary->has_accesses = summary->is_done;
    if (def)
        tn_summarize_declaration(program, summary, code, def);
}

static Summary *summary_for(Program *program, uint32_t function)
{
    Summary *summary = ARENA_NEW(program->arena, Summary);
    start_summary(program, summary, function);
    return summary;
}

enum { OUTSIDE_CYCLE, AT_REST, IN_QUEUE };

/* A function is taken again only when one of its callees has news, of which each has little. */
static void repeat_on_cycle(Program *program, IndexList cycle, Summarizer step)
{
    Indices queue = {0};
    for (uint32_t i = 0; i < cycle.count; i++) {
        VEC_PUSH(program->arena, queue, cycle.at[i]);
        program->queued[cycle.at[i]] = IN_QUEUE;
    }
    for (uint32_t next = 0; next < queue.count; next++) {
        uint32_t function = queue.at[next];
        uint64_t before = tn_summary_digest(program->summaries[function]);
        program->queued[function] = AT_REST;
        step(program, function);
        IndexList callers = list_of(&program->calls.graph.predecessors, function);
        bool has_news = tn_summary_digest(program->summaries[function]) != before;
        for (uint32_t i = 0; has_news && i < callers.count; i++) {
            if (program->queued[callers.at[i]] == AT_REST) {
                VEC_PUSH(program->arena, queue, callers.at[i]);
                program->queued[callers.at[i]] = IN_QUEUE;
            }
        }
    }
    for (uint32_t i = 0; i < cycle.count; i++)
        program->queued[cycle.at[i]] = OUTSIDE_CYCLE;
}

static bool takes_any_address(const CallGraph *calls)
{
    VEC_EACH(const Function, code, calls->functions) {
        for (OpId op = {0};
             code->body && EXISTS(op = unit_next_op_with(code->body, op, FEATURE_TAKES_ADDRESS));)
            if (tn_op_takes_address(code->body, op))
                return true;
    }
    return false;
}

/* This needs no model, so it covers the functions that have no buffer too. One that nothing calls
 * is left for the time when something does. */
static void summarize_addresses(Program *program)
{
    for (uint32_t i = 0; i < program->calls.components.node_count; i++) {
        IndexList component = list_of(&program->calls.components, i);
        bool is_known = true;
        for (uint32_t k = 0; k < component.count; k++) {
            is_known &= program->summaries[component.at[k]]->has_addresses;
            program->summaries[component.at[k]]->has_addresses |=
                function_is_called(program, component.at[k]);
        }
        if (!is_known)
            repeat_on_cycle(program, component, tn_summarize_addresses);
    }
}

Program *tn_program(Arena *arena, const Module *module, Purpose purpose)
{
    Program *program = ARENA_NEW(arena, Program);
    *program = (Program){arena, module->top->ctx, .purpose = purpose,
                         .layouts = {arena, .module = module}};
    tn_call_graph_build(&program->calls, arena, module);
    uint32_t count = program->calls.functions.count;
    program->allocators = ARENA_NEW(arena, AllocatorTable);
    program->queued = ARENA_ARRAY(arena, uint8_t, count);
    program->summaries = ARENA_ARRAY(arena, Summary *, 2 * (size_t)count);
    for (uint32_t i = 0; i < count; i++) {
        program->summaries[i] = summary_for(program, i);
        program->calls_unseen |= program->summaries[i]->is_opaque && function_is_called(program, i);
    }
    if (takes_any_address(&program->calls))
        summarize_addresses(program);
    return program;
}

Program tn_program_for_helper(const Program *program, Context *helper, Arena *arena)
{
    Program copy = *program;
    copy.ctx = helper;
    copy.arena = arena;
    copy.calls.symbols = (Symbols){.arena = arena, .shared = &program->calls.symbols};
    copy.layouts = (DataLayouts){arena, .module = program->layouts.module};
    copy.instances = (Instances){0};
    copy.accesses = (Accesses){0};
    return copy;
}

uint32_t tn_program_add(Program *program, Function function)
{
    uint32_t index = tn_call_graph_add(&program->calls, function);
    program->summaries[index] = summary_for(program, index);
    return index;
}

void tn_summary_add_argument(Program *program, uint32_t function)
{
    Summary *summary = program->summaries[function];
    ArgumentSummary *arguments =
        ARENA_ARRAY(program->arena, ArgumentSummary, summary->argument_count + 1);
    for (uint32_t i = 0; i < summary->argument_count; i++)
        arguments[i] = summary->arguments[i];
    arguments[summary->argument_count++].mod_ref = MAY_READ | MAY_WRITE;
    summary->arguments = arguments;
    summary->scratch_count++;
}

/* A function that has no pointer and no token gives its callers no news but what it accesses. */
static bool needs_model(Program *program, uint32_t function)
{
    const Unit *body = program->calls.functions.at[function].body;
    return body && (program->wants_accesses || tn_has_roots(body, program_scope(program)) ||
                    tn_takes_tokens(program, function));
}

void tn_summarize_function(Program *program, uint32_t function)
{
    const Function *code = &program->calls.functions.at[function];
    if (!code->unit)
        tn_summarize_stand_in(program, function);
    if (!needs_model(program, function))
        return;
    Arena *arena = tn_scratch_open(code->body->ctx);
    tn_summarize_model(tn_model_build(arena, program, code->body, function_region(code)));
    tn_scratch_close(code->body->ctx, arena);
}

const Summary *tn_function_summary(Program *program, uint32_t function)
{
    const Function *code = &program->calls.functions.at[function];
    Summary *summary = program->summaries[function];
    if (summary_is_finished(program, summary))
        return summary;
    if (needs_model(program, function)) {
        Model *model = tn_function_model(program, function);
        tn_finish_summary(model);
        tn_model_close(model);
    } else if (!code->unit) {
        tn_summarize_stand_in(program, function);
    }
    mark_finished(program, summary);
    return summary;
}

void tn_summarize_cycle(Program *program, IndexList cycle, Summarizer step)
{
    repeat_on_cycle(program, cycle, step);
    for (uint32_t i = 0; i < cycle.count; i++)
        mark_finished(program, program->summaries[cycle.at[i]]);
}

void tn_settle_cycle(Program *program, IndexList cycle)
{
    bool is_settled = true;
    for (uint32_t i = 0; i < cycle.count; i++) {
        is_settled &= summary_is_finished(program, program->summaries[cycle.at[i]]);
        program->summaries[cycle.at[i]]->may_not_return = true;
    }
    if (!is_settled)
        tn_summarize_cycle(program, cycle, tn_summarize_function);
}

/* What a function does with addresses is found for the whole module at once. No pass adds to it. */
void tn_forget_summary(Program *program, uint32_t function)
{
    Summary *summary = program->summaries[function], old = *summary;
    start_summary(program, summary, function);
    summary->has_addresses = old.has_addresses;
    summary->scratch_count = old.scratch_count;
    for (uint32_t i = 0; i < old.argument_count; i++)
        summary->arguments[i].address = old.arguments[i].address;
}

void tn_renew_summary(Program *program, uint32_t function)
{
    if (program->summaries[function]->is_done && program->calls.functions.at[function].body)
        tn_forget_summary(program, function);
    tn_function_summary(program, function);
}

/* A visit that opens the function's model finishes its summary too, so none is built twice. */
void tn_for_each_function(Program *program, void (*visit)(void *state, uint32_t function),
                          void *state)
{
    for (uint32_t i = 0; i < program->calls.components.node_count; i++) {
        IndexList component = list_of(&program->calls.components, i);
        if (tn_component_is_recursive(&program->calls, component))
            tn_settle_cycle(program, component);
        for (uint32_t k = 0; k < component.count; k++) {
            if (visit)
                visit(state, component.at[k]);
            if (function_is_called(program, component.at[k]))
                tn_function_summary(program, component.at[k]);
        }
    }
}

void tn_summarize_accesses(Program *program)
{
    if (program->wants_accesses)
        return;
    program->wants_accesses = true;
    tn_for_each_function(program, NULL, NULL);
}
