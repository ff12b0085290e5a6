/* tenure.h: the memory middle end for MLIR, as a library.
 *
 * A context owns all that is made from it, and is used by one thread at a time; separate contexts
 * share nothing. No function prints, exits or aborts on input: problems go to the diagnostic
 * handler, just before the outermost call returns. Input that nests as deeply as is allowed needs a
 * stack of 8 MB. A pointer may be NULL only where a comment says so, and attributes and types must
 * be those of the context at hand. docs/api.md is the guide. */
#ifndef TENURE_H
#define TENURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

typedef struct tn_context tn_context;
typedef struct tn_module tn_module;
typedef struct tn_pipeline tn_pipeline;
typedef struct tn_analysis tn_analysis;

/* Attributes and types are one kind of thing, which lasts as long as its context. */
typedef struct tn_attr tn_attr;
typedef struct tn_attr tn_type;

/* Handles on the parts of a module, which last as long as it does. Zeroed, each means none. Their
 * members are private. */
/* clang-format off */
typedef struct { void *unit; uint32_t id; } tn_op;
typedef struct { void *unit; uint32_t id; } tn_value;
typedef struct { void *unit; uint32_t id; } tn_block;
/* clang-format on */
#define TN_EXISTS(handle) ((handle).id != 0)
#define TN_SAME(a, b) ((a).unit == (b).unit && (a).id == (b).id)

typedef enum {
    TN_OK,
    TN_INVALID,       /* the input or a request is wrong, and the handler has been told why */
    TN_OUT_OF_MEMORY, /* a module that was being changed can then only be destroyed */
    TN_IO_ERROR,      /* a stream or a writer failed */
} tn_status;

const char *tn_version(void);

/* The name of a dialect that has built-in definitions. NULL past the last. */
const char *tn_dialect_name(size_t index);

/* Of the names in a list such as tn_pass_name, the one that `typed` is likely a slip for, or NULL.
 */
const char *tn_nearest_name(const char *typed, const char *(*name_at)(size_t index));

/* Contexts */

/* `resize` acts as realloc, and as free when `size` is 0. */
typedef struct {
    void *(*resize)(void *user, void *old, size_t size);
    void *user;
} tn_allocator;

/* With no allocator, the C library's is used. Returns NULL if memory runs out. */
tn_context *tn_context_create(const tn_allocator *allocator);

/* Destroys its modules, pipelines and analyses too. */
void tn_context_destroy(tn_context *context);

/* All are off in a new context. */
typedef enum {
    TN_ALLOW_UNREGISTERED_DIALECTS, /* take ops, types and attributes that MLIR does not know */
    TN_VERIFY_EACH,                 /* verify the module after every pass */
    TN_UNKNOWN_OPS_BORROW,          /* promise that no op without declared effects keeps a buffer */
    TN_REMARKS,                     /* passes say what they left undone, and why */
    TN_THREADS_ON_SMALL_INPUT,      /* use threads even where they cannot pay, to test them */
} tn_setting;

void tn_context_set(tn_context *context, tn_setting setting, bool on);

/* How many threads a call may use, its own included: 1 in a new context, and 64 at most. Output,
 * messages and statistics are the same for any count. Input under 8 MiB starts no thread, and none
 * outlives its call.
 *
 * Above 1, the allocator must take calls from several threads at once, and a tn_writer is called
 * from any of them, one call at a time. The diagnostic handler stays on the caller's thread. */
void tn_context_set_threads(tn_context *context, unsigned count);

/* The major versions of MLIR whose text can be read and written. */
enum { TN_OLDEST_MLIR = 19, TN_NEWEST_MLIR = 22 };

/* Modules that are read from now on are for this version of MLIR. With 0, as in a new context, each
 * is for the newest version that reads its text. Any other number is TN_INVALID. */
tn_status tn_context_set_mlir_version(tn_context *context, unsigned version);

typedef enum { TN_ERROR, TN_WARNING, TN_NOTE, TN_REMARK } tn_severity;

/* Its pointers hold only while the handler runs. */
typedef struct {
    tn_severity severity;
    const char *message;
    const char *file;      /* NULL if it has no place, and then the rest is zero */
    uint32_t line, column; /* from 1; the column counts bytes */
    const char *line_text; /* not terminated, and perhaps very long */
    size_t line_size;
} tn_diagnostic;

/* The handler must not call the library with the same context. */
typedef void (*tn_diagnostic_handler)(void *user, const tn_diagnostic *diagnostic);
void tn_context_set_handler(tn_context *context, tn_diagnostic_handler handler, void *user);

/* A place that a loc(...) names. Its file is the input's own bytes, which may be any but NUL. */
typedef struct {
    const char *file;
    uint32_t line, column;         /* the line is at least 1; a column of 0 is not known */
    uint32_t end_line, end_column; /* both 0 unless it is a range */
} tn_frame;

/* Where an op came from, in files other than the input: a place, and then those that call it. Most
 * input gives no frame. Of a fused location, the first part that has a frame counts. */
#define TN_MAX_FRAMES 8
typedef struct {
    const tn_frame *frames;
    size_t frame_count;
} tn_origin;

/* Sets a handler that is also told the origin of the op that a message is about. A context has one
 * handler, of either kind. */
typedef void (*tn_origin_handler)(void *user, const tn_diagnostic *diagnostic, tn_origin origin);
void tn_context_set_origin_handler(tn_context *context, tn_origin_handler handler, void *user);

/* Each reads a definition file (see docs/dialects.md), which messages will call `name`. Modules
 * that are parsed later follow it. A file that is refused defines nothing. */
tn_status tn_definitions_parse(tn_context *context, const char *name, const char *text,
                               size_t size);
tn_status tn_definitions_read(tn_context *context, const char *name, FILE *stream);

/* The same for definitions that the host has worked out: a later file may define their ops anew. */
tn_status tn_definitions_parse_defaults(tn_context *context, const char *name, const char *text,
                                        size_t size);

/* Where an op's definition comes from. A default that a file has extended counts as the file's. */
typedef enum { TN_UNDEFINED, TN_BUILT_IN, TN_FROM_DEFAULTS, TN_FROM_FILE } tn_definition_origin;
tn_status tn_definitions_find(tn_context *context, const char *op_name,
                              tn_definition_origin *origin);

/* Modules */

/* Each parses and verifies MLIR text, of less than 4 GiB, which messages will call `name`. The
 * context keeps a copy of the text until it is destroyed. On failure `*module` is NULL. */
tn_status tn_module_parse(tn_context *context, const char *name, const char *text, size_t size,
                          tn_module **module);
tn_status tn_module_read(tn_context *context, const char *name, FILE *stream, tn_module **module);

/* For text that starts after `lines_before` lines of its file, which messages and locations count.
 */
tn_status tn_module_parse_piece(tn_context *context, const char *name, uint32_t lines_before,
                                const char *text, size_t size, tn_module **module);

/* Destroys its analyses too. */
void tn_module_destroy(tn_module *module);

/* Every call that needs valid IR does this first, if the module has been edited. */
tn_status tn_module_verify(tn_module *module);

enum {
    TN_PRINT_GENERIC = 1,     /* every op in generic form */
    TN_PRINT_LOCATIONS = 2,   /* a loc(...) after every op and argument */
    TN_PRINT_LOCAL_SCOPE = 4, /* what each alias stands for, in place of the alias */
};

/* Takes the text piece by piece, and returns false to stop with TN_IO_ERROR. */
typedef bool (*tn_writer)(void *user, const char *bytes, size_t size);
tn_status tn_module_print(const tn_module *module, unsigned flags, tn_writer writer, void *user);

/* Attributes and types */

#define TN_DYNAMIC INT64_MIN /* a size written as `?` */

/* Beside each kind are the parts that it has. */
typedef enum {
    TN_OTHER_ATTR,    /* any that is not below, types included: parse and print these */
    TN_INTEGER_TYPE,  /* number: the width of a signless integer */
    TN_INDEX_TYPE,    /* */
    TN_FLOAT_TYPE,    /* text: its name, such as "f32" */
    TN_VECTOR_TYPE,   /* type: the element; numbers: sizes */
    TN_TENSOR_TYPE,   /* the same */
    TN_MEMREF_TYPE,   /* the same; items: none, or the layout and the memory space, each maybe NULL;
                       * a lone attribute of an unknown dialect may be either, and is given as both */
    TN_FUNCTION_TYPE, /* items: inputs, then results; number: how many inputs */
    TN_UNIT_ATTR,     /* */
    TN_INTEGER_ATTR,  /* number; type */
    TN_STRING_ATTR,   /* text */
    TN_SYMBOL_ATTR,   /* text, without the `@` */
    TN_ARRAY_ATTR,    /* items */
    TN_NUMBERS_ATTR,  /* array<i32: 1, 2>. type: the element; numbers */
} tn_attr_kind;

typedef struct {
    tn_attr_kind kind;
    int64_t number;
    const tn_type *type;
    const char *text;
    size_t text_size;
    const tn_attr *const *items;
    size_t item_count;
    const int64_t *numbers;
    size_t number_count;
} tn_attr_parts;

/* Its text is terminated. NULL is of the kind TN_OTHER_ATTR. */
tn_attr_parts tn_attr_inspect(const tn_attr *attr);

/* A dictionary's entry at a place from 0, whose name is not terminated. NULL past the last, and for
 * any other attribute. */
const tn_attr *tn_attr_entry(const tn_attr *attr, size_t index, const char **name,
                             size_t *name_size);

/* Equal parts give the same pointer. On failure `*attr` is NULL. */
tn_status tn_attr_make(tn_context *context, const tn_attr_parts *parts, const tn_attr **attr);
tn_status tn_attr_parse(tn_context *context, const char *text, const tn_attr **attr);
tn_status tn_attr_print(tn_context *context, const tn_attr *attr, tn_writer writer, void *user);

/* Walking. Each gives none, NULL or 0 past the end of a list, and for what is none or erased. */

/* The `builtin.module` around all else. */
tn_op tn_module_root(const tn_module *module);

/* The op after this one in the order of the text, until `root` ends. A walk starts at `root`. */
tn_op tn_walk_next(tn_op root, tn_op op);

const char *tn_op_name(tn_op op);
tn_value tn_op_operand(tn_op op, size_t index);
tn_value tn_op_result(tn_op op, size_t index);
tn_block tn_op_successor(tn_op op, size_t index);
size_t tn_op_region_count(tn_op op);
tn_block tn_op_first_block(tn_op op, size_t region);
tn_block tn_op_block(tn_op op); /* that holds it */
tn_op tn_op_next(tn_op op);     /* in that block */

/* Where the op stands in its module's text, in bytes. A new op has the place of what caused it. */
size_t tn_op_offset(tn_op op);

/* By name, or by a place from 0. The name that is given back is not terminated. */
const tn_attr *tn_op_attr(tn_op op, const char *name);
const tn_attr *tn_op_attr_at(tn_op op, size_t index, const char **name, size_t *name_size);

tn_value tn_block_argument(tn_block block, size_t index);
tn_op tn_block_first_op(tn_block block);
tn_block tn_block_next(tn_block block);
tn_op tn_block_op(tn_block block); /* that holds it */

const tn_type *tn_value_type(tn_value value);
tn_op tn_value_op(tn_value value); /* none for a block's argument */
tn_block tn_value_block(tn_value value);

/* The uses of a value come in no useful order. Past the last, `op` is none. */
typedef struct {
    tn_op op;
    size_t operand;
} tn_use;
tn_use tn_value_first_use(tn_value value);
tn_use tn_use_next(tn_use use);

/* Sends the handler a message with the op's place. */
tn_status tn_op_diagnose(tn_op op, tn_severity severity, const char *message);

/* Editing. An edit that is refused changes nothing. The IR need not be valid between edits. Values,
 * blocks and ops cannot leave the function or module that they were made in. */

typedef struct {
    const char *name;
    const tn_value *operands;
    size_t operand_count;
    const tn_type *const *results;
    size_t result_count;
    const tn_block *successors;
    size_t successor_count;
    size_t region_count; /* each starts with no block */
} tn_op_parts;

/* Each puts an op before another in the block or, if `before` is none, at its end. A new op takes
 * the location of `before`, or else of the op around it. A pointer for a new handle may be NULL. */
tn_status tn_edit_add_op(tn_block block, tn_op before, const tn_op_parts *parts, tn_op *op);
tn_status tn_edit_move(tn_op op, tn_block block, tn_op before);

/* Where the original uses `from`, which is defined outside it, the copy uses `to`. */
typedef struct {
    tn_value from, to;
} tn_substitution;

/* The same for a copy of the op and all that is in it, with its names and locations. The copy may
 * go into another function of the module, if each value from outside the op has a substitute and no
 * branch leaves the op. A copied symbol needs a new name. With a count of 0, the list may be NULL.
 */
tn_status tn_edit_clone(tn_op op, tn_block block, tn_op before,
                        const tn_substitution *substitutions, size_t count, tn_op *copy);

/* With all that is in it. Its results must be unused, and the values in it used only there. */
tn_status tn_edit_erase(tn_op op);

/* The same for a block, to which no op outside it may branch. It costs a sweep of the function. */
tn_status tn_edit_erase_block(tn_block block);

/* Each adds to the end of its list. */
tn_status tn_edit_add_block(tn_op op, size_t region, tn_block *block);
tn_status tn_edit_add_argument(tn_block block, const tn_type *type, tn_value *argument);

tn_status tn_edit_set_attr(tn_op op, const char *name, const tn_attr *attr); /* NULL removes it */
tn_status tn_edit_set_operand(tn_op op, size_t index, tn_value value);
tn_status tn_edit_set_successor(tn_op op, size_t index, tn_block block);
tn_status tn_edit_replace_uses(tn_value from, tn_value to);

/* Effects */

/* Each string but the verb may be NULL. */
typedef struct {
    const char *verb;   /* "reads", "writes", "allocates", "frees", "captures" or "returns" */
    const char *family; /* if the verb is one that a definition file declares */
    const char *target; /* "%value" or "@symbol"; with none, any part of the resource */
    const char *resource, *parameters;
    uint32_t stage;
    bool whole;
    tn_value value; /* the target, if that is a value */
} tn_effect;

enum {
    TN_MAY_DO_ANYTHING = 1,    /* on top of its listed effects */
    TN_HAS_REGION_EFFECTS = 2, /* also those of the ops in it */
    TN_IS_SPECULATABLE = 4,
    TN_MAY_NOT_RETURN = 8,
    TN_IS_FUNCTION = 16,    /* and the rest is its summary: what a call of it may do */
    TN_IS_DECLARATION = 32, /* any other symbol, which does not run */
};

/* Its pointers hold only while the visitor runs. */
typedef struct {
    const char *name, *symbol; /* the symbol that it defines, or NULL */
    uint32_t line, column, depth;
    unsigned flags;
    const tn_effect *effects;
    size_t effect_count;
    tn_op op;
} tn_op_listing;

/* Visits each op in the order of the text. The visitor returns false to stop with TN_IO_ERROR. It
 * may call only what a hook may. */
typedef bool (*tn_op_visitor)(void *user, const tn_op_listing *op);
tn_status tn_module_effects(const tn_module *module, tn_op_visitor visitor, void *user);

/* Analyses. One answers for each function until that is edited, and for none once a pass has run on
 * the module, a hook has been added, or anything outside its functions has been edited. A query is
 * then refused. A call is taken to do what its callee did when the analysis was made. */

tn_status tn_analysis_create(tn_module *module, tn_analysis **analysis);
void tn_analysis_destroy(tn_analysis *analysis);

/* The listing's pointers last as long as the analysis. */
tn_status tn_query_effects(tn_analysis *analysis, tn_op op, tn_op_listing *listing);

/* Each of these asks about two things in one function. */

/* Whether two buffers or pointers may share memory. */
tn_status tn_query_may_alias(tn_analysis *analysis, tn_value a, tn_value b, bool *answer);

/* Whether `earlier` ends before `op` on every path, with its results still in scope. False if
 * either can never run. */
tn_status tn_query_dominates(tn_analysis *analysis, tn_op earlier, tn_op op, bool *answer);

/* Whether a use of the value, or of a view of it, may follow the end of the op. */
tn_status tn_query_live_after(tn_analysis *analysis, tn_value value, tn_op op, bool *answer);

/* Checking (see docs/checking.md) */

/* Its pointers hold only while the visitor runs. */
typedef struct {
    const char *rule;         /* a name that stays the same in later releases, such as "leak" */
    const char *rule_summary; /* a sentence */
    tn_diagnostic diagnostic; /* an error, or a warning for what is neither proved nor refuted */
    const tn_diagnostic *notes;
    size_t note_count;
    tn_origin origin;
    const tn_origin *note_origins; /* one for each note */
} tn_finding;

typedef struct {
    size_t functions, allocations; /* that were checked */
    size_t faults, unproved;
    bool has_frees; /* without any, the module has likely not been through deallocation */
} tn_check_totals;

/* Visits each finding in the order of the text. With none, the module is proved. The visitor, which
 * may be NULL, returns false to stop with TN_IO_ERROR. It may call only what a hook may. */
typedef bool (*tn_finding_visitor)(void *user, const tn_finding *finding);
tn_status tn_module_check(const tn_module *module, tn_finding_visitor visitor, void *user,
                          tn_check_totals *totals);

/* What a verdict takes on trust. Its pointers hold only while the visitor runs. */
typedef struct {
    const char
        *kind; /* a name that stays the same in later releases, such as "external-function" */
    const char *claim;        /* a clause that can follow "assuming that" */
    const char *const *names; /* of the functions or ops, in printable ASCII, escaped as in MLIR */
    size_t name_count;
} tn_assumption;

/* The same as tn_module_check, and then visits each assumption in the same way. */
typedef bool (*tn_assumption_visitor)(void *user, const tn_assumption *assumption);
tn_status tn_module_check_with_assumptions(const tn_module *module, tn_finding_visitor visitor,
                                           tn_assumption_visitor assumption_visitor, void *user,
                                           tn_check_totals *totals);

/* Memory use (see docs/reports.md) */

/* Why a figure is not exact. */
enum {
    TN_UPPER_BOUND = 1,    /* it is that of the worst path, which a run may not take */
    TN_UNKNOWN_SIZE = 2,   /* buffers of unknown size come on top */
    TN_GROWS = 4,          /* a loop of unknown length may leave buffers behind; one trip counts */
    TN_RECURSIVE = 8,      /* one level of a recursion counts */
    TN_CONCURRENT = 16,    /* one thread of a parallel region or a task counts */
    TN_ASSUMED = 32,       /* it rests on the assumptions */
    TN_FREES_IGNORED = 64, /* a function had too many paths to follow all its frees */
    TN_FREES_TRUSTED =
        128,             /* frees under flags that are kept in memory are taken to leak nothing */
    TN_UNDECLARED = 256, /* ops with no declared effects give buffers, which may be new */
    TN_ISOLATED = 512,   /* buffers inside isolated ops that are not functions come on top */
};

/* The most that any dynamic dimension, and any unknown trip count, may be. 0 if it is not known. */
typedef struct {
    int64_t size, trips;
} tn_assumptions;

/* An op that allocates, frees or uses a buffer. */
typedef struct {
    int64_t held, needed; /* bytes */
    uint32_t line;
} tn_step;

/* A number that is unknown, or does not apply, is -1. */
typedef struct {
    const char *kind; /* such as "allocation", "call" or "tenant"; the docs list them */
    const char *name, *type;
    uint32_t line, column;
    const char *line_text; /* not terminated, and perhaps very long */
    size_t line_size;
    int64_t bytes;
    int64_t at_peak;                         /* its share of the peak, in bytes */
    int64_t start, end, first_use, last_use; /* steps, each included */
    int64_t arena, offset;                   /* a tenant's: an index among the buffers, and bytes */
    int64_t callee;                          /* a call's: an index among the usages visited */
    unsigned caveats;
} tn_lifetime;

/* One function's use of one memory, with its callees'. Pointers hold while the visitor runs. */
typedef struct {
    const char *function; /* NULL for the module's globals */
    const char *memory;
    int64_t peak;
    int64_t least; /* the peak, were each buffer held only from its first use to its last */
    int64_t allocations, copies;
    unsigned caveats;
    bool is_fixed;  /* a stack, or the globals: no op frees it */
    bool is_called; /* by another function, outside its own recursion */
    const tn_step *steps;
    size_t step_count, peak_step;
    const tn_lifetime *buffers;
    size_t buffer_count;

    /* Bytes that depend on values of the run, such as "4096*%n + 512". A formula is NULL where the
     * number says it all, or where none is known. The lists are by buffer and by step. */
    const char *peak_formula, *least_formula;
    const char **buffer_formulas, **held_formulas, **needed_formulas;

    const tn_origin *buffer_origins, *step_origins; /* one for each buffer, and for each step */
} tn_usage;

/* Visits each memory that each function uses. `assumed` may be NULL. The visitor returns false to
 * stop with TN_IO_ERROR. It may call only what a hook may. */
typedef bool (*tn_usage_visitor)(void *user, const tn_usage *usage);
tn_status tn_module_usage(const tn_module *module, const tn_assumptions *assumed,
                          tn_usage_visitor visitor, void *user);

/* Documents. Each of these writes what a command of `tenure` does, and calls the module's file by
 * the name that it was parsed under. Their JSON takes its memory from malloc, whatever the
 * context's allocator. The writer may call only what a hook may. After a failure, discard what it
 * was given. */

/* The JSON of `tenure effects --json`. */
tn_status tn_module_write_effects(const tn_module *module, tn_writer writer, void *user);

/* Checks the module, and writes a SARIF 2.1.0 log. The name "<stdin>" means standard input. */
tn_status tn_module_write_sarif(const tn_module *module, tn_writer writer, void *user,
                                tn_check_totals *totals);

typedef enum { TN_REPORT_JSON, TN_REPORT_PAGE, TN_REPORT_TABLE } tn_report_format;

typedef struct {
    tn_report_format format;
    const char *function;     /* to show; with NULL, the largest that nothing calls */
    const tn_module *compare; /* another version of the program, or NULL */
    tn_assumptions assumed;
} tn_report_options;

/* The output of `tenure report`. */
tn_status tn_module_write_report(const tn_module *module, const tn_report_options *options,
                                 tn_writer writer, void *user);

/* The C header of `tenure header` (see docs/embedded.md). It fails with an error at each entry
 * point that C cannot call. */
tn_status tn_module_write_header(const tn_module *module, tn_writer writer, void *user);

/* Passes */

/* The name of a pass, as in its flag, and a line about it. NULL past the last. */
const char *tn_pass_name(size_t index);
const char *tn_pass_summary(size_t index);

tn_status tn_pipeline_create(tn_context *context, tn_pipeline **pipeline);
void tn_pipeline_destroy(tn_pipeline *pipeline);

/* Appends a pass. `options` is NULL, or as in mlir-opt: "name=value other". */
tn_status tn_pipeline_add(tn_pipeline *pipeline, const char *pass, const char *options);

/* Appends the passes of a text such as "builtin.module(func.func(pass{name=value}),other)". */
tn_status tn_pipeline_parse(tn_pipeline *pipeline, const char *text);

/* How many passes it has, and the name of each. */
size_t tn_pipeline_size(const tn_pipeline *pipeline);
const char *tn_pipeline_pass(const tn_pipeline *pipeline, size_t pass);

/* Runs all its passes in order, or just one. */
tn_status tn_pipeline_run(tn_pipeline *pipeline, tn_module *module);
tn_status tn_pipeline_run_pass(tn_pipeline *pipeline, size_t pass, tn_module *module);

/* The name of something that a pass counts, with its sum over all runs. NULL past the last. */
const char *tn_pipeline_statistic(const tn_pipeline *pipeline, size_t pass, size_t index,
                                  uint64_t *count);

/* Makes a pass of the host's known to this context's pipelines, in place of any of that name. It
 * runs on each op that a pipeline's anchors select, or else on the root. It may call anything but
 * what destroys or changes its own pipeline, or destroys its module or context. A status other than
 * TN_OK ends the pipeline. */
typedef tn_status (*tn_pass)(void *user, tn_module *module, tn_op root, const char *options);
tn_status tn_context_add_pass(tn_context *context, const char *name, tn_pass pass, void *user);

/* Hooks. Each is for an op that a loaded definition file defines, and runs on the caller's thread.
 * It may walk the IR, use attributes and send messages, but not edit or analyse. */

/* Returns what this one op does on top of its definition, as lines of a definition file such as
 * "reads source\nwrites target", or NULL. The text is copied. */
typedef const char *(*tn_effects_hook)(void *user, tn_op op);
tn_status tn_context_hook_effects(tn_context *context, const char *op_name, tn_effects_hook hook,
                                  void *user);

/* Deallocation calls this at each such op that can run, with the frees after the op planned but no
 * IR changed. `state` holds only during the call. If the hook or any call on `state` fails, so does
 * the pass. */
typedef struct tn_ownership tn_ownership;
typedef tn_status (*tn_deallocation_hook)(void *user, tn_op op, tn_ownership *state);
tn_status tn_context_hook_deallocation(tn_context *context, const char *op_name,
                                       tn_deallocation_hook hook, void *user);

/* A truth that may be known only when the program runs. It holds for one call of a hook. */
typedef uint32_t tn_condition;
enum { TN_NEVER = 1, TN_ALWAYS = 2 };

tn_condition tn_condition_of(tn_ownership *state, tn_value flag); /* an i1 */
tn_condition tn_condition_choose(tn_ownership *state, tn_condition test, tn_condition if_true,
                                 tn_condition if_false);

/* It may fail to hold for one buffer that the function does not own, such as an argument. */
tn_condition tn_condition_same_buffer(tn_ownership *state, tn_value a, tn_value b);

/* A value through which the function may own a buffer. Of those that hold one buffer, one owns. */
typedef struct {
    tn_value value;
    tn_condition owns;
    tn_condition is_freed; /* just after the op */
    bool is_live;          /* after the op */
} tn_holder;

/* Lists all that are live at the op, oldest first, and returns how many. It sweeps the function. */
size_t tn_ownership_holders(tn_ownership *state, const tn_holder **holders);

/* Cancels the free of an operand's buffer after the op, and returns when that would have run. A
 * buffer that the op also uses in another way is not taken. */
tn_condition tn_ownership_take(tn_ownership *state, size_t operand);

/* Plans a free after the op, for a buffer that was taken. */
void tn_ownership_free(tn_ownership *state, size_t operand, tn_condition when);

/* Unless the condition holds, the op gets a new copy in place of the operand, and must free that.
 */
void tn_ownership_copy_unless(tn_ownership *state, size_t operand, tn_condition owned);

/* Replaces an i1 operand by the condition. */
void tn_ownership_pass(tn_ownership *state, size_t operand, tn_condition condition);

/* Says when a result of no declared origin is a new heap buffer, which the function must free. */
void tn_ownership_adopt(tn_ownership *state, size_t result, tn_condition when);

/* Packing (see docs/packing.md) */

typedef struct {
    int64_t lower, upper; /* it is alive over [lower, upper) */
    int64_t size;
    int64_t alignment; /* of its offset; at least 1 */
    int64_t offset;    /* the answer */
} tn_buffer;

/* The most buffers in a problem, and the most that their sizes and alignments may add up to. */
#define TN_PACK_MAX_BUFFERS 4000000
#define TN_PACK_MAX_BYTES ((int64_t)1 << 62)

/* The effort that Tenure's own tools spend before they give up on a capacity. */
#define TN_PACK_EFFORT_TO_FIT 15000000000

typedef struct {
    int64_t capacity; /* stop as soon as all fit in this; 0 asks for the least height */
    int64_t effort;   /* the most steps of search, each about a nanosecond */

    /* NULL, or called now and then. It must not call the library with the same context. */
    void (*progress)(void *user, int64_t steps, int64_t height);
    void *user;
} tn_pack_goal;

typedef struct {
    int64_t height;  /* the size of the block */
    int64_t bound;   /* no packing is lower than this, which is at least the load */
    int64_t load;    /* the most bytes alive at once */
    int64_t busiest; /* the first time with that load */
} tn_packing;

/* Sets the offsets so that no two buffers that are alive together overlap. The height may be above
 * the capacity. The same buffers and goal always get the same offsets. */
tn_status tn_pack_buffers(tn_context *context, tn_buffer *buffers, size_t count,
                          const tn_pack_goal *goal, tn_packing *packing);

/* Over the times [lower, upper), a buffer needs only its bytes [window_lower, window_upper). */
typedef struct {
    int64_t lower, upper;
    int64_t window_lower, window_upper; /* both 0 if it needs none */
} tn_gap;

typedef struct {
    bool is_fixed;      /* the buffer keeps the offset that it has */
    const tn_gap *gaps; /* within its lifetime and in order of time; no two overlap */
    size_t gap_count;
} tn_buffer_constraints;

/* The most gaps in a problem. The largest fixed offset counts towards TN_PACK_MAX_BYTES. */
#define TN_PACK_MAX_GAPS 4000000

typedef struct {
    bool is_found;
    size_t first, second; /* the indices of two fixed buffers that overlap */
    int64_t time;         /* the first at which any do */
} tn_pack_conflict;

/* As tn_pack_buffers, with constraints for each buffer, or NULL for none. Fixed buffers that
 * overlap give TN_INVALID. They are named in `*conflict` or, if that is NULL, in a diagnostic.
 * If memory runs out, even the fixed offsets may have changed. */
tn_status tn_pack_constrained_buffers(tn_context *context, tn_buffer *buffers,
                                      const tn_buffer_constraints *constraints, size_t count,
                                      const tn_pack_goal *goal, tn_packing *packing,
                                      tn_pack_conflict *conflict);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
