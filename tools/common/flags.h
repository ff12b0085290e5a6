/* flags.h: the command line of both tools. As in mlir-opt, a flag takes one dash or two, and its
 * value follows an `=` or is the next word. */
#ifndef TENURE_TOOLS_FLAGS_H
#define TENURE_TOOLS_FLAGS_H

#include "tenure.h"

typedef struct {
    const char *name; /* with no dashes */

    /* What help calls its value, or NULL for a switch. One in brackets, such as "[=MARKER]", may be
     * left out, and so is never taken from the next word. */
    const char *value;
    const char *summary;
    bool repeats, may_be_empty;
    const char *alias;
} Option;

/* An option as it was given. A switch has "" for its value if it is on, and NULL if it is off. */
typedef struct {
    const Option *option;
    const char *value;
} Flag;

enum { MOST_OPTION_LISTS = 4 };

typedef struct {
    /* Each list is NULL, or ends with an option that has no name. */
    const Option *options[MOST_OPTION_LISTS];
    const char *command; /* the subcommand, or NULL in the tool whose flags name passes */

    Flag *flags; /* in the order given; the caller frees it */
    size_t count;
    const char *input; /* the one word that is no flag, or NULL */
} CommandLine;

extern const Option COMMON_OPTIONS[]; /* -o and --help */
extern const Option MLIR_OPTIONS[];   /* for whatever reads MLIR */

/* Adds the words to the line, and cuts each at its `=`. False once an error has been shown. */
bool read_flags(CommandLine *line, char **words);

/* The last value given for the option, or NULL. */
const char *flag_value(const CommandLine *line, const char *name);

/* Reads an option that has two values, of which the first is the default. */
bool read_choice(const CommandLine *line, const char *name, const char *usual, const char *other,
                 bool *is_other);

/* Lists the options for --help, with their summaries from this column on. */
void show_options(const CommandLine *line, size_t list_count, int column);

/* Follows MLIR_OPTIONS and --unknown-ops: sets the context up, and loads definition files. */
bool prepare_context(const CommandLine *line, tn_context *context);

/* The value of -o, or else "-". NULL, after an error, if it is a file that a flag names as input.
 */
const char *output_path(const CommandLine *line);

#endif
