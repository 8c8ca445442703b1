// Lecture 10: convolution, merging, and searching a graph.
#include "quiz/families/topics.h"

static bool write_convolution_edge(Question *q) {
    enum { COUNT = 8, TAPS = 5, RADIUS = 2, ZERO = 0, CLAMP = 1 };
    static const char *const EDGES[] = {"j >= 0 && j < 8 ? in[j] : 0", "in[min(max(j, 0), 7)]",
                                        "in[(j + 8) % 8]"};
    int in[COUNT], weights[TAPS], edge = draw_form(q, 0, 2), asked = DRAW_ONE_OF(q, 0, 1, 6, 7);
    draw_values(q, in, COUNT, 1, 9);
    draw_values(q, weights, TAPS, 1, 4);
    code_array(q, "in", in, COUNT);
    code_array(q, "weights", weights, TAPS);
    code(q,
         "__managed__ int out[8];\n\n"
         "__global__ void convolve() {\n"
         "    int i = threadIdx.x, sum = 0;\n"
         "    for (int k = 0; k < 5; k++) {\n"
         "        int j = i + k - 2;\n"
         "        int value = %s;\n"
         "        sum += weights[k] * value;\n"
         "    }\n"
         "    out[i] = sum;\n"
         "}\n",
         EDGES[edge]);
    ask(q, "The kernel slides five weights along an array.");
    code_main(q, "convolve<<<1, 8>>>()", phrase("out[%d]", asked).text);
    q->picture.description = "The weights, the input, and an empty row for the output";
    picture_indices(&q->picture, COUNT);
    picture_row(&q->picture, "weights", weights, TAPS, NO_CELL);
    picture_row(&q->picture, "in", in, COUNT, NO_CELL);
    picture_row(&q->picture, "out", NULL, COUNT, asked);
    explain(q, "`j` runs from %d to %d. Beyond the array, this kernel takes %s. The sum is",
            asked - RADIUS, asked + RADIUS,
            edge == ZERO ? "0" : (edge == CLAMP ? "the nearest element" : "from the other end"));
    for (int k = 0; k < TAPS; k++) {
        int j = asked + k - RADIUS;
        const int outside[] = {0, in[j < 0 ? 0 : COUNT - 1], in[(j + COUNT) % COUNT]};
        int value = j >= 0 && j < COUNT ? in[j] : outside[edge];
        explain(q, "%s %d × %d", k ? " +" : "", weights[k], value);
        q->answer += (int64_t)weights[k] * value;
    }
    explain(q, " = %d.", (int)q->answer);
    return true;
}

// Explains how many of a tile's rows or columns, with its halo, lie in the image.
static int explain_span(Question *q, const char *what, int first, int length, int size) {
    int low = first < 0 ? 0 : first, high = first + length < size ? first + length : size;
    explain(q, "The block wants %s %d to %d. The image has %d to %d of them, which is %d.\n", what,
            first, first + length - 1, low, high - 1, high - low);
    return high - low;
}

static bool write_tile_halo(Question *q) {
    int tile = DRAW_ONE_OF(q, 4, 8, 16), radius = draw_number(q, 1, 3);
    int width = draw_number(q, 2 * tile + 1, 4 * tile), height = draw_number(q, tile + 1, 3 * tile);
    int across = divide_up(width, tile), down = divide_up(height, tile);
    int x = draw_number(q, 0, across - 1), y = draw_number(q, 0, down - 1);
    code(q,
         "const int WIDTH = %d, HEIGHT = %d;\n"
         "const int TILE = %d, RADIUS = %d;\n"
         "const int SIDE = TILE + 2 * RADIUS;\n"
         "__managed__ int loads[%d][%d];\n\n"
         "__global__ void count() {\n"
         "    int x = blockIdx.x * TILE + threadIdx.x - RADIUS;\n"
         "    int y = blockIdx.y * TILE + threadIdx.y - RADIUS;\n"
         "    if (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT)\n"
         "        atomicAdd(&loads[blockIdx.y][blockIdx.x], 1);\n"
         "}\n",
         width, height, tile, radius, down, across);
    ask(q, "Each block counts the pixels that a convolution would load for its tile and the halo "
           "around it.");
    code_main(q, phrase("count<<<dim3(%d, %d), dim3(SIDE, SIDE)>>>()", across, down).text,
              phrase("loads[%d][%d]", y, x).text);
    q->picture.description = "The grid of tiles, with the one in question marked";
    picture_indices(&q->picture, across);
    for (int row = 0; row < down; row++)
        picture_row(&q->picture, phrase("row %d", row).text, NULL, across, row == y ? x : NO_CELL);
    int columns = explain_span(q, "columns", x * tile - radius, tile + 2 * radius, width);
    int rows = explain_span(q, "rows", y * tile - radius, tile + 2 * radius, height);
    q->block = y * across + x;
    q->answer = (int64_t)columns * rows;
    explain(q, "So it loads %d × %d = %d pixels.", columns, rows, (int)q->answer);
    return columns < tile + 2 * radius || rows < tile + 2 * radius; // the image's edge matters
}

static void draw_sorted(Question *q, int *values, int count) {
    int pace = draw_number(q, 2, 7);
    for (int i = 0; i < count; i++)
        values[i] = (i ? values[i - 1] : 0) + draw_number(q, 1, pace);
}

static bool write_merge_path(Question *q) {
    enum { COUNT = 10 };
    int a[COUNT], b[COUNT], merged[2 * COUNT], from_a = 0;
    int least = 4 * draw_form(q, 1, 3) + 1, taken = draw_number(q, least, least + 3);
    draw_sorted(q, a, COUNT);
    draw_sorted(q, b, COUNT);
    code_array(q, "a", a, COUNT);
    code_array(q, "b", b, COUNT);
    code(q, "__managed__ int from_a[20];\n\n"
            "__global__ void co_rank() {\n"
            "    int k = threadIdx.x;\n"
            "    int low = max(0, k - 10), high = min(k, 10);\n"
            "    while (low < high) {\n"
            "        int i = (low + high) / 2;\n"
            "        if (a[i] <= b[k - i - 1])\n"
            "            low = i + 1;\n"
            "        else\n"
            "            high = i;\n"
            "    }\n"
            "    from_a[k] = low;\n"
            "}\n");
    ask(q, "Thread k finds where its part of the merge of two sorted arrays starts in `a`.");
    code_main(q, "co_rank<<<1, 20>>>()", phrase("from_a[%d]", taken).text);
    q->picture.description = "The two sorted arrays";
    picture_indices(&q->picture, COUNT);
    picture_row(&q->picture, "a", a, COUNT, NO_CELL);
    picture_row(&q->picture, "b", b, COUNT, NO_CELL);
    for (int k = 0; k < taken; k++) {
        int from_b = k - from_a;
        bool takes_a = from_b == COUNT || (from_a < COUNT && a[from_a] <= b[from_b]);
        merged[k] = takes_a ? a[from_a++] : b[from_b];
    }
    q->answer = from_a;
    explain(q,
            "The search finds how many of the merge's first %d values come from `a`, which wins a "
            "tie. Those values are %s. From `a` come %s. That makes %d.",
            taken, format_values(merged, taken, ", ").text, format_values(a, from_a, ", ").text,
            from_a);
    return from_a > 0 && from_a != taken / 2 && from_a != divide_up(taken, 2);
}

static bool write_search_frontier(Question *q) {
    enum { VERTICES = 10, EDGES = 12 };
    int from[EDGES], to[EDGES], neighbours[VERTICES] = {0};
    int start = draw_number(q, 0, VERTICES - 1), rounds = draw_form(q, 2, 3);
    for (int e = 0; e < EDGES; e++) {
        do {
            from[e] = draw_number(q, 0, VERTICES - 1);
            to[e] = (from[e] + draw_number(q, 1, 4)) % VERTICES;
        } while (neighbours[from[e]] >> to[e] & 1);
        neighbours[from[e]] |= 1 << to[e];
        neighbours[to[e]] |= 1 << from[e];
    }
    code_array(q, "from", from, EDGES);
    code_array(q, "to", to, EDGES);
    code(q, "__managed__ int level[10]; // 0: not found yet\n\n"
            "__global__ void search() {\n"
            "    int v = threadIdx.x;\n"
            "    for (int round = 1; round < 5; round++) {\n"
            "        bool near = false;\n"
            "        for (int e = 0; e < 12; e++)\n"
            "            near |= (from[e] == v && level[to[e]]) ||\n"
            "                    (to[e] == v && level[from[e]]);\n"
            "        __syncthreads();\n"
            "        if (near && level[v] == 0)\n"
            "            level[v] = round + 1;\n"
            "        __syncthreads();\n"
            "    }\n"
            "}\n");
    code_main(q, phrase("level[%d] = 1;\n    search<<<1, 10>>>()", start).text, NULL);
    ask(q,
        "Edge e joins the vertices `from[e]` and `to[e]`, and lane v looks after vertex v. Which "
        "lanes store to `level` when `round` is %d?",
        rounds);
    q->picture.description = "The graph that the arrays from and to describe";
    picture_graph(&q->picture, neighbours, VERTICES);
    uint32_t frontier = lane_bit((uint32_t)start), found = frontier;
    explain(q, "The search starts at vertex %d. Each round finds the new neighbours of the last.",
            start);
    for (int round = 1; round <= rounds; round++) {
        uint32_t next = 0;
        EACH_LANE(vertex, frontier)
        next |= (uint32_t)neighbours[vertex];
        frontier = next & ~found;
        found |= frontier;
        explain(q, "\nRound %d finds %s.", round, format_lanes(frontier).text);
    }
    q->probe = (Probe){"level", .step = 2 * rounds - 1};
    q->moment = phrase("round %d", rounds);
    q->answer = frontier;
    return lanes_count(frontier) >= 2;
}

static const Family FAMILIES[] = {
    {"convolution-edge", "A convolution at the edge", "convolution stencil", write_convolution_edge,
     &READ_PRINTED, "dataflow"},
    {"tile-halo", "A tile and its halo", "convolution stencil halo", write_tile_halo, &READ_PRINTED,
     "arrays"},
    {"merge-path", "Splitting a merge", "merge co-rank", write_merge_path, &READ_PRINTED, "lanes"},
    {"search-frontier", "A breadth-first search", "bfs breadth-first-search graphs frontier",
     write_search_frontier, &READ_STORING_LANES, "dataflow"},
};

const Topic PATTERNS_TOPIC = {"patterns", "Convolution, merge and graphs",
                              "convolution-merge-graphs convolution-merge-and-graphs", FAMILIES,
                              COUNT_OF(FAMILIES)};
