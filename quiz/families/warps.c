// Lecture 2: divergence, votes and shuffles.
#include "quiz/families/topics.h"

typedef struct {
    Phrase text;
    uint32_t lanes; // for which it holds
} Condition;

static Condition draw_condition(Question *q) {
    int form = draw_number(q, 0, 4), period = draw_number(q, 2, 8);
    int rest = draw_number(q, 1, period - 1), edge = draw_number(q, 5, 27);
    int bit = DRAW_ONE_OF(q, 2, 4, 8, 16);
    const Phrase texts[] = {phrase("lane %% %d == %d", period, rest),
                            phrase("lane %% %d < %d", period, rest), phrase("lane < %d", edge),
                            phrase("lane >= %d", edge), phrase("(lane & %d) != 0", bit)};
    Condition condition = {texts[form], 0};
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        const bool holds[] = {lane % period == rest, lane % period < rest, lane < edge,
                              lane >= edge, (lane & bit) != 0};
        condition.lanes |= holds[form] ? lane_bit((uint32_t)lane) : 0;
    }
    return condition;
}

// Whether each of the masks removes a lane that all the others keep.
static bool each_matters(const uint32_t *masks, int count) {
    for (int i = 0; i < count; i++) {
        uint32_t removed = ~masks[i];
        for (int j = 0; j < count; j++)
            removed &= j == i ? ALL_LANES : masks[j];
        if (!removed)
            return false;
    }
    return true;
}

static bool write_active_lanes(Question *q) {
    static const char *const ARRAYS[] = {"a", "b", "c"};
    Condition leaves = draw_condition(q), first = draw_condition(q), second = draw_condition(q);
    int asked = draw_form(q, 0, 2);
    code(q,
         "__device__ int a[32], b[32], c[32];\n\n"
         "__global__ void branch() {\n"
         "    int lane = threadIdx.x;\n"
         "    if (%s)\n"
         "        return;\n"
         "    if (%s)\n"
         "        a[lane] = 1;\n"
         "    else if (%s)\n"
         "        b[lane] = 2;\n"
         "    else\n"
         "        c[lane] = 3;\n"
         "}\n",
         leaves.text.text, first.text.text, second.text.text);
    code_main(q, "branch<<<1, 32>>>()", NULL);
    ask(q, "Which lanes are active when the warp stores to `%s`?", ARRAYS[asked]);
    uint32_t stay = ~leaves.lanes, others = stay & ~first.lanes;
    const uint32_t sides[] = {stay & first.lanes, others & second.lanes, others & ~second.lanes};
    q->probe = (Probe){ARRAYS[asked], .step = EVERY_STEP};
    q->focus = phrase("%s[lane]", ARRAYS[asked]);
    q->answer = sides[asked];
    explain(q, "These lanes do not return: %s.\nOf them, `%s` sends these to `a`: %s.",
            format_lanes(stay).text, first.text.text, format_lanes(sides[0]).text);
    if (asked > 0)
        explain(q, "\nOf the others, `%s` sends these to `b`: %s.", second.text.text,
                format_lanes(sides[1]).text);
    if (asked > 1)
        explain(q, "\nThat leaves these for `c`: %s.", format_lanes(sides[2]).text);
    const uint32_t path[] = {stay, asked == 0 ? first.lanes : ~first.lanes,
                             asked == 1 ? second.lanes : ~second.lanes};
    return sides[0] && sides[1] && sides[2] && each_matters(path, asked == 0 ? 2 : 3) &&
           lanes_count(sides[asked]) >= 2 && lanes_count(sides[asked]) <= 8;
}

static bool write_divergent_warps(Question *q) {
    int warps = draw_form(q, 5, 10), period = 8 * draw_number(q, 5, 20);
    int taken = 8 * draw_number(q, 1, period / 8 - 1), threads = warps * WARP_SIZE;
    code(q,
         "__device__ int out[%d];\n\n"
         "__global__ void mark() {\n"
         "    int t = threadIdx.x;\n"
         "    if (t %% %d < %d)\n"
         "        out[t] = 1;\n"
         "}\n",
         threads, period, taken);
    code_main(q, phrase("mark<<<1, %d>>>()", threads).text, NULL);
    ask(q, "In how many warps do the lanes disagree about the `if`?");
    explain(q, "The condition holds for threads");
    uint32_t divergent = 0;
    for (int t = 0; t < threads; t++) {
        if (t % period == 0)
            explain(q, "%s %d to %d", t ? "," : "", t,
                    (t + taken < threads ? t + taken : threads) - 1);
        if (t % WARP_SIZE != 0 && (t % period == 0 || t % period == taken))
            divergent |= lane_bit((uint32_t)t / WARP_SIZE);
    }
    q->probe.array = "out";
    q->answer = lanes_count(divergent);
    explain(q,
            ". Warp w has threads 32w to 32w + 31, and it diverges if a range starts or ends "
            "between two of them. Such warps: %s. That makes %d.",
            format_lanes(divergent).text, (int)q->answer);
    return true;
}

static bool write_uneven_loop(Question *q) {
    int full_warps = draw_form(q, 1, 2);
    int threads = full_warps * WARP_SIZE + 8 * draw_number(q, 1, 4), period = draw_number(q, 3, 20);
    int group = DRAW_ONE_OF(q, 8, 16, 32);
    code(q,
         "__device__ int out[32][%d];\n\n"
         "__global__ void repeat() {\n"
         "    int t = threadIdx.x;\n"
         "    int trips = t %% %d + t / %d;\n"
         "#pragma unroll 1\n"
         "    for (int i = 0; i < trips; i++)\n"
         "        out[i][t] = i;\n"
         "}\n",
         threads, period, group);
    code_main(q, phrase("repeat<<<1, %d>>>()", threads).text, NULL);
    ask(q, "A warp runs the loop's body once for all its lanes that need it. How many times is "
           "the body run, summed over the warps?");
    explain(q, "A warp loops as long as its slowest lane.");
    for (int first = 0; first < threads; first += WARP_SIZE) {
        int slowest = first;
        for (int t = first; t < first + WARP_SIZE && t < threads; t++)
            if (t % period + t / group > slowest % period + slowest / group)
                slowest = t;
        int trips = slowest % period + slowest / group;
        explain(q, "\nIn warp %d that is thread %d, with %d + %d = %d trips.", first / WARP_SIZE,
                slowest, slowest % period, slowest / group, trips);
        q->answer += trips;
    }
    explain(q, "\nThe sum is %d.", (int)q->answer);
    return true;
}

static const char *const SHUFFLES[] = {"up", "down", "xor"};

static int shuffle_source(int kind, int distance, int lane) {
    const int sources[] = {lane - distance, lane + distance, lane ^ distance};
    return sources[kind] >= 0 && sources[kind] < WARP_SIZE ? sources[kind] : lane;
}

static bool write_two_shuffles(Question *q) {
    int scale = draw_number(q, 2, 5), lane = draw_number(q, 0, WARP_SIZE - 1), kinds[2], by[2];
    for (int i = 0; i < 2; i++)
        kinds[i] = draw_form(q, 0, 2) ? draw_number(q, 0, 1) : 2; // xor takes longer to work out
    draw_values(q, by, 2, 1, 12);
    code(q,
         "__managed__ int out[32];\n\n"
         "__global__ void exchange() {\n"
         "    int lane = threadIdx.x;\n"
         "    int v = %d * lane;\n"
         "    v += __shfl_%s_sync(0xffffffff, v, %d);\n"
         "    out[lane] = __shfl_%s_sync(0xffffffff, v, %d);\n"
         "}\n",
         scale, SHUFFLES[kinds[0]], by[0], SHUFFLES[kinds[1]], by[1]);
    ask(q, "One warp exchanges values twice.");
    code_main(q, "exchange<<<1, 32>>>()", phrase("out[%d]", lane).text);
    int middle = shuffle_source(kinds[1], by[1], lane);
    int origin = shuffle_source(kinds[0], by[0], middle);
    q->answer = (int64_t)scale * (middle + origin);
    explain(q,
            "Work backwards. In the second shuffle, lane %d reads lane %d. In the first, lane %d "
            "read lane %d, so its `v` became %d + %d = %d.%s",
            lane, middle, middle, origin, scale * middle, scale * origin, (int)q->answer,
            lane == middle || middle == origin
                ? " A lane whose source is outside the warp gets its own value."
                : "");
    return true;
}

static bool write_ballot_rank(Question *q) {
    Condition first = draw_condition(q), second = draw_condition(q);
    uint32_t lane = (uint32_t)draw_number(q, 12, WARP_SIZE - 1), votes = first.lanes | second.lanes;
    code(q,
         "__managed__ int rank[32];\n\n"
         "__global__ void vote() {\n"
         "    int lane = threadIdx.x;\n"
         "    bool keep = %s || %s;\n"
         "    unsigned votes = __ballot_sync(0xffffffff, keep);\n"
         "    rank[lane] = __popc(votes & ((1u << lane) - 1));\n"
         "}\n",
         first.text.text, second.text.text);
    ask(q, "The lanes of a warp vote. `__popc` counts the bits that are set.");
    code_main(q, "vote<<<1, 32>>>()", phrase("rank[%u]", lane).text);
    q->answer = lanes_count(votes & lanes_below(lane));
    explain(q,
            "The mask keeps the votes of lanes 0 to %u, without the lane's own. Of those lanes, "
            "these vote yes: %s. That makes %d.",
            lane - 1, format_lanes(votes & lanes_below(lane)).text, (int)q->answer);
    const uint32_t against[] = {lanes_below(lane), ~first.lanes, ~second.lanes};
    return each_matters(against, COUNT_OF(against)) && q->answer < lane;
}

static const Family FAMILIES[] = {
    {"active-lanes", "Active lanes", "divergence branch branches", write_active_lanes,
     &READ_STORING_LANES, "lanes"},
    {"divergent-warps", "Warps that diverge", "divergence branch branches", write_divergent_warps,
     &READ_PARTIAL_STORES, "lanes"},
    {"uneven-loop", "An uneven loop", "divergence loop", write_uneven_loop, &READ_STORE_REQUESTS,
     "lanes"},
    {"two-shuffles", "Two shuffles", "shuffle softmax", write_two_shuffles, &READ_PRINTED,
     "dataflow"},
    {"ballot-rank", "A vote", "ballot vote filter compaction", write_ballot_rank, &READ_PRINTED,
     "lanes"},
};

const Topic WARPS_TOPIC = {"warps", "Warps and divergence", "lanes simt", FAMILIES,
                           COUNT_OF(FAMILIES)};
