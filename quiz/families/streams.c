// Lecture 8: streams, copies, and work that takes several launches.
#include "quiz/families/topics.h"

enum { STREAMS = 3, LAUNCHES = 7 };

// Each set of launches is a mask.
typedef struct {
    int before[STREAMS]; // those that end before the stream's next launch starts
    int lines[LAUNCHES], streams[LAUNCHES], arrays[LAUNCHES];
} Schedule;

static void draw_wait(Question *q, Schedule *schedule) {
    int form = draw_number(q, 0, 3), from = draw_number(q, 0, STREAMS - 1);
    int to = (from + draw_number(q, 1, STREAMS - 1)) % STREAMS;
    if (form > 1 || !schedule->before[from])
        return;
    if (form == 0)
        code(q, "    cudaStreamSynchronize(s[%d]);\n", from);
    else
        code(q, "    cudaEventRecord(e, s[%d]);\n    cudaStreamWaitEvent(s[%d], e);\n", from, to);
    for (int stream = 0; stream < STREAMS; stream++)
        if (form == 0 || stream == to)
            schedule->before[stream] |= schedule->before[from];
}

static bool write_stream_race(Question *q) {
    Schedule schedule = {0};
    int races = 0, guarded = 0;
    code(q, "__managed__ int x[32], y[32], z[32];\n\n"
            "__global__ void bump(int *data) {\n"
            "    data[threadIdx.x] += 1;\n"
            "}\n\n"
            "int main() {\n"
            "    cudaStream_t s[3];\n"
            "    for (int i = 0; i < 3; i++)\n"
            "        cudaStreamCreate(&s[i]);\n"
            "    cudaEvent_t e;\n"
            "    cudaEventCreate(&e);\n");
    for (int i = 0; i < LAUNCHES; i++) {
        draw_wait(q, &schedule);
        int stream = schedule.streams[i] = draw_number(q, 0, STREAMS - 1);
        int array = schedule.arrays[i] = draw_number(q, 'x', 'z');
        schedule.lines[i] = code_line(q);
        code(q, "    bump<<<1, 32, 0, s[%d]>>>(%c);\n", stream, array);
        for (int j = 0; j < i; j++) {
            if (schedule.arrays[j] != array || schedule.streams[j] == stream)
                continue;
            if (schedule.before[stream] >> j & 1) {
                guarded++;
                continue;
            }
            if (++races > 1)
                return false;
            q->answer = schedule.lines[i];
            explain(q,
                    "Line %d changes `%c` in `s[%d]`, and line %d changes it in `s[%d]`. "
                    "Nothing between them makes `s[%d]` or the host wait for the first. Every "
                    "other pair on one array shares a stream, or is ordered by a wait.",
                    schedule.lines[j], array, schedule.streams[j], schedule.lines[i], stream,
                    stream);
        }
        schedule.before[stream] |= 1 << i;
    }
    code(q, "    cudaDeviceSynchronize();\n    return 0;\n}\n");
    ask(q, "Two of these launches race: they change the same array, and nothing orders them. "
           "Which line has the later of the two?");
    return races == 1 && guarded >= 2;
}

static bool write_copy_size(Question *q) {
    enum { COUNT = 16 };
    int a[COUNT], skipped = draw_number(q, 1, 8), bytes = 4 * draw_number(q, 2, 4);
    draw_values(q, a, COUNT, 1, 20);
    code_array(q, "a", a, COUNT);
    code(q, "__managed__ int b[16], total;\n\n"
            "__global__ void sum() {\n"
            "    atomicAdd(&total, b[threadIdx.x]);\n"
            "}\n");
    ask(q, "The host copies part of `a`, and the kernel sums the copy.");
    code_main(q,
              phrase("cudaMemcpy(b, a + %d, %d, cudaMemcpyDefault);\n    sum<<<1, 16>>>()", skipped,
                     bytes)
                  .text,
              "total");
    q->picture.description = "The array a";
    picture_indices(&q->picture, COUNT);
    picture_row(&q->picture, "a", a, COUNT, NO_CELL);
    for (int i = 0; i < bytes / 4; i++)
        q->answer += a[skipped + i];
    explain(q,
            "`a + %d` counts in elements, but the size of a copy is in bytes. So %d bytes are %d "
            "ints, from `a[%d]` on: %s = %d.",
            skipped, bytes, bytes / 4, skipped, format_values(a + skipped, bytes / 4, " + ").text,
            (int)q->answer);
    return skipped + bytes <= COUNT; // so that a count of elements would fit too
}

static bool write_fold_passes(Question *q) {
    int threads = 8 << draw_form(q, 0, 2), count = draw_number(q, threads * threads + 1, 2000);
    int grids[4], passes = 0;
    code(q,
         "__device__ int sums[5][%d];\n\n"
         "__global__ void fold(int pass, int n) {\n"
         "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
         "    int *total = &sums[pass + 1][blockIdx.x];\n"
         "    if (i < n)\n"
         "        atomicAdd(total, sums[pass][i]);\n"
         "}\n\n"
         "int main() {\n"
         "    for (int pass = 0, n = %d; n > 1; pass++) {\n"
         "        int blocks = (n + %d) / %d;\n"
         "        fold<<<blocks, %d>>>(pass, n);\n"
         "        n = blocks;\n"
         "    }\n"
         "    cudaDeviceSynchronize();\n"
         "    return 0;\n"
         "}\n",
         count, count, threads - 1, threads, threads);
    ask(q, "Blocks cannot wait for each other, so this sum takes several launches. How many "
           "blocks run, over all the launches?");
    for (int n = count; n > 1; n = divide_up(n, threads))
        q->answer += grids[passes++] = divide_up(n, threads);
    explain(q,
            "Each launch leaves one value for each block, so it divides the count by %d, rounding "
            "up. From %d values, the %d launches have %s = %d blocks.",
            threads, count, passes, format_values(grids, passes, " + ").text, (int)q->answer);
    return true;
}

static const Family FAMILIES[] = {
    {"stream-race", "A race between streams", "races events synchronization bugs find-the-bugs",
     write_stream_race, &READ_RACING_LINE, "timeline"},
    {"copy-size", "A copy", "copy copies memcpy bugs find-the-bugs", write_copy_size, &READ_PRINTED,
     "dataflow"},
    {"several-passes", "A sum in several launches", "launches passes device-scan",
     write_fold_passes, &READ_BLOCKS, "timeline"},
};

const Topic STREAMS_TOPIC = {"streams", "Beyond one kernel", "beyond-one-kernel host", FAMILIES,
                             COUNT_OF(FAMILIES)};
