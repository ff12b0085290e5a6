/* output.c: writes beside the target and then renames, so a failure leaves the old file whole.
 * What is not a file of its own, such as a pipe or an open descriptor, is written to directly. */
#include "common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/messages.h"
#include "common/temporary.h"

enum { MOST_LINKS = 40 };

static bool check(Output *output, bool succeeded)
{
    if (!succeeded && !output->error)
        output->error = errno;
    return !output->error;
}

static bool fail(Output *output, int error)
{
    errno = error;
    return check(output, false);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

Output output_to(const char *path)
{
    return (Output){.path = path, .descriptor = -1};
}

static const char *name_of(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdout>" : path;
}

bool output_spares(const char *path, const char *input)
{
    struct stat to, from;
    bool is_standard = strcmp(path, "-") == 0;
    if ((is_standard ? fstat(STDOUT_FILENO, &to) : stat(path, &to)) != 0 ||
        (input ? stat(input, &from) : fstat(STDIN_FILENO, &from)) != 0)
        return true;
    return !S_ISREG(to.st_mode) || !is_same_file(&to, &from) ||
           show_error("cannot write '%s': it is the input '%s'", name_of(path),
                      input ? input : "<stdin>");
}

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Names such as /dev/stderr and /dev/fd/3 lead to a link in /proc, which stands for a descriptor.
 */
static bool names_a_descriptor(const char *path)
{
    struct stat link, descriptors;
    return lstat(path, &link) == 0 && stat("/proc/self/fd", &descriptors) == 0 &&
           link.st_dev == descriptors.st_dev;
}

/* Unlike realpath, this stops at a descriptor, and accepts a file that is still to be made. */
static bool follow_links(Output *output)
{
    char link[PATH_MAX], *target = output->target;
    const char *next = output->path;
    for (int count = 0; count < MOST_LINKS; count++) {
        size_t folder = *next == '/' ? 0 : (size_t)(last_part(target) - target);
        if (folder + strlen(next) >= PATH_MAX)
            return fail(output, ENAMETOOLONG);
        memcpy(target + folder, next, strlen(next) + 1);
        ssize_t size = names_a_descriptor(target) ? -1 : readlink(target, link, sizeof link - 1);
        if (size < 0)
            return true;
        link[size] = '\0';
        next = link;
    }
    return fail(output, ELOOP);
}

static bool start(Output *output, OutputKind kind, int descriptor)
{
    output->kind = kind;
    output->descriptor = descriptor;
    return check(output, descriptor >= 0);
}

static bool open_new_file(Output *output)
{
    mode_t mask = umask(0);
    umask(mask);
    return start(output, OUTPUT_RENAMED, temporary_open(output->target)) &&
           check(output, fchmod(output->descriptor, 0666 & ~mask) == 0);
}

/* The mode is set last, since a change of owner clears some of its bits. */
static bool open_replacement(Output *output, const struct stat *old)
{
    if (!check(output, access(output->target, W_OK) == 0) ||
        !start(output, OUTPUT_RENAMED, temporary_open(output->target)))
        return false;
    if (fchown(output->descriptor, old->st_uid, old->st_gid) == 0)
        return check(output, fchmod(output->descriptor, old->st_mode & 07777) == 0);
    output->kind = OUTPUT_COPIED;
    return true;
}

static bool open_once(Output *output)
{
    if (output->kind != OUTPUT_UNOPENED || output->error)
        return !output->error;
    if (strcmp(output->path, "-") == 0)
        return start(output, OUTPUT_INHERITED, STDOUT_FILENO);
    struct stat old, held;
    if (!follow_links(output))
        return false;
    if (stat(output->target, &old) != 0)
        return check(output, errno == ENOENT) && open_new_file(output);

    /* Opening a descriptor's file anew would lose the place that the caller has reached in it. */
    bool is_open = names_a_descriptor(output->target);
    int number = is_open ? (int)strtol(last_part(output->target), NULL, 10) : STDOUT_FILENO;
    if (fstat(number, &held) == 0 && is_same_file(&held, &old))
        return start(output, OUTPUT_INHERITED, number);
    if (is_open || !S_ISREG(old.st_mode))
        return start(output, OUTPUT_DIRECT, open(output->target, O_WRONLY | O_APPEND));
    return open_replacement(output, &old);
}

bool output_write(void *output, const char *bytes, size_t size)
{
    Output *self = output;
    if (!open_once(self))
        return false;
    while (size) {
        ssize_t written = write(self->descriptor, bytes, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (!check(self, written >= 0))
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

bool output_close(Output *output, bool keep)
{
    if (keep)
        open_once(output);
    if (output->descriptor >= 0 && output->kind != OUTPUT_INHERITED)
        check(output, close(output->descriptor) == 0);
    if (keep && !output->error && output->kind == OUTPUT_RENAMED)
        check(output, temporary_rename(output->target));
    if (keep && !output->error && output->kind == OUTPUT_COPIED)
        check(output, temporary_copy(output->target));
    temporary_remove();
    return !output->error ||
           show_error("cannot write '%s': %s", name_of(output->path), strerror(output->error));
}
