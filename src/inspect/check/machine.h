/* machine.h: a function as a state machine over truth values, which follows one buffer at a time.
 *
 * That buffer is the *focus*. Any allocation may become it, or the caller may have chosen it. Each
 * pointer and each address is one variable, true if it refers to the focus. Each i1 is one too, so
 * ownership flags are followed exactly. A few more say what has become of the focus. A fault to any
 * buffer is a fault to the focus on some path, so all are checked at once. */
#ifndef TENURE_INSPECT_CHECK_MACHINE_H
#define TENURE_INSPECT_CHECK_MACHINE_H

#include "inspect/check/inquiry.h"

/* The variables of the focus. Those of values follow. */
enum {
    STATE_GIVEN,     /* it was born before the function was called */
    STATE_WAS_FREED, /* and freed too */
    STATE_WAS_FILLED,
    STATE_BORN,
    STATE_FREED,
    STATE_FILLED, /* it is a container that owns a buffer in each place */
    STATE_KEPT,   /* it has gone out of sight, so it may not be leaked */
    STATE_UNSURE, /* a guess has been made, so no fault is certain */
    STATE_KIND,
    KIND_BITS = 7,
    STATE_TASK = STATE_KIND + KIND_BITS, /* one of the tasks that may be using it, or 0 */
    TASK_BITS = 30,
    STATE_COUNT = STATE_TASK + TASK_BITS,
};

/* Bounds the depth to which operations on sets recurse. */
enum { MOST_LIVE_VARIABLES = 4000 };

typedef enum {
    VARIABLE_FLAG,
    VARIABLE_POINTER,
    VARIABLE_ADDRESS,
    VARIABLE_CLASS,
    VARIABLE_CLASS_ON_ENTRY,
} Sort;

typedef struct {
    Sort sort;
    uint32_t time; /* of its definition; 0 if a contract needs it, so that it is never forgotten */
    uint32_t root;
    uint32_t name; /* in a contract: see argument_name and result_name */
} Variable;

typedef struct {
    Charge charge;
    Bdd states;  /* The states in which the fault happens. */
    Bdd subject; /* those that the check is about; if all are at fault, no path can be an excuse */
    OpRef inner; /* the op at fault, if it is in a callee */
    IndexList
        suspects; /* of a leak with no root: the variables that may have held the buffer last */
    Bdd elements; /* If all of these are at fault, a guess at a load is no excuse. */
    const char *reason;     /* why it is not sure, or NULL */
    uint32_t hands_over_by; /* If not 0 it is no fault: this token, less one, takes a task on. */
    bool is_of_free;        /* It stands for one check of each way in which a free can be wrong, */
    uint8_t kind;           /* where the free is for buffers of this kind. */
} Check;

typedef struct {
    struct {
        Fault fault;
        Bdd states;
    } ways[6];
} BadFrees;

/* A choice that the machine leaves open, and that a run may not have. */
typedef struct {
    ValueId flag; /* an i1 that is not computed from others, */
    OpId op;      /* or else an op that picks a way by other means */
} Decision;

/* `relation` ties the primed `renewed` variables to the old values. Then `forgotten` go. */
typedef struct {
    uint32_t time;
    Bdd relation, renewed, forgotten;
    Span assigned;      /* The variables that it sets, as a span of the machine's `assigned`. */
    const Check *check; /* If there is one, the step tests the states and changes none. */
    Decision decision;
    uint32_t moved; /* a variable that it copies, and may forget if that dies at this time */
} Step;
typedef VEC(Step) Steps;

typedef struct {
    Inquiry *q;
    const Unit *unit;
    const Flow *flow;
    Bdds *sets;
    VEC(Variable) variables; /* from STATE_COUNT */
    uint32_t *of_value;
    IndexMap of_junction; /* from a junction and a place in its list, or its counter */
    Lists retained_flags; /* by root: free-sets' results for it, to be put beside it */
    uint32_t *results;    /* by place, or 0 */
    uint32_t *classes;    /* by the number of a class of containers */
    Bdd is_stored;        /* The focus may be in some class, */
    Bdd is_shared;        /* in one that the caller can reach, */
    Bdd is_handed_over;   /* or in one that either owns it or is shared. */
    Arcs uses;            /* from a variable to a time */
    Indices assigned;
    Steps steps;
    Span *node_steps;
    uint32_t time;           /* The time that new steps get. */
    const uint32_t *changes; /* by time: how many events so far do more than use a tracked buffer */
    uint32_t *repeats;      /* by node after an op: how often its counted loops repeat the inside */
    uint32_t *task_numbers; /* by op */
    uint32_t task_bits;
    Lists tasks_ending;    /* by time: their numbers */
    Bdd *transfers_ending; /* by time, or NULL */
    Bdd vague_tasks;       /* those that may be awaited in some way that is not followed */
    TextMap spawned;       /* from a kind of task with no token to its sets; see spawns.c */
    IndexMap spawned_of_any_kind;
    bool *tokens;             /* by value: whether it is a token that has a variable; or NULL */
    IndexMap tasks_by_region; /* the tasks that such tokens stand for; see tokens.c */
    bool has_flag_arguments;
} Machine;

/* The order of the variables. The watched task comes first, since it says which of many values
 * matter. Newer values come before older ones, since most steps concern them. The rest of the focus
 * comes last, so that all the function's sets share the nodes that test it, and the work on those.
 */
enum { LAST_PLACE = INT32_MAX - 1, FOCUS_PLACE = LAST_PLACE - STATE_TASK + 1 };

static inline uint32_t variable_level(uint32_t variable)
{
    if (variable < STATE_TASK)
        return 2 * (FOCUS_PLACE + variable);
    return 2 * (variable < STATE_COUNT ? variable : LAST_PLACE - variable);
}

static inline uint32_t level_variable(uint32_t level)
{
    uint32_t place = level / 2;
    if (place >= FOCUS_PLACE)
        return place - FOCUS_PLACE;
    return place < STATE_COUNT ? place : LAST_PLACE - place;
}

static inline Bdd now(const Machine *m, uint32_t variable)
{
    return tn_bdd_variable(m->sets, variable_level(variable));
}

static inline Bdd next(const Machine *m, uint32_t variable)
{
    return tn_bdd_variable(m->sets, variable_level(variable) + 1);
}

static inline Bdd both(const Machine *m, Bdd a, Bdd b)
{
    return bdd_and(m->sets, a, b);
}

static inline Bdd either(const Machine *m, Bdd a, Bdd b)
{
    return bdd_or(m->sets, a, b);
}

static inline Bdd but_not(const Machine *m, Bdd a, Bdd b)
{
    return bdd_without(m->sets, a, b);
}

static inline bool is_token(const Machine *m, ValueId value)
{
    return m->tokens && m->tokens[value.index];
}

static inline uint32_t argument_name(uint32_t place)
{
    return STATE_TASK + place;
}

static inline uint32_t result_name(const Contract *contract, uint32_t place)
{
    return STATE_TASK + contract->argument_count + place;
}

/* Says whether the class may hold the focus after the call. The next name says so of before it. */
static inline uint32_t class_name(const Contract *contract, uint32_t number)
{
    return result_name(contract, contract->result_count) + 2 * (number - 1);
}

/* variables.c */
uint32_t tn_new_variable(Machine *m, Variable variable);

/* 0 if the machine does not follow the value. A view has the variable of its root. */
uint32_t tn_variable_of(Machine *m, ValueId value);

/* The variable's value in the step being made, which keeps it live. */
Bdd tn_read(Machine *m, uint32_t variable);
Bdd tn_holds(Machine *m, uint32_t root);

/* False if nothing is known of a flag there. Any other value that is not followed reads as false.
 */
bool tn_read_value(Machine *m, ValueId value, Bdd *truth);

/* Whether `count` variables, or their primed copies, spell the number. */
Bdd tn_spells(const Machine *m, uint32_t first, uint32_t count, uint32_t number, bool primed);
Bdd tn_is_kind(const Machine *m, uint32_t first, uint32_t end);
Bdd tn_is_mortal(const Machine *m); /* the focus is of a kind that is known to end */
Bdd tn_is_idle(const Machine *m);   /* no task is using the focus */
Bdd tn_stays(const Machine *m, uint32_t first, uint32_t count); /* Each equals its primed copy. */
Bdd tn_watches_any_run(const Machine *m, OpId task);
Bdd tn_cube_of(const Machine *m, uint32_t first, uint32_t count);

Step tn_start_step(const Machine *m);
void tn_require(const Machine *m, Step *step, Bdd condition);
void tn_renew(Machine *m, Step *step, uint32_t first, uint32_t count);
void tn_assign(Machine *m, Step *step, uint32_t variable, Bdd value);
void tn_add_step(Machine *m, Step step);
void tn_raise_where(Machine *m, uint32_t state, Bdd condition);
void tn_add_check(Machine *m, Check check);

/* The fault happens where both sets hold. */
void tn_check_for(Machine *m, Charge charge, Fault fault, Bdd subject, Bdd states);

/* effects.c: the steps for the events at the machine's time. */
void tn_encode_events(Machine *m);
BadFrees tn_bad_frees(const Machine *m, uint32_t kind);
void tn_check_frees(Machine *m, Charge charge, Bdd frees, uint32_t kind);

/* contents.c */
void tn_add_class_variables(Machine *m);
Bdd tn_classes_on_entry(const Machine *m);
void tn_encode_contents(Machine *m, const Event *event);
void tn_check_drained(Machine *m, Charge charge, Bdd ends);
void tn_pass_classes(Machine *m, OpId op, Bdd *meanings, Step *step);
void tn_leave_classes(Machine *m, OpId op);
void tn_end_classes(Machine *m, IndexList dying, IndexList live);
Bdd tn_holds_element(Machine *m, uint32_t root);

/* flags.c: the steps for the op at the machine's time. */
void tn_encode_op(Machine *m, OpId op);
void tn_add_unknown_flag(Machine *m, ValueId value);

/* watch.c */
Bdd tn_watches_latest_run(const Machine *m, OpId task);

/* A watched task ends in these states. They need not go on: the path that never watched it does. */
void tn_end_watched(Machine *m, Bdd states);

/* If the task's latest run is watched, that becomes one of its earlier runs. */
void tn_age_watched(Machine *m, OpId task);

/* The focus may start to be watched in this task, where `holds` says that the task uses it. */
void tn_encode_task(Machine *m, OpId task, Bdd holds);

/* waits.c */
void tn_number_tasks(Machine *m);
void tn_encode_waits(Machine *m);
void tn_check_tasks_have_ended(Machine *m, Charge charge, Bdd frees);

/* tokens.c */
bool tn_call_leaves_tasks(const Machine *m, OpId op);
void tn_follow_tokens(Machine *m, OpIds tasks);
bool tn_op_uses_tokens(const Machine *m, OpId op);
void tn_encode_tokens(Machine *m);

/* The states in which the op comes after the watched task, by its own tokens. */
Bdd tn_tokens_before(Machine *m, OpId op);

/* transfers.c */
void tn_find_transfer_endings(Machine *m);

/* spawns.c */
void tn_note_spawned_task(Machine *m, OpId task);

/* Makes the orphans at the machine's time, and returns the tasks that end there. */
Bdd tn_encode_syncs(Machine *m);

/* Whether some op may wait for such tasks though its definition does not say so. */
bool tn_has_hidden_waits(const Machine *m);

/* marks.c */
void tn_encode_save(Machine *m, OpId op);
void tn_encode_restore(Machine *m, OpId op);

/* calls.c */
void tn_encode_call(Machine *m, OpId op, const Contract *callee);
void tn_encode_return(Machine *m, OpId op);

/* moves.c */
typedef struct {
    uint32_t target, source; /* variables; a constant has no source */
    Bdd value;
    bool is_known;
    bool reads_target; /* its source may be the target of another move */
} Move;
typedef VEC(Move) Moves;

Move tn_move(Machine *m, uint32_t target, ValueId value);
void tn_add_moves(Machine *m, Moves moves);
void tn_pass_values(Machine *m, uint32_t index); /* along the node's only edge */
void tn_take_from_junction(Machine *m, const Node *node);

/* control.c: the steps on entering a node, and on leaving it. */
void tn_encode_entry(Machine *m, uint32_t index);
void tn_encode_exit(Machine *m, uint32_t index);

/* The i1 that decides which way control comes to the node, or none; and its value there. */
ValueId tn_guard_of(const Machine *m, uint32_t index, bool *truth);

/* The terminator that the node leads straight to, if that neither returns nor goes on; or none. */
OpId tn_dead_end_of(const Machine *m, uint32_t index);

/* Whether an op with regions changes nothing that the machine follows. */
bool tn_is_inert(const Machine *m, OpId op);

/* deaths.c: forgets each variable where it dies, and checks there for a leak. */
void tn_add_deaths(Machine *m);

/* machine.c */
Machine *tn_build_machine(Inquiry *q);
Bdd tn_entry_states(const Machine *m);

#endif
