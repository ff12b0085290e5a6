/* processors.c: a container often sees all of the machine's processors, but has a quota of time
 * that is worth only a few. More threads than that would just be stopped in turn. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): asks for sched_getaffinity */
#include "common/processors.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The number at a place, from 0, in the file's first line. It is 0 or less if there is none. */
static long long number_in(const char *folder, const char *name, int place)
{
    char path[2 * PATH_MAX], line[64] = "", *at = line;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    long long number = 0;
    if (file && fgets(line, sizeof line, file))
        for (int i = 0; i <= place; i++)
            number = strtoll(at, &at, 10);
    if (file)
        fclose(file);
    return number;
}

/* Version 1 of control groups has two files for what version 2 has in one. */
static unsigned quota_of(const char *folder, bool is_version_1)
{
    long long time = number_in(folder, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", 0);
    if (time <= 0)
        return UINT_MAX;
    long long period =
        is_version_1 ? number_in(folder, "cpu.cfs_period_us", 0) : number_in(folder, "cpu.max", 1);
    long long count = period > 0 ? (time - 1) / period + 1 : UINT_MAX;
    return count < UINT_MAX ? (unsigned)count : UINT_MAX;
}

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* line ::= number ':' controllers ':' group. Version 2 lists no controller. */
static unsigned quota_in_line(const char *root, char *line)
{
    char *controllers = strchr(line, ':'), folder[PATH_MAX];
    char *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group)
        return UINT_MAX;
    *group++ = '\0';
    group[strcspn(group, "\n")] = '\0';
    if (*controllers && !strstr(controllers, "cpu"))
        return UINT_MAX;
    unsigned quota = UINT_MAX;
    for (char *slash = group + strlen(group); slash; slash = strrchr(group, '/')) {
        *slash = '\0';
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, controllers, group);
        quota = least(quota, quota_of(folder, *controllers));
    }
    return quota;
}

unsigned processor_quota(const char *root)
{
    char path[PATH_MAX], line[PATH_MAX / 2];
    snprintf(path, sizeof path, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(path, "r");
    unsigned quota = UINT_MAX;
    while (groups && fgets(line, sizeof line, groups))
        quota = least(quota, quota_in_line(root, line));
    if (groups)
        fclose(groups);
    return quota;
}

unsigned processor_count(void)
{
    cpu_set_t allowed;
    bool is_known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    return least(is_known ? (unsigned)CPU_COUNT(&allowed) : CPU_SETSIZE, processor_quota(""));
}
