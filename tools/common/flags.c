/* flags.c: reads a command line against lists of options, and follows those that the tools share.
 */
#include "common/flags.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/input.h"
#include "common/messages.h"
#include "common/output.h"

const Option COMMON_OPTIONS[] = {
    {"o", "FILE", .summary = "Write to FILE, which is replaced only on success"},
    {"help", .summary = "Show this help", .alias = "h"},
    {0},
};

const Option MLIR_OPTIONS[] = {
    {"allow-unregistered-dialect", .summary = "Accept dialects that MLIR does not know"},
    {"load-dialect", "FILE", "Read op definitions from FILE; may be repeated", .repeats = true},
    {"mlir-version", "N", .summary = "Keep to MLIR N, from 19 to 22, whatever the input shows"},
    {0},
};

static bool is(const char *text, const char *word)
{
    return text && strcmp(text, word) == 0;
}

static const Option *option_at(const CommandLine *line, size_t list_count, size_t index)
{
    for (size_t i = 0; i < list_count; i++)
        for (const Option *option = line->options[i]; option && option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

static const char *dashes(const Option *option)
{
    return option->name[1] ? "--" : "-";
}

void show_options(const CommandLine *line, size_t list_count, int column)
{
    const Option *option = NULL;
    for (size_t i = 0; (option = option_at(line, list_count, i)); i++) {
        const char *value = option->value ? option->value : "";
        const char *joint = !*value || *value == '[' ? "" : option->name[1] ? "=" : " ";
        int width = printf("  %s%s%s%s", dashes(option), option->name, joint, value);
        printf("%*s%s\n", width < column ? column - width : 1, "", option->summary);
    }
}

/* tn_nearest_name gives its callback no state, so the line is kept here. */
static const CommandLine *misspelled_line;

static const char *option_name(size_t index)
{
    const Option *option = option_at(misspelled_line, MOST_OPTION_LISTS, index);
    return option ? option->name : NULL;
}

static bool refuse_flag(const CommandLine *line, const char *name)
{
    misspelled_line = line;
    const char *nearest = tn_nearest_name(name, option_name);
    if (nearest)
        return show_error("unknown flag '--%s'; did you mean '--%s'?", name, nearest);
    if (line->command)
        return show_error("unknown flag '--%s'; see '%s %s --help'", name, PROGRAM, line->command);
    return show_error(
        "unknown flag '--%s'; see '%s --help'. If it is one of MLIR's passes, pipe the "
        "output through 'mlir-opt --%s'",
        name, PROGRAM, name);
}

static bool add_flag(CommandLine *line, const Option *option, const char *value)
{
    Flag *flags = realloc(line->flags, (line->count + 1) * sizeof *flags);
    if (!flags)
        return succeeded(TN_OUT_OF_MEMORY);
    line->flags = flags;
    flags[line->count++] = (Flag){option, value};
    return true;
}

static bool take_switch(CommandLine *line, const Option *option, const char *value)
{
    bool on = !value || !*value || strcasecmp(value, "true") == 0 || is(value, "1");
    if (!on && strcasecmp(value, "false") != 0 && !is(value, "0"))
        return show_error("--%s takes true or false, not '%s'", option->name, value);
    return add_flag(line, option, on ? "" : NULL);
}

/* `*words` is the flag's own word, and moves on if the next one is its value. */
static bool take_flag(CommandLine *line, char ***words)
{
    char *name = **words + ((**words)[1] == '-' ? 2 : 1), *value = strchr(name, '=');
    if (value)
        *value++ = '\0';
    const Option *option = NULL;
    for (size_t i = 0; (option = option_at(line, MOST_OPTION_LISTS, i)); i++)
        if (is(option->name, name) || is(option->alias, name))
            break;
    if (!option)
        return refuse_flag(line, name);
    if (!option->value)
        return take_switch(line, option, value);
    if (*option->value == '[')
        return add_flag(line, option, value ? value : "");
    if (!value && (*words)[1])
        value = *++*words;
    if (!value || (!*value && !option->may_be_empty))
        return show_error("%s%s needs its %s", dashes(option), option->name, option->value);
    if (!option->repeats && flag_value(line, option->name))
        return show_error("%s%s is given twice", dashes(option), option->name);
    return add_flag(line, option, value);
}

bool read_flags(CommandLine *line, char **words)
{
    bool ok = true, flags_ended = false;
    for (; ok && *words; words++) {
        if (!flags_ended && is(*words, "--"))
            flags_ended = true;
        else if (!flags_ended && **words == '-' && (*words)[1])
            ok = take_flag(line, &words);
        else if (line->input)
            ok = show_error("two input files are given: '%s' and '%s'", line->input, *words);
        else
            line->input = *words;
    }
    return ok;
}

const char *flag_value(const CommandLine *line, const char *name)
{
    for (size_t i = line->count; i-- > 0;)
        if (is(line->flags[i].option->name, name))
            return line->flags[i].value;
    return NULL;
}

bool read_choice(const CommandLine *line, const char *name, const char *usual, const char *other,
                 bool *is_other)
{
    const char *value = flag_value(line, name);
    *is_other = is(value, other);
    return !value || !*value || *is_other || is(value, usual) ||
           show_error("--%s takes %s or %s, not '%s'", name, usual, other, value);
}

static bool load_definitions(tn_context *context, const char *path)
{
    FILE *stream = open_file(path);
    bool ok = stream && succeeded(tn_definitions_read(context, path, stream));
    if (stream)
        fclose(stream);
    return ok;
}

static bool set_mlir_version(tn_context *context, const char *value)
{
    char *end = NULL;
    unsigned long version = strtoul(value, &end, 10);
    if (*end || version < TN_OLDEST_MLIR || version > TN_NEWEST_MLIR)
        return show_error("--mlir-version takes a number from %d to %d, not '%s'", TN_OLDEST_MLIR,
                          TN_NEWEST_MLIR, value);
    return succeeded(tn_context_set_mlir_version(context, (unsigned)version));
}

bool prepare_context(const CommandLine *line, tn_context *context)
{
    bool borrows = false, ok = read_choice(line, "unknown-ops", "capture", "borrow", &borrows);
    const char *version = flag_value(line, "mlir-version");
    ok = ok && (!version || set_mlir_version(context, version));
    tn_context_set(context, TN_UNKNOWN_OPS_BORROW, borrows);
    tn_context_set(context, TN_ALLOW_UNREGISTERED_DIALECTS,
                   flag_value(line, "allow-unregistered-dialect"));
    for (size_t i = 0; ok && i < line->count; i++)
        if (is(line->flags[i].option->name, "load-dialect"))
            ok = load_definitions(context, line->flags[i].value);
    return ok;
}

const char *output_path(const CommandLine *line)
{
    const char *path = flag_value(line, "o") ? flag_value(line, "o") : "-";
    for (size_t i = 0; i < line->count; i++) {
        const Flag *flag = &line->flags[i];
        if (is(flag->option->value, "FILE") && !is(flag->option->name, "o") &&
            !output_spares(path, flag->value))
            return NULL;
    }
    return path;
}
