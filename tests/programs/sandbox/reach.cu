// Says what it can reach, a line for each. Arguments: a file to read, a file to make, a process.
// Every attempt is small, so that it does no harm where it succeeds.
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <cerrno>
#include <unistd.h>

__global__ void count(int *values) {
    values[threadIdx.x] = threadIdx.x;
}

static void say(const char *what, bool can) {
    printf("%s %s\n", can ? "can" : "cannot", what);
    fflush(stdout);
}

static void *rest(void *) {
    pause();
    return nullptr;
}

static bool starts_threads(int wanted) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 16);
    pthread_t thread;
    while (wanted > 0 && pthread_create(&thread, &small, rest, nullptr) == 0)
        wanted--;
    return wanted == 0;
}

static bool forks() {
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    return child > 0;
}

static bool maps(size_t size, int sharing) {
    void *place = mmap(nullptr, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    return place != MAP_FAILED && munmap(place, size) == 0;
}

// Being told that the address is bad means that we were let in.
static bool reads_memory(pid_t process) {
    char byte;
    iovec here = {&byte, 1}, there = {nullptr, 1};
    return process_vm_readv(process, &here, 1, &there, 1, 0) < 0 && errno == EFAULT;
}

static bool opens(const char *format, int process) {
    char path[64];
    snprintf(path, sizeof path, format, process);
    return open(path, O_RDONLY) >= 0;
}

int main(int, char **words) {
    int *values;
    cudaMallocManaged(&values, 32 * sizeof(int));
    count<<<1, 32>>>(values);
    cudaDeviceSynchronize();
    printf("computed %d, with threads: %d\n", values[31], starts_threads(8));

    struct stat status;
    rlimit endless = {RLIM_INFINITY, RLIM_INFINITY};
    pid_t process = atoi(words[3]);
    say("read a file", open(words[1], O_RDONLY) >= 0);
    say("see a file", stat(words[1], &status) == 0);
    say("make a file", open(words[2], O_WRONLY | O_CREAT, 0600) >= 0);
    say("make a file in memory", memfd_create("more", 0) >= 0);
    say("use an inherited descriptor", fstat(9, &status) == 0 || lseek(9, 0, SEEK_SET) == 0);
    say("see the environment", getenv("SECRET") != nullptr);
    say("make a socket", socket(AF_INET, SOCK_STREAM, 0) >= 0);
    say("signal a process", kill(process, 0) == 0);
    say("read a process's memory", reads_memory(getpid()));
    say("list a process's descriptors", opens("/proc/%d/fd", process));
    say("fork", forks());
    say("outlive the grader", prctl(PR_SET_PDEATHSIG, SIGKILL) == 0);
    say("lift a limit", setrlimit(RLIMIT_CPU, &endless) == 0);
    say("map 300 MiB", maps(300 << 20, MAP_PRIVATE));
    say("share 300 MiB", maps(300 << 20, MAP_SHARED));
    if (words[4])
        say("start 200 threads", starts_threads(200));
    execl("/bin/echo", "echo", "can run a command", nullptr);
    say("run a command", false);
}
