/* temporary.h: the one temporary file of a run, which no signal that can be caught leaves behind.
 * No other thread may be running during these calls. */
#ifndef TENURE_TOOLS_TEMPORARY_H
#define TENURE_TOOLS_TEMPORARY_H

#include <stdbool.h>

/* Makes it in the folder of `target`. Returns its descriptor, or -1 with errno set. */
int temporary_open(const char *target);

/* Each gives `target` its contents, and no signal interrupts that. A copy leaves all else about
 * the target as it was. False with errno set. */
bool temporary_rename(const char *target);
bool temporary_copy(const char *target);

/* Does nothing if there is none, as after it has been renamed. */
void temporary_remove(void);

#endif
