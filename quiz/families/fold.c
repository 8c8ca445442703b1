// Lecture 4: folding an array by a tree, and the barriers that it needs.
#include "quiz/families/rounds.h"
#include "quiz/families/topics.h"

static bool write_fold_cell(Question *q) {
    Rounds fold = {.count = MOST_CELLS, .barriers = 1};
    bool is_halving = draw_number(q, 0, 1);
    fold.combiner = draw_form(q, 0, 2) ? COMBINE_ADD : COMBINE_SUBTRACT;
    fold.rounds = draw_form(q, 0, 2) ? 2 : 3;
    draw_values(q, fold.values, fold.count, 0, 9);
    code_array(q, "a", fold.values, fold.count);
    code(q,
         "\n__global__ void fold() {\n"
         "    int t = threadIdx.x;\n"
         "    for (int gap = %s) {\n"
         "        if (%s)\n"
         "            %s\n"
         "        __syncthreads();\n"
         "    }\n"
         "}\n",
         is_halving ? "8; gap > 0; gap /= 2" : "1; gap < 16; gap *= 2",
         is_halving ? "t < gap" : "t % (2 * gap) == 0",
         rounds_statement(fold.combiner, "a[t + gap]").text);
    code_main(q, "fold<<<1, 16>>>()", NULL);
    for (int round = 0; round < fold.rounds; round++) {
        int gap = is_halving ? 8 >> round : 1 << round;
        for (int t = 0; t < fold.count; t++)
            fold.sources[round][t] =
                (is_halving ? t < gap : t % (2 * gap) == 0) ? t + gap : NO_CELL;
    }
    return ask_after_rounds(q, &fold);
}

typedef enum { TREE_INTERLEAVED, TREE_PACKED, TREE_HALVING } TreeShape;

typedef struct {
    TreeShape shape;
    int count, rounds;
} Tree;

static Tree write_tree(Question *q, int least, int most) {
    static const char *const TESTS[] = {
        "if (t % (2 * gap) == 0 && t + gap < N)\n            a[t] += a[t + gap];",
        "int i = 2 * gap * t;\n        if (i + gap < N)\n            a[i] += a[i + gap];",
        "if (t < gap && t + gap < N)\n            a[t] += a[t + gap];"};
    Tree tree = {.shape = (TreeShape)draw_form(q, TREE_INTERLEAVED, TREE_HALVING), .rounds = 1};
    tree.count = draw_number(q, least, most);
    while (1 << tree.rounds < tree.count)
        tree.rounds++;
    code(q,
         "const int N = %d;\n"
         "__device__ int a[N];\n\n"
         "__global__ void fold() {\n"
         "    int t = threadIdx.x;\n"
         "    for (int gap = %s) {\n"
         "        %s\n"
         "        __syncthreads();\n"
         "    }\n"
         "}\n",
         tree.count,
         tree.shape == TREE_HALVING ? phrase("%d; gap > 0; gap /= 2", 1 << (tree.rounds - 1)).text
                                    : "1; gap < N; gap *= 2",
         TESTS[tree.shape]);
    code_main(q, "fold<<<1, N>>>()", NULL);
    return tree;
}

// Rounds count from 0 here.
static int tree_gap(Tree tree, int round) {
    return 1 << (tree.shape == TREE_HALVING ? tree.rounds - 1 - round : round);
}

static uint32_t adding_lanes(Tree tree, int round, int warp) {
    int gap = tree_gap(tree, round);
    uint32_t lanes = 0;
    for (int t = warp * WARP_SIZE; t < (warp + 1) * WARP_SIZE; t++) {
        const bool adds[] = {t % (2 * gap) == 0 && t + gap < tree.count,
                             2 * gap * t + gap < tree.count, t < gap && t + gap < tree.count};
        lanes |= adds[tree.shape] ? lane_bit((uint32_t)t) : 0;
    }
    return lanes;
}

static Phrase describe_adders(Tree tree, int round) {
    int gap = tree_gap(tree, round), room = tree.count - gap;
    if (tree.shape == TREE_INTERLEAVED)
        return phrase("`gap` is %d, so thread t adds if it is a multiple of %d below %d", gap,
                      2 * gap, room);
    int packed = divide_up(room, 2 * gap), halving = room < gap ? room : gap;
    return phrase("`gap` is %d, so thread t adds if t < %d", gap,
                  tree.shape == TREE_PACKED ? packed : halving);
}

static bool write_fold_lanes(Question *q) {
    Tree tree = write_tree(q, 40, 256);
    int round = draw_number(q, 0, tree.rounds - 1);
    int warp = draw_number(q, 0, (tree.count - 1) / WARP_SIZE);
    uint32_t lanes = adding_lanes(tree, round, warp);
    ask(q,
        "A round is one pass of the loop, and the first is round 1. Warps and lanes count from 0. "
        "Which lanes of warp %d add in round %d?",
        warp, round + 1);
    explain(q, "In round %d, %s. Lane k of warp %d is thread %d + k, so the lanes are %s.",
            round + 1, describe_adders(tree, round).text, warp, warp * WARP_SIZE,
            format_lanes(lanes).text);
    q->probe = (Probe){"a", .warp = warp, .step = round};
    q->moment = phrase("round %d", round + 1);
    q->answer = lanes;
    return lanes_count(lanes) >= 2 && lanes_count(lanes) <= 8;
}

static bool write_fold_warps(Question *q) {
    enum { ROUNDS = 3 };
    Tree tree = write_tree(q, 130, 400);
    ask(q,
        "A round is one pass of the loop, and the first is round 1. A warp runs the addition if at "
        "least one of its lanes does. How many times does a warp run it in rounds 1 to %d, summed "
        "over all warps?",
        ROUNDS);
    for (int round = 0; round < ROUNDS && round < tree.rounds; round++) {
        uint64_t warps = 0;
        for (int warp = 0; warp * WARP_SIZE < tree.count; warp++)
            warps += adding_lanes(tree, round, warp) != 0;
        explain(q, "In round %d, %s: %s.\n", round + 1, describe_adders(tree, round).text,
                format_plural(warps, "warp").text);
        q->answer += (int64_t)warps;
    }
    explain(q, "The sum is %d.", (int)q->answer);
    q->probe = (Probe){"a", .step = ROUNDS - 1};
    q->moment = phrase("round %d", ROUNDS);
    return true;
}

static Phrase draw_other_index(Question *q) {
    int form = draw_number(q, 0, 3), distance = draw_number(q, 1, 40);
    const Phrase forms[] = {phrase("(t + %d) %% 64", distance), phrase("t ^ %d", distance),
                            phrase("63 - t"), phrase("t / 2")};
    return forms[form];
}

// Each statement writes one more array, from an element of an earlier one.
static bool write_missing_barrier(Question *q) {
    enum { ARRAYS = 8 };
    int lines[ARRAYS], synchronized = 0, races = 0, guarded = 0;
    code(q, "__device__ int out[64];\n\n"
            "__global__ void stages() {\n"
            "    __shared__ int a[64], b[64], c[64], d[64];\n"
            "    __shared__ int e[64], f[64], g[64], h[64];\n"
            "    int t = threadIdx.x;\n");
    lines[0] = code_line(q);
    code(q, "    a[t] = t;\n");
    for (int i = 1; i < ARRAYS; i++) {
        if (draw_number(q, 0, 3) == 0) {
            code(q, "    __syncthreads();\n");
            synchronized = i;
        }
        int from = draw_number(q, i > 3 ? i - 3 : 0, i - 1);
        bool is_own = draw_number(q, 0, 3) == 0;
        Phrase index = is_own ? phrase("t") : draw_other_index(q);
        lines[i] = code_line(q);
        code(q, "    %c[t] = %c[%s] + %d;\n", 'a' + i, 'a' + from, index.text, i);
        guarded += !is_own && from < synchronized;
        if (!is_own && from >= synchronized) {
            races++;
            q->answer = lines[i];
            explain(q,
                    "Line %d reads `%c[%s]`, which another thread writes on line %d, and no "
                    "barrier lies between the two. Every other read is of the thread's own "
                    "element, or has a barrier between it and the write.",
                    lines[i], 'a' + from, index.text, lines[from]);
        }
    }
    code(q, "    out[t] = a[t] + b[t] + c[t] + d[t] +\n"
            "             e[t] + f[t] + g[t] + h[t];\n"
            "}\n");
    code_main(q, "stages<<<1, 64>>>()", NULL);
    ask(q, "On one line, a read races with another thread's write. Which line has that read?");
    return races == 1 && guarded >= 3;
}

static const Family FAMILIES[] = {
    {"fold-cell", "A tree, part of the way", "softmax", write_fold_cell, &READ_CELL, "dataflow"},
    {"fold-lanes", "Lanes that add in a fold", "", write_fold_lanes, &READ_STORING_LANES, "lanes"},
    {"fold-warps", "Warps that add in a fold", "", write_fold_warps, &READ_WARP_STORES, "lanes"},
    {"missing-barrier", "A race in shared memory",
     "races barriers syncthreads synchronization bugs find-the-bugs", write_missing_barrier,
     &READ_RACING_LINE, "dataflow"},
};

const Topic FOLD_TOPIC = {"fold", "Map and fold", "map-and-fold reduce reduction", FAMILIES,
                          COUNT_OF(FAMILIES)};
