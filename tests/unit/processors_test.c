// How many processors a process may use, and how workers and their tools share them.
#include "tests/unit/harness.h"
#include "tracer/base/folder.h"
#include "tracer/platform/command.h"
#include "tracer/platform/cpu_quota.h"
#include "tracer/platform/worker.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void put(const char *name, const char *text) {
    Error error;
    REQUIRE(folder_write(harness_path("machine"), name, text, strlen(text), &error));
}

// Describes a process, as /proc does, that sees the group `root` at machine/groups.
static size_t quota_of(const char *groups, const char *root, const char *type_and_options) {
    char *mounts = text_format("22 1 8:1 / / rw - ext4 /dev/root rw\n"
                               "36 22 0:32 %s %s/groups rw,relatime shared:9 - %s\n",
                               root, harness_path("machine"), type_and_options);
    put("mountinfo", mounts);
    put("cgroup", groups);
    free(mounts);
    return cpu_quota_processors(harness_path("machine"));
}

TEST(the_tightest_quota_above_a_group_counts_rounded_up) {
    put("groups/jobs/cpu.max", "250000 100000\n");
    put("groups/jobs/7/cpu.max", "max 100000\n");
    put("groups/jobs/7/step/cpu.max", "800000 100000\n");
    put("groups/jobs/8/cpu.max", "50000 100000\n");
    EXPECT_EQUAL(quota_of("0::/jobs/7/step\n", "/", "cgroup2 cgroup2 rw"), 3);
    EXPECT_EQUAL(quota_of("0::/jobs/8\n", "/", "cgroup2 cgroup2 rw"), 1);
    EXPECT_EQUAL(quota_of("0::/\n", "/", "cgroup2 cgroup2 rw"), SIZE_MAX);
    put("groups/cpu.max", "200000 100000\n"); // as in a container with its own namespace
    EXPECT_EQUAL(quota_of("0::/\n", "/", "cgroup2 cgroup2 rw"), 2);
    folder_remove(harness_path("machine"));
}

TEST(a_container_of_version_1_sees_its_own_group_as_the_top) {
    const char *groups = "4:cpuset:/other\n3:cpu,cpuacct:/docker/ab\n0::/\n";
    put("groups/cpu.cfs_period_us", "100000\n");
    put("groups/cpu.cfs_quota_us", "400000\n");
    EXPECT_EQUAL(quota_of(groups, "/docker/ab", "cgroup cgroup rw,cpu,cpuacct"), 4);
    EXPECT_EQUAL(quota_of(groups, "/docker/a", "cgroup cgroup rw,cpu,cpuacct"), SIZE_MAX);
    EXPECT_EQUAL(quota_of(groups, "/", "cgroup cgroup rw,cpuset"), SIZE_MAX);
    put("groups/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQUAL(quota_of(groups, "/docker/ab", "cgroup cgroup rw,cpu,cpuacct"), SIZE_MAX);
    folder_remove(harness_path("machine"));
    EXPECT_EQUAL(cpu_quota_processors(harness_path("machine")), SIZE_MAX);
}

TEST(slurms_grant_and_the_affinity_each_lower_the_count) {
    unsetenv("SLURM_CPUS_PER_TASK");
    setenv("SLURM_CPUS_ON_NODE", "1", true);
    EXPECT_EQUAL(process_processor_count(), 1);
    setenv("SLURM_CPUS_ON_NODE", "64", true);
    setenv("SLURM_CPUS_PER_TASK", "1", true);
    EXPECT_EQUAL(process_processor_count(), 1);
    setenv("SLURM_CPUS_PER_TASK", "64", true);
    cpu_set_t one = {0};
    CPU_SET((size_t)sched_getcpu(), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    EXPECT_EQUAL(process_processor_count(), 1);
}

static void note_count(void *context, size_t index) {
    ((size_t *)context)[index] = process_processor_count();
}

static void ignore(void *context, size_t index) {
    (void)context;
    (void)index;
}

TEST(workers_share_the_jobs) {
    size_t *counts =
        mmap(NULL, 3 * sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    Error error;
    REQUIRE(worker_each((WorkerTasks){note_count, ignore, counts, 3, .at_once = 2}, &error));
    EXPECT(counts[0] == 1 && counts[1] == 1 && counts[2] == 1);
    REQUIRE(worker_each((WorkerTasks){note_count, ignore, counts, 3, .at_once = 8}, &error));
    EXPECT(counts[0] == 2 && counts[1] == 2 && counts[2] == 2);
}

TEST(with_one_processor_no_tool_runs_beside_another) {
    StringList command = {0};
    strings_split(&command, "sleep 0.1");
    Process process;
    Error error;
    process_set_processor_count(1);
    REQUIRE(tool_start_beside(&command, &process, &error));
    EXPECT(process_has_ended(&process));
    EXPECT(tool_finish(&process, NULL));
}
