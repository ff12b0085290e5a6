/* main.c: `tenure` runs one subcommand on one file. */
#include <stdlib.h>
#include <string.h>

#include "common/input.h"
#include "common/memory.h"
#include "common/output.h"
#include "tenure/command.h"

const char PROGRAM[] = "tenure";

static const Command *const COMMANDS[] = {
    &CHECK_COMMAND,
    &EFFECTS_COMMAND,
    &HEADER_COMMAND,
    &IMPORT_COMMAND,
    &PACK_COMMAND,
    &REPORT_COMMAND,
    NULL,
};

static const char *command_name(size_t index)
{
    return COMMANDS[index] ? COMMANDS[index]->name : NULL;
}

static void show_help(void)
{
    printf("usage: tenure COMMAND [options] [FILE]\n\nCommands:\n");
    for (size_t i = 0; COMMANDS[i]; i++)
        printf("  %-12s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    printf("\n'tenure COMMAND --help' explains one, and 'tenure --version' shows the version.\nTo "
           "run passes, use tenure-opt.\n");
}

static void show_command_help(const Job *job)
{
    printf(
        "usage: tenure %s %s\n\n%s\nWith no file, or '-', it reads standard input.\n\nOptions:\n",
        job->command->name, job->command->usage, job->command->description);
    show_options(&job->line, MOST_OPTION_LISTS, 32);
}

/* The output gathers in memory, so a command that fails halfway writes nothing. */
static bool run_to_output(Job *job, const char *path)
{
    char *text = NULL;
    size_t size = 0;
    if (!(job->output = open_memstream(&text, &size)))
        return succeeded(TN_OUT_OF_MEMORY);
    bool ok = job->command->run(job), whole = !ferror(job->output);
    whole &= fclose(job->output) == 0;
    Output output = output_to(path);
    ok = ok && (whole || succeeded(TN_OUT_OF_MEMORY)) &&
         output_close(&output, output_write(&output, text, size));
    free(text);
    return ok;
}

static bool read_module(Job *job)
{
    return prepare_context(&job->line, job->context) &&
           succeeded(tn_module_read(job->context, job->input_name, job->input, &job->module));
}

/* What a command writes cannot stand in for what it reads, so it never replaces an input. */
static bool run_on_input(Job *job)
{
    const char *path = output_path(&job->line);
    if (!path || !(job->input = open_input(job->line.input, &job->input_name)))
        return false;
    bool ok = output_spares(path, job->input == stdin ? NULL : job->input_name) &&
              (!job->command->reads_mlir || read_module(job)) && run_to_output(job, path);
    fclose(job->input);
    return ok;
}

static bool run_job(Job *job, char **words)
{
    if (!job->context)
        return succeeded(TN_OUT_OF_MEMORY);
    tn_context_set_origin_handler(job->context, show_with_origin, NULL);
    if (!read_flags(&job->line, words))
        return false;
    if (!flag_value(&job->line, "help"))
        return run_on_input(job);
    show_command_help(job);
    return finish_answer();
}

static int run_command(const Command *command, char **words)
{
    HugeHeap heap;
    tn_allocator allocator = huge_heap_start(&heap);
    Job job = {
        .command = command,
        .line = {{command->options, command->reads_mlir ? MLIR_OPTIONS : NULL, COMMON_OPTIONS},
                 .command = command->name},
        .context = tn_context_create(TENURE_CHECKED ? NULL : &allocator)};
    bool ok = run_job(&job, words);
    tn_context_destroy(job.context);
    free(job.line.flags);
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
        return show_error("unknown command '%s'; did you mean '%s'?", word, nearest);
    return show_error("unknown command '%s'; see 'tenure --help'", word);
}

static bool answer(char **words)
{
    if (is_flag(*words, "help") || is_flag(*words, "h") || strcmp(*words, "help") == 0)
        show_help();
    else if (is_flag(*words, "version"))
        printf("tenure %s\n", tn_version());
    else
        return refuse_command(*words);
    return finish_answer();
}

int main(int argc, char **argv)
{
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    for (size_t i = 0; argc > 1 && COMMANDS[i]; i++)
        if (strcmp(argv[1], COMMANDS[i]->name) == 0)
            return run_command(COMMANDS[i], argv + 2);
    bool ok = argc > 1 ? answer(argv + 1) : show_error("no command is given; see 'tenure --help'");
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
