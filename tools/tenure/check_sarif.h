/* check_sarif.h: the checker's findings as a SARIF 2.1.0 log. */
#ifndef TENURE_TOOLS_TENURE_CHECK_SARIF_H
#define TENURE_TOOLS_TENURE_CHECK_SARIF_H

#include "tenure/command.h"

/* Checks the module, and writes the log to the job's output. False once it has shown an error. */
bool check_to_sarif(Job *job, const tn_module *module, tn_check_totals *totals);

#endif
