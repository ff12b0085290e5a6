/* arguments.h: the command line of a subcommand. */
#ifndef TENURE_TOOLS_TENURE_ARGUMENTS_H
#define TENURE_TOOLS_TENURE_ARGUMENTS_H

#include "tenure/command.h"

/* Fills in the job's `input_name`, if there is one, and its `arguments`, which must have room for
 * every word. The words are cut at their `=`. False after an error. */
bool read_arguments(Job *job, char **words);

void show_command_help(const Command *command);

/* Every option whose value is a FILE does, but for -o. */
bool option_names_an_input(const Option *option);

#endif
