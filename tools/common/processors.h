/* processors.h: how many threads the process can really keep running. */
#ifndef TENURE_TOOLS_PROCESSORS_H
#define TENURE_TOOLS_PROCESSORS_H

/* At least 1. It is the lesser of what the affinity mask and the control groups allow. */
unsigned processor_count(void);

/* The tightest quota, in processors rounded up, of the process's control groups and of those above
 * them; or UINT_MAX. `root` is the folder that has proc/ and sys/, with no slash at its end. */
unsigned processor_quota(const char *root);

#endif
