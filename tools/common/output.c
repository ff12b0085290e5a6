/* output.c: writes beside the target and then renames, so a failure leaves the old file whole. */
#include "common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool check(Output *output, bool succeeded)
{
    if (!succeeded && !output->error)
        output->error = errno;
    return !output->error;
}

static mode_t mode_for_new_file(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* The name is short, since the target's own may already be as long as names can be. */
static bool open_temporary(Output *output, mode_t mode)
{
    static const char NAME[] = ".tenure-XXXXXX";
    const char *slash = strrchr(output->target, '/');
    size_t folder = slash ? (size_t)(slash + 1 - output->target) : 0;
    char *path = malloc(folder + sizeof NAME);
    if (!path)
        return check(output, false);
    memcpy(path, output->target, folder);
    memcpy(path + folder, NAME, sizeof NAME);
    output->descriptor = mkstemp(path);
    if (!check(output, output->descriptor >= 0)) {
        free(path);
        return false;
    }
    output->temporary = path;
    return check(output, fchmod(output->descriptor, mode) == 0);
}

Output output_to(const char *path)
{
    return (Output){.path = path, .descriptor = STDOUT_FILENO};
}

static bool open_once(Output *output)
{
    const char *path = output->path;
    output->path = NULL;
    if (!path)
        return !output->error;
    if (strcmp(path, "-") == 0)
        return true;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    /* A name such as /dev/stdout may lead to a file that others are appending to. */
    struct stat standard;
    if (exists && fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == old.st_dev &&
        standard.st_ino == old.st_ino)
        return true;
    /* A device, a pipe or a link to nothing yet holds nothing to lose, and must stay what it is. */
    if (exists ? !S_ISREG(old.st_mode) : lstat(path, &old) == 0) {
        output->descriptor = open(path, O_WRONLY | O_CREAT, 0666);
        return check(output, output->descriptor >= 0);
    }
    output->descriptor = -1;
    output->target = exists ? realpath(path, NULL) : strdup(path);
    if (!output->target || (exists && access(path, W_OK) != 0))
        return check(output, false);
    return open_temporary(output, exists ? old.st_mode & 0777 : mode_for_new_file());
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
    if (output->descriptor >= 0 && output->descriptor != STDOUT_FILENO)
        check(output, close(output->descriptor) == 0);
    if (output->temporary &&
        !(keep && !output->error && check(output, rename(output->temporary, output->target) == 0)))
        unlink(output->temporary);
    free(output->target);
    free(output->temporary);
    return !output->error;
}
