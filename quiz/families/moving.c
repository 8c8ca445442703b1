// Lecture 7: gathers, scatters, atomics and sorting.
#include "quiz/families/sectors.h"
#include "quiz/families/topics.h"

static bool write_scatter_gather(Question *q) {
    enum { COUNT = 8 };
    int in[COUNT], to[COUNT], from[COUNT], asked = draw_number(q, 0, COUNT - 1), writer = 0;
    draw_values(q, in, COUNT, 10, 99);
    draw_order(q, to, COUNT);
    draw_values(q, from, COUNT, 0, COUNT - 1);
    code_array(q, "in", in, COUNT);
    code_array(q, "to", to, COUNT);
    code_array(q, "from", from, COUNT);
    code(q, "__managed__ int middle[8], out[8];\n\n"
            "__global__ void move() {\n"
            "    int t = threadIdx.x;\n"
            "    middle[to[t]] = in[t];\n"
            "    __syncthreads();\n"
            "    out[t] = middle[from[t]];\n"
            "}\n");
    ask(q, "The kernel scatters, and then gathers.");
    code_main(q, "move<<<1, 8>>>()", phrase("out[%d]", asked).text);
    q->picture.description = "The three given arrays, and empty rows for middle and out";
    picture_indices(&q->picture, COUNT);
    picture_row(&q->picture, "in", in, COUNT, NO_CELL);
    picture_row(&q->picture, "to", to, COUNT, NO_CELL);
    picture_row(&q->picture, "middle", NULL, COUNT, NO_CELL);
    picture_row(&q->picture, "from", from, COUNT, NO_CELL);
    picture_row(&q->picture, "out", NULL, COUNT, asked);
    while (to[writer] != from[asked])
        writer++;
    q->answer = in[writer];
    explain(q,
            "`from[%d]` is %d, so thread %d reads `middle[%d]`. Thread %d wrote that, because "
            "`to[%d]` is %d. It wrote `in[%d]`, which is %d.",
            asked, from[asked], asked, from[asked], writer, writer, to[writer], writer, in[writer]);
    // Mistaking the scatter for a gather, or leaving out the gather, must give a wrong answer.
    return in[to[from[asked]]] != in[writer] && from[asked] != asked;
}

static bool write_gather_load(Question *q) {
    int lanes = 4 * draw_form(q, 2, 4), range = 8 * draw_number(q, 3, 16), from[16];
    draw_values(q, from, lanes, 0, range - 1);
    code(q,
         "__constant__ int from[%d] = {\n    %s};\n"
         "__device__ __align__(32) float in[128], out[%d];\n\n"
         "__global__ void gather() {\n"
         "    int t = threadIdx.x, i = from[t];\n"
         "    out[t] = in[i];\n"
         "}\n",
         lanes, format_values(from, lanes, ", ").text, lanes);
    code_main(q, phrase("gather<<<1, %d>>>()", lanes).text, NULL);
    ask_for_sectors(q, "in", from, lanes, sizeof(float));
    return true;
}

static bool write_atomic_collisions(Question *q) {
    int lanes = 4 * draw_form(q, 2, 4), bins = DRAW_ONE_OF(q, 4, 5, 8, 10, 16, 20), keys[16];
    draw_values(q, keys, lanes, 0, 49);
    code_array(q, "keys", keys, lanes);
    code(q,
         "__managed__ int bins[%d];\n\n"
         "__global__ void count() {\n"
         "    int bin = keys[threadIdx.x] %% %d;\n"
         "    atomicAdd(&bins[bin], 1);\n"
         "}\n",
         bins, bins);
    code_main(q, phrase("count<<<1, %d>>>()", lanes).text, NULL);
    ask(q, "A lane collides if a lower lane of its warp adds to the same bin. How many lanes "
           "collide?");
    uint32_t used = 0;
    for (int t = 0; t < lanes; t++) {
        keys[t] %= bins;
        used |= lane_bit((uint32_t)keys[t]);
    }
    q->focus = phrase("atomicAdd");
    q->answer = lanes - (int)lanes_count(used);
    explain(q,
            "The lanes add to the bins %s. Those are %u different bins, and only the first lane "
            "in each does not collide: %d − %u = %d.",
            format_values(keys, lanes, ", ").text, lanes_count(used), lanes, lanes_count(used),
            (int)q->answer);
    return (int)lanes_count(used) < bins; // or the keys would not matter
}

static bool write_radix_split(Question *q) {
    enum { COUNT = 8, RANGE = 32 };
    int keys[RANGE], sorted[COUNT], count = 0, zeros = 0;
    int bit = 1 << draw_form(q, 0, 2), asked = draw_number(q, 1, COUNT - 2);
    draw_order(q, keys, RANGE);
    code_array(q, "keys", keys, COUNT);
    code(q,
         "__managed__ int out[8];\n\n"
         "__global__ void split() {\n"
         "    int t = threadIdx.x, key = keys[t];\n"
         "    bool is_zero = (key & %d) == 0;\n"
         "    unsigned zeros = __ballot_sync(0xff, is_zero);\n"
         "    int before = __popc(zeros & ((1u << t) - 1));\n"
         "    int after = __popc(zeros) + t - before;\n"
         "    out[is_zero ? before : after] = key;\n"
         "}\n",
         bit);
    ask(q, "This is one pass of a radix sort. `__popc` counts the bits that are set.");
    code_main(q, "split<<<1, 8>>>()", phrase("out[%d]", asked).text);
    q->picture.description = "The keys, and an empty row for the output";
    picture_indices(&q->picture, COUNT);
    picture_row(&q->picture, "keys", keys, COUNT, NO_CELL);
    picture_gap(&q->picture);
    picture_row(&q->picture, "out", NULL, COUNT, asked);
    for (int side = 0; side <= bit; side += bit) {
        zeros = count;
        for (int t = 0; t < COUNT; t++)
            if ((keys[t] & bit) == side)
                sorted[count++] = keys[t];
    }
    q->answer = sorted[asked];
    explain(q,
            "The keys with `(key & %d) == 0` come first, in their old order: %s. The others "
            "follow: %s. So `out[%d]` is %d.",
            bit, format_values(sorted, zeros, ", ").text,
            format_values(sorted + zeros, COUNT - zeros, ", ").text, asked, sorted[asked]);
    return zeros > 1 && zeros < COUNT - 1 && sorted[asked] != keys[asked];
}

static const Family FAMILIES[] = {
    {"scatter-gather", "A scatter and a gather", "gather scatter gather-scatter",
     write_scatter_gather, &READ_PRINTED, "dataflow"},
    {"gather-load", "Sectors of a gather", "gather gather-scatter sectors", write_gather_load,
     &READ_LOAD_SECTORS, "memory"},
    {"atomic-collisions", "Atomic additions", "atomics collisions histogram particle-grid",
     write_atomic_collisions, &READ_COLLISIONS, "memory"},
    {"radix-split", "A split by one bit", "radix-sort sort sorting split filter particle-grid",
     write_radix_split, &READ_PRINTED, "dataflow"},
};

const Topic MOVING_TOPIC = {"moving-data", "Gathers, scatters and sorts", "moving", FAMILIES,
                            COUNT_OF(FAMILIES)};
