/* arguments.c: reads flags as tenure-opt does: one dash or two, and a value after `=` or a space.
 */
#include "tenure/arguments.h"

#include <string.h>
#include <strings.h>

#include "common/definitions.h"
#include "common/messages.h"

static const Option MLIR_OPTIONS[] = {
    {"allow-unregistered-dialect", NULL, "Accept dialects that MLIR does not know", false},
    {"load-dialect", "FILE", LOAD_DIALECT_SUMMARY, true},
    {0},
};

static const Option COMMON_OPTIONS[] = {
    {"o", "FILE", "Write to FILE, which is replaced only on success", false},
    {"help", NULL, "Show this help", false},
    {0},
};

static const Option *option_at(const Command *command, size_t index)
{
    const Option *lists[] = {command->options, command->reads_mlir ? MLIR_OPTIONS : NULL,
                             COMMON_OPTIONS};
    for (size_t i = 0; i < sizeof lists / sizeof(Option *); i++)
        for (const Option *option = lists[i]; option && option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

bool option_names_an_input(const Option *option)
{
    return option->value && strcmp(option->value, "FILE") == 0 && strcmp(option->name, "o") != 0;
}

static const char *dashes(const Option *option)
{
    return option->name[1] ? "--" : "-";
}

void show_command_help(const Command *command)
{
    printf("usage: " PROGRAM " %s %s\n\n%s\nWith no file, or '-', it reads standard input.\n\n"
           "Options:\n",
           command->name, command->usage, command->description);
    const Option *option = NULL;
    for (size_t i = 0; (option = option_at(command, i)); i++) {
        int width = printf("  %s%s", dashes(option), option->name);
        if (option->value)
            width += printf("%c%s", option->name[1] ? '=' : ' ', option->value);
        printf("%*s%s\n", width < 32 ? 32 - width : 1, "", option->summary);
    }
}

/* tn_nearest_name gives its callback no state. */
static const Command *misspelled_command;

static const char *option_name(size_t index)
{
    const Option *option = option_at(misspelled_command, index);
    return option ? option->name : NULL;
}

static const Option *find_option(const Command *command, const char *name)
{
    const Option *option = NULL;
    for (size_t i = 0; (option = option_at(command, i)); i++)
        if (strcmp(option->name, strcmp(name, "h") == 0 ? "help" : name) == 0)
            return option;
    misspelled_command = command;
    const char *nearest = tn_nearest_name(name, option_name);
    if (nearest)
        show_error(PROGRAM, "unknown flag '--%s'; did you mean '--%s'?", name, nearest);
    else
        show_error(PROGRAM, "unknown flag '--%s'; see '" PROGRAM " %s --help'", name,
                   command->name);
    return NULL;
}

static bool take_switch(Job *job, const Option *option, const char *value)
{
    bool on = !value || strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0;
    if (!on && strcasecmp(value, "false") != 0 && strcmp(value, "0") != 0)
        return show_error(PROGRAM, "--%s takes true or false, not '%s'", option->name, value);
    job->arguments[job->argument_count++] = (Argument){option, on ? "" : NULL};
    return true;
}

static bool take_value(Job *job, const Option *option, const char *value)
{
    if (!value || !*value)
        return show_error(PROGRAM, "%s%s needs its %s", dashes(option), option->name,
                          option->value);
    if (!option->repeats && job_option(job, option->name))
        return show_error(PROGRAM, "%s%s is given twice", dashes(option), option->name);
    job->arguments[job->argument_count++] = (Argument){option, value};
    return true;
}

/* `*words` is the flag's own word, and moves on if the next one is its value. */
static bool take_flag(Job *job, char ***words)
{
    char *name = **words + ((**words)[1] == '-' ? 2 : 1), *value = strchr(name, '=');
    if (value)
        *value++ = '\0';
    const Option *option = find_option(job->command, name);
    if (!option)
        return false;
    if (!option->value)
        return take_switch(job, option, value);
    return take_value(job, option, value || !(*words)[1] ? value : *++*words);
}

static bool take_input(Job *job, const char *path)
{
    if (job->input_name)
        return show_error(PROGRAM, "two input files are given: '%s' and '%s'", job->input_name,
                          path);
    job->input_name = path;
    return true;
}

bool read_arguments(Job *job, char **words)
{
    bool ok = true, flags_ended = false;
    for (; ok && *words; words++) {
        if (flags_ended || **words != '-' || !(*words)[1])
            ok = take_input(job, *words);
        else if (strcmp(*words, "--") == 0)
            flags_ended = true;
        else
            ok = take_flag(job, &words);
    }
    return ok;
}
