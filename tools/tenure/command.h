/* command.h: what a subcommand of `tenure` declares, and what it is given.
 * To add one, define a Command in a file of its own, and list it here and in main.c. */
#ifndef TENURE_TOOLS_TENURE_COMMAND_H
#define TENURE_TOOLS_TENURE_COMMAND_H

#include "common/flags.h"
#include "common/messages.h"

typedef struct Job Job;

typedef struct {
    const char *name;
    const char *usage;       /* what follows the name */
    const char *summary;     /* one line, for the list of commands */
    const char *description; /* for its own help */
    const Option *options;   /* NULL, or ended by one with no name */
    bool reads_mlir;         /* it takes MLIR_OPTIONS, and its job has a module */
    bool has_verdict;      /* it exits with 1 if the input is at fault, and so with 2 on failure */
    bool (*run)(Job *job); /* false once it has shown an error */
} Command;

struct Job {
    const Command *command;
    CommandLine line;
    const char *input_name; /* for messages */
    FILE *input;
    tn_module *module;   /* the input, parsed and verified, if the command reads MLIR */
    FILE *output;        /* reaches the user only if the command succeeds */
    tn_context *context; /* shows its diagnostics, and is destroyed after the command */
    bool finds_fault;    /* the command has done its work, and its verdict is against the input */
};

extern const Command CHECK_COMMAND;
extern const Command EFFECTS_COMMAND;
extern const Command HEADER_COMMAND;
extern const Command IMPORT_COMMAND;
extern const Command PACK_COMMAND;
extern const Command REPORT_COMMAND;

#endif
