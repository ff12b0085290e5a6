/* job.c: what subcommands share: their options, their module and their output. */
#include <string.h>

#include "common/definitions.h"
#include "common/messages.h"
#include "tenure/command.h"

bool succeeded(tn_status status)
{
    return status == TN_OUT_OF_MEMORY ? show_error(PROGRAM, "out of memory") : status == TN_OK;
}

const char *job_option(const Job *job, const char *name)
{
    for (size_t i = job->argument_count; i-- > 0;)
        if (strcmp(job->arguments[i].option->name, name) == 0)
            return job->arguments[i].value;
    return NULL;
}

tn_module *job_read_module(Job *job)
{
    tn_context_set(job->context, TN_ALLOW_UNREGISTERED_DIALECTS,
                   job_option(job, "allow-unregistered-dialect"));
    for (size_t i = 0; i < job->argument_count; i++)
        if (strcmp(job->arguments[i].option->name, "load-dialect") == 0 &&
            !load_definitions(PROGRAM, job->context, job->arguments[i].value))
            return NULL;
    tn_module *module = NULL;
    succeeded(tn_module_read(job->context, job->input_name, job->input, &module));
    return module;
}
