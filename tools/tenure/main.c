/* main.c: `tenure` runs one subcommand on one file. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/memory.h"
#include "common/messages.h"
#include "common/output.h"
#include "tenure/arguments.h"

static const Command *const COMMANDS[] = {
    &CHECK_COMMAND, &EFFECTS_COMMAND, &IMPORT_COMMAND, &PACK_COMMAND, &REPORT_COMMAND, NULL,
};

static const char *command_name(size_t index)
{
    return COMMANDS[index] ? COMMANDS[index]->name : NULL;
}

static void show_help(void)
{
    printf("usage: " PROGRAM " COMMAND [options] [FILE]\n\nCommands:\n");
    for (size_t i = 0; COMMANDS[i]; i++)
        printf("  %-12s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    printf("\n'" PROGRAM " COMMAND --help' explains one, and '" PROGRAM
           " --version' shows the version.\nTo run passes, use tenure-opt.\n");
}

static bool finish_answer(void)
{
    return fflush(stdout) == 0 || show_error(PROGRAM, "cannot write: %s", strerror(errno));
}

static bool deliver(const char *path, const char *text, size_t size)
{
    Output output = output_to(path);
    return output_close(&output, output_write(&output, text, size)) ||
           show_error(PROGRAM, "cannot write '%s': %s", path, strerror(output.error));
}

static const char *output_path(const Job *job)
{
    const char *path = job_option(job, "o");
    return path ? path : "-";
}

/* What a command writes cannot stand in for what it reads, so it never replaces an input. */
static bool spares_inputs(const Job *job, const char *input)
{
    for (size_t i = 0; i < job->argument_count; i++) {
        const Argument *argument = &job->arguments[i];
        if (option_names_an_input(argument->option) &&
            !output_spares(PROGRAM, output_path(job), argument->value))
            return false;
    }
    return output_spares(PROGRAM, output_path(job), input);
}

/* The output gathers in memory, so a command that fails halfway writes nothing. */
static bool run_to_output(Job *job)
{
    char *text = NULL;
    size_t size = 0;
    if (!(job->output = open_memstream(&text, &size)))
        return succeeded(TN_OUT_OF_MEMORY);
    bool ok = job->command->run(job), whole = !ferror(job->output);
    whole &= fclose(job->output) == 0;
    ok = ok && (whole || succeeded(TN_OUT_OF_MEMORY)) && deliver(output_path(job), text, size);
    free(text);
    return ok;
}

static bool run_on_input(Job *job)
{
    bool is_piped = !job->input_name || strcmp(job->input_name, "-") == 0;
    if (!spares_inputs(job, is_piped ? NULL : job->input_name))
        return false;
    if (!(job->input = is_piped ? stdin : fopen(job->input_name, "rb")))
        return show_error(PROGRAM, "cannot open '%s': %s", job->input_name, strerror(errno));
    if (is_piped)
        job->input_name = "<stdin>";
    bool ok = run_to_output(job);
    if (!is_piped)
        fclose(job->input);
    return ok;
}

static bool run_job(Job *job, char **words)
{
    if (!job->arguments || !job->context)
        return succeeded(TN_OUT_OF_MEMORY);
    tn_context_set_handler(job->context, show_diagnostic, PROGRAM);
    if (!read_arguments(job, words))
        return false;
    if (!job_option(job, "help"))
        return run_on_input(job);
    show_command_help(job->command);
    return finish_answer();
}

static int run_command(const Command *command, char **words, size_t count)
{
    Slabs slabs = slabs_start();
    tn_allocator allocator = {slabs_resize, &slabs};
    Job job = {.command = command,
               .arguments = calloc(count + 1, sizeof(Argument)),
               .context = tn_context_create(TENURE_CHECKED ? NULL : &allocator)};
    bool ok = run_job(&job, words);
    tn_context_destroy(job.context);
    free(job.arguments);
    return ok ? job.finds_fault : EXIT_FAILURE + command->has_verdict;
}

static bool is_flag(const char *word, const char *name)
{
    return word[0] == '-' && strcmp(word + (word[1] == '-' ? 2 : 1), name) == 0;
}

static bool refuse_command(const char *word)
{
    const char *nearest = tn_nearest_name(word, command_name);
    if (nearest)
        return show_error(PROGRAM, "unknown command '%s'; did you mean '%s'?", word, nearest);
    return show_error(PROGRAM, "unknown command '%s'; see '" PROGRAM " --help'", word);
}

static bool answer(char **words)
{
    if (is_flag(*words, "help") || is_flag(*words, "h") || strcmp(*words, "help") == 0)
        show_help();
    else if (is_flag(*words, "version"))
        printf(PROGRAM " %s\n", tn_version());
    else
        return refuse_command(*words);
    return finish_answer();
}

int main(int argc, char **argv)
{
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    for (size_t i = 0; argc > 1 && COMMANDS[i]; i++)
        if (strcmp(argv[1], COMMANDS[i]->name) == 0)
            return run_command(COMMANDS[i], argv + 2, (size_t)argc - 2);
    bool ok = argc > 1 ? answer(argv + 1)
                       : show_error(PROGRAM, "no command is given; see '" PROGRAM " --help'");
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
