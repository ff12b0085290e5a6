/* command.h: what a subcommand of `tenure` declares, and what it is given.
 * To add one, define a Command in a file of its own, and list it here and in main.c. */
#ifndef TENURE_TOOLS_TENURE_COMMAND_H
#define TENURE_TOOLS_TENURE_COMMAND_H

#include "tenure.h"

#define PROGRAM "tenure"

typedef struct Job Job;

typedef struct {
    const char *name;  /* with no dashes */
    const char *value; /* what help calls its value, or NULL for a switch */
    const char *summary;
    bool repeats;
} Option;

typedef struct {
    const char *name;
    const char *usage;       /* what follows the name */
    const char *summary;     /* one line, for the list of commands */
    const char *description; /* for its own help */
    const Option *options;   /* NULL, or ended by one with no name */
    bool reads_mlir;         /* it takes the flags that job_read_module follows */
    bool has_verdict;      /* it exits with 1 if the input is at fault, and so with 2 on failure */
    bool (*run)(Job *job); /* false once it has shown an error */
} Command;

/* An option on the command line. A switch that is on has "" for its value, and otherwise NULL. */
typedef struct {
    const Option *option;
    const char *value;
} Argument;

struct Job {
    const Command *command;
    Argument *arguments;
    size_t argument_count;
    const char *input_name; /* for messages */
    FILE *input;
    FILE *output;        /* reaches the user only if the command succeeds */
    tn_context *context; /* shows its diagnostics, and is destroyed after the command */
    bool finds_fault;    /* the command has done its work, and its verdict is against the input */
};

extern const Command CHECK_COMMAND;
extern const Command EFFECTS_COMMAND;
extern const Command IMPORT_COMMAND;
extern const Command PACK_COMMAND;
extern const Command REPORT_COMMAND;

/* The last value given for the option, or NULL. */
const char *job_option(const Job *job, const char *name);

/* Parses and verifies the input. NULL once an error has been shown. */
tn_module *job_read_module(Job *job);

/* Whether the status is TN_OK. The library cannot report that memory ran out, so this does. */
bool succeeded(tn_status status);

#endif
