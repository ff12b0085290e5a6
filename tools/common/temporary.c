/* temporary.c: a signal's handler removes the file, so its name is global, and changes only while
 * signals are held back. */
#include "common/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static char path[PATH_MAX]; /* empty if there is no file */

static void remove_and_end(int number)
{
    unlink(path);
    signal(number, SIG_DFL);
    raise(number);
}

static bool ends_the_process(int number)
{
    return number != SIGCHLD && number != SIGCONT && number != SIGURG && number != SIGWINCH &&
           number != SIGTSTP && number != SIGTTIN && number != SIGTTOU;
}

/* A signal that the caller ignores, as under nohup, stays ignored. */
static void catch_signals(void)
{
    for (int number = 1; number <= SIGRTMAX; number++) {
        struct sigaction old;
        if (ends_the_process(number) && sigaction(number, NULL, &old) == 0 &&
            old.sa_handler == SIG_DFL)
            sigaction(number, &(struct sigaction){.sa_handler = remove_and_end}, NULL);
    }
}

static sigset_t hold_signals(void)
{
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &old);
    return old;
}

static void release_signals(const sigset_t *old)
{
    pthread_sigmask(SIG_SETMASK, old, NULL);
}

/* The name is short, since the target's own may already be as long as names can be. */
int temporary_open(const char *target)
{
    const char *slash = strrchr(target, '/');
    int folder = slash ? (int)(slash + 1 - target) : 0, descriptor = -1;
    sigset_t old = hold_signals();
    catch_signals();
    if (snprintf(path, sizeof path, "%.*s.tenure-XXXXXX", folder, target) < (int)sizeof path)
        descriptor = mkstemp(path);
    else
        errno = ENAMETOOLONG;
    if (descriptor < 0)
        *path = '\0';
    release_signals(&old);
    return descriptor;
}

bool temporary_rename(const char *target)
{
    sigset_t old = hold_signals();
    bool ok = rename(path, target) == 0;
    if (ok)
        *path = '\0';
    release_signals(&old);
    return ok;
}

/* The room is reserved first, so that a full disk leaves the old contents whole. */
static bool copy(int from, int to)
{
    struct stat fresh, old;
    if (fstat(from, &fresh) != 0 || fstat(to, &old) != 0)
        return false;
    int error = fresh.st_size ? posix_fallocate(to, 0, fresh.st_size) : 0;
    if (error) {
        if (ftruncate(to, old.st_size) == 0)
            errno = error;
        return false;
    }
    for (off_t done = 0; done < fresh.st_size;)
        if (sendfile(to, from, &done, (size_t)(fresh.st_size - done)) <= 0)
            return false;
    return ftruncate(to, fresh.st_size) == 0;
}

bool temporary_copy(const char *target)
{
    sigset_t old = hold_signals();
    int from = open(path, O_RDONLY), to = from < 0 ? -1 : open(target, O_WRONLY);
    bool ok = to >= 0 && copy(from, to);
    if (to >= 0)
        ok &= close(to) == 0;
    if (from >= 0)
        close(from);
    release_signals(&old);
    return ok;
}

void temporary_remove(void)
{
    sigset_t old = hold_signals();
    if (*path)
        unlink(path);
    *path = '\0';
    release_signals(&old);
}
