// The share of the machine's processor time that a container or a job is held to. See cgroups(7).
#ifndef WARPREEL_PLATFORM_CPU_QUOTA_H
#define WARPREEL_PLATFORM_CPU_QUOTA_H

#include <stddef.h>

// The tightest quota of a process's control group and of those above it, in processors and rounded
// up; SIZE_MAX if there is none. `process` is a folder such as "/proc/self".
size_t cpu_quota_processors(const char *process);

#endif
