/* options.h: the options of tenure-opt, of which each pass is one. */
#ifndef TENURE_TOOLS_OPT_OPTIONS_H
#define TENURE_TOOLS_OPT_OPTIONS_H

#include "common/flags.h"

/* Reads the words into an empty line, and adds the passes that they name to the pipeline, in order.
 * False once an error has been shown. */
bool read_options(CommandLine *line, tn_pipeline *pipeline, char **words);

void show_help(const CommandLine *line);

#endif
