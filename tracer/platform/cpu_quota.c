#include "tracer/platform/cpu_quota.h"

#include "tracer/base/bounds.h"
#include "tracer/base/folder.h"
#include "tracer/base/numbers.h"

#include <stdlib.h>
#include <string.h>

// Empty if there is no such file.
static Text read_file(const char *folder, const char *name) {
    Text text = {0};
    Error ignored;
    folder_read(folder, name, LIMIT_SOURCE_BYTES, &text, &ignored);
    return text;
}

static bool has_item(const char *commas, const char *item) {
    char *list = text_format(",%s,", commas), *wanted = text_format(",%s,", item);
    bool has = strstr(list, wanted) != NULL;
    free(list);
    free(wanted);
    return has;
}

// Version 2 has the quota and its period in one file. No quota is "max" there, and -1 in version 1.
static size_t quota_of_group(const char *folder) {
    Text numbers = read_file(folder, "cpu.max");
    if (numbers.length == 0) {
        Text quota = read_file(folder, "cpu.cfs_quota_us");
        Text period = read_file(folder, "cpu.cfs_period_us");
        text_print(&numbers, "%s %s", text_string(&quota), text_string(&period));
        text_free(&quota);
        text_free(&period);
    }
    char *rest = NULL;
    long long quota = strtoll(numbers.bytes, &rest, 10), period = strtoll(rest, NULL, 10);
    text_free(&numbers);
    return quota > 0 && period > 0 ? (size_t)((quota - 1) / period + 1) : SIZE_MAX;
}

// A line of the file is ID:CONTROLLERS:PATH, and version 2 names no controller. Returns NULL if the
// process is in no such hierarchy.
static char *find_group(const char *process, const char *controller) {
    Text groups = read_file(process, "cgroup");
    char *path = NULL;
    for (char *rest = groups.bytes, *line; !path && (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (line && has_item(controllers, controller))
            path = alloc_string(line);
    }
    text_free(&groups);
    return path;
}

// A container may see only a part of the hierarchy: the group `root` and those below it.
static size_t quota_in_mount(const char *mount_point, const char *root, const char *group) {
    size_t hidden = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (strncmp(group, root, hidden) != 0 || (group[hidden] && group[hidden] != '/'))
        return SIZE_MAX;
    char *folder = text_format("%s%s/", mount_point, group + hidden);
    size_t least = SIZE_MAX;
    for (char *slash; (slash = strrchr(folder + strlen(mount_point), '/'));) {
        *slash = '\0';
        least = smaller(least, quota_of_group(folder));
    }
    free(folder);
    return least;
}

// mount: ID PARENT DEVICE ROOT MOUNT_POINT ... '-' TYPE SOURCE OPTIONS
static size_t quota_of_mount(const char *process, const char *line) {
    enum { ROOT = 3, MOUNT_POINT = 4, LEAST_FIELDS = 10 };
    StringList fields = {0};
    strings_split(&fields, line);
    char *group = NULL;
    if (fields.count >= LEAST_FIELDS && strstr(line, " - cgroup2 "))
        group = find_group(process, "");
    else if (fields.count >= LEAST_FIELDS && strstr(line, " - cgroup ") &&
             has_item(fields.items[fields.count - 1], "cpu"))
        group = find_group(process, "cpu");
    size_t quota =
        group ? quota_in_mount(fields.items[MOUNT_POINT], fields.items[ROOT], group) : SIZE_MAX;
    free(group);
    strings_free(&fields);
    return quota;
}

size_t cpu_quota_processors(const char *process) {
    Text mounts = read_file(process, "mountinfo");
    size_t least = SIZE_MAX;
    for (char *rest = mounts.bytes, *line; (line = strsep(&rest, "\n"));)
        least = smaller(least, quota_of_mount(process, line));
    text_free(&mounts);
    return least;
}
