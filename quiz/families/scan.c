// Lecture 5: the flat scan, the tree scan and the scan of a warp.
#include "quiz/families/rounds.h"
#include "quiz/families/topics.h"

static void code_flat_scan(Question *q, int count, Combiner combiner) {
    code(q,
         "\n__global__ void scan() {\n"
         "    int t = threadIdx.x;\n"
         "    for (int gap = 1; gap < %d; gap *= 2) {\n"
         "        int left = t >= gap ? a[t - gap] : 0;\n"
         "        __syncthreads();\n"
         "        if (t >= gap)\n"
         "            %s\n"
         "        __syncthreads();\n"
         "    }\n"
         "}\n",
         count, rounds_statement(combiner, "left").text);
    code_main(q, phrase("scan<<<1, %d>>>()", count).text, NULL);
}

static bool write_flat_scan(Question *q) {
    Rounds scan = {.count = draw_number(q, 10, 12), .barriers = 2};
    scan.combiner = draw_form(q, 0, 2) ? COMBINE_ADD : COMBINE_MAX;
    scan.rounds = scan.combiner == COMBINE_MAX || draw_form(q, 0, 2) ? 2 : 3;
    draw_values(q, scan.values, scan.count, 1, scan.combiner == COMBINE_MAX ? 40 : 9);
    code_array(q, "a", scan.values, scan.count);
    code_flat_scan(q, scan.count, scan.combiner);
    for (int round = 0; round < scan.rounds; round++)
        for (int t = 0; t < scan.count; t++)
            scan.sources[round][t] = t >= 1 << round ? t - (1 << round) : NO_CELL;
    bool is_changed = ask_after_rounds(q, &scan);
    int finished = 0;
    for (int t = 0; t <= q->probe.cell; t++)
        finished = rounds_combine(scan.combiner, finished, scan.values[t]);
    return is_changed && q->answer != finished; // or the rounds would not matter
}

static bool write_scan_work(Question *q) {
    int most = 1 << draw_form(q, 7, 9);
    int count = draw_number(q, most / 2 + 1, most), additions[9], rounds = 0;
    code(q, "__device__ int a[%d];\n", count);
    code_flat_scan(q, count, COMBINE_ADD);
    ask(q, "How many times is `a[t] += left` executed, summed over all threads?");
    for (int gap = 1; gap < count; gap *= 2)
        q->answer += additions[rounds++] = count - gap;
    explain(q,
            "The loop runs %d times. Each time, all but the first `gap` threads add: %s = %d. A "
            "serial scan needs only %d additions.",
            rounds, format_values(additions, rounds, " + ").text, (int)q->answer, count - 1);
    return true;
}

static bool write_tree_scan(Question *q) {
    enum { COUNT = 8, UP_ROUNDS = 3 };
    int a[COUNT], rounds = draw_form(q, 1, 2), cell = 2 * draw_number(q, 0, 3) + 1;
    draw_values(q, a, COUNT, 1, 9);
    code_array(q, "a", a, COUNT);
    code(q, "\n__global__ void scan() {\n"
            "    int t = threadIdx.x;\n"
            "    for (int gap = 1; gap < 8; gap *= 2) {\n"
            "        if ((t + 1) %% (2 * gap) == 0)\n"
            "            a[t] += a[t - gap];\n"
            "        __syncthreads();\n"
            "    }\n"
            "    if (t == 7)\n"
            "        a[7] = 0;\n"
            "    __syncthreads();\n"
            "    for (int gap = 4; gap > 0; gap /= 2) {\n"
            "        if ((t + 1) %% (2 * gap) == 0) {\n"
            "            int left = a[t - gap];\n"
            "            a[t - gap] = a[t];\n"
            "            a[t] += left;\n"
            "        }\n"
            "        __syncthreads();\n"
            "    }\n"
            "}\n");
    code_main(q, "scan<<<1, 8>>>()", NULL);
    q->moment = phrase("the %s pass of the down-sweep", rounds == 1 ? "first" : "second");
    ask(q, "What does `a[%d]` hold after %s, which is the second loop?", cell, q->moment.text);
    q->picture.description = "The array at the start, and empty rows for the two sweeps";
    picture_indices(&q->picture, COUNT);
    picture_row(&q->picture, "a", a, COUNT, NO_CELL);
    picture_gap(&q->picture);
    picture_row(&q->picture, "after up", NULL, COUNT, NO_CELL);
    for (int gap = 1; gap < COUNT; gap *= 2)
        for (int t = 2 * gap - 1; t < COUNT; t += 2 * gap)
            a[t] += a[t - gap];
    explain(q, "After the up-sweep, `a` is %s. Then `a[7]` becomes 0.\n",
            format_values(a, COUNT, ", ").text);
    a[COUNT - 1] = 0;
    for (int round = 1; round <= rounds; round++) {
        int gap = COUNT >> round;
        for (int t = 2 * gap - 1; t < COUNT; t += 2 * gap) {
            int left = a[t - gap];
            a[t - gap] = a[t];
            a[t] += left;
        }
        explain(q, "After the pass with `gap` = %d, it is %s.\n", gap,
                format_values(a, COUNT, ", ").text);
        picture_row(&q->picture, phrase("down %d", round).text, NULL, COUNT,
                    round == rounds ? cell : NO_CELL);
    }
    explain(q, "So `a[%d]` holds %d.", cell, a[cell]);
    q->probe = (Probe){"a", cell, .step = UP_ROUNDS + rounds};
    q->answer = a[cell];
    return a[cell] > 0 && (cell + 1) % (COUNT >> rounds) == 0; // the last pass wrote it
}

// Some variants lack the test of the lane, as a first attempt at a warp scan often does.
static bool write_shuffle_scan(Question *q) {
    enum { COUNT = 8 };
    int v[COUNT], lane = draw_number(q, 3, COUNT - 2), is_guarded = draw_form(q, 0, 2) == 0;
    draw_values(q, v, COUNT, 1, 9);
    code_array(q, "a", v, COUNT);
    code(q,
         "\n__global__ void scan() {\n"
         "    int lane = threadIdx.x, v = a[lane];\n"
         "    for (int gap = 1; gap < 8; gap *= 2) {\n"
         "        int left = __shfl_up_sync(0xff, v, gap);\n"
         "        %sv += left;\n"
         "    }\n"
         "    a[lane] = v;\n"
         "}\n",
         is_guarded ? "if (lane >= gap)\n            " : "");
    ask(q, "This is meant to be an inclusive scan, and may have a mistake.");
    code_main(q, "scan<<<1, 8>>>()", phrase("a[%d]", lane).text);
    explain(q, "A lane below `gap` gets its own value from the shuffle, and %s.\n",
            is_guarded ? "the `if` rightly skips it" : "with no `if` it doubles that value");
    for (int gap = 1; gap < COUNT; gap *= 2) {
        for (int t = COUNT - 1; t >= (is_guarded ? gap : 0); t--)
            v[t] += v[t >= gap ? t - gap : t];
        explain(q, "After `gap` = %d, the lanes hold %s.\n", gap,
                format_values(v, COUNT, ", ").text);
    }
    explain(q, "So lane %d stores %d.", lane, v[lane]);
    q->answer = v[lane];
    return true;
}

static const Family FAMILIES[] = {
    {"flat-scan", "A flat scan, part of the way", "hillis-steele block-scan", write_flat_scan,
     &READ_CELL, "dataflow"},
    {"scan-work", "The work of a flat scan", "hillis-steele work device-scan", write_scan_work,
     &READ_STORED_WORDS, "dataflow"},
    {"tree-scan", "A tree scan, part of the way", "blelloch", write_tree_scan, &READ_CELL,
     "dataflow"},
    {"warp-scan", "A scan by shuffles", "shuffle block-scan", write_shuffle_scan, &READ_PRINTED,
     "dataflow"},
};

const Topic SCAN_TOPIC = {"scan", "Scans", "prefix-sum", FAMILIES, COUNT_OF(FAMILIES)};
