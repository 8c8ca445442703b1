// Lecture 3: sectors of global memory, and banks of shared memory.
#include "quiz/families/sectors.h"
#include "quiz/families/topics.h"

static bool write_strided_load(Question *q) {
    static const char *const TYPES[] = {[2] = "short", [4] = "float", [8] = "double"};
    int size = DRAW_ONE_OF(q, 2, 4, 4, 8), lanes = DRAW_ONE_OF(q, 16, 24, 32, 32, 32);
    int stride = draw_number(q, 1, 32 / size), shift = draw_number(q, 0, 15), elements[WARP_SIZE];
    code(q,
         "__device__ __align__(32) %s in[1024], out[32];\n\n"
         "__global__ void copy() {\n"
         "    int t = threadIdx.x;\n"
         "    out[t] = in[%st%s];\n"
         "}\n",
         TYPES[size], stride > 1 ? phrase("%d * ", stride).text : "",
         shift ? phrase(" + %d", shift).text : "");
    code_main(q, phrase("copy<<<1, %d>>>()", lanes).text, NULL);
    for (int t = 0; t < lanes; t++)
        elements[t] = stride * t + shift;
    ask(q, "A `%s` has %d bytes. ", TYPES[size], size);
    ask_for_sectors(q, "in", elements, lanes, size);
    return true;
}

static bool write_struct_field(Question *q) {
    static const char *const FIELDS[] = {"x", "y", "z", "vx", "vy", "vz", "mass", "charge", "age"};
    int count = draw_number(q, 2, COUNT_OF(FIELDS)), field = draw_number(q, 0, count - 1);
    int lanes = 4 * draw_number(q, 3, 8), shift = draw_number(q, 0, 5), elements[WARP_SIZE];
    code(q, "struct Particle {\n    float x");
    for (int i = 1; i < count; i++)
        code(q, ", %s", FIELDS[i]);
    code(q,
         ";\n};\n"
         "__device__ __align__(32) Particle in[64];\n"
         "__device__ float out[32];\n\n"
         "__global__ void extract() {\n"
         "    int t = threadIdx.x;\n"
         "    out[t] = in[t%s].%s;\n"
         "}\n",
         shift ? phrase(" + %d", shift).text : "", FIELDS[field]);
    code_main(q, phrase("extract<<<1, %d>>>()", lanes).text, NULL);
    for (int t = 0; t < lanes; t++)
        elements[t] = (t + shift) * count + field;
    explain(q, "A particle is %d floats, so that is the stride. ", count);
    ask_for_sectors(q, "in", elements, lanes, sizeof(float));
    return true;
}

static bool write_matrix_load(Question *q) {
    int rows = 1 << draw_form(q, 1, 3), width = 2 * draw_number(q, 10, 30);
    int shift = draw_number(q, 0, 4), is_transposed = draw_number(q, 0, 1), elements[WARP_SIZE];
    int across = is_transposed ? rows : WARP_SIZE / rows;
    code(q,
         "__device__ __align__(32) float in[16][%d], out[16][16];\n\n"
         "__global__ void copy() {\n"
         "    int x = threadIdx.x, y = threadIdx.y;\n"
         "    out[y][x] = in[%s%s];\n"
         "}\n",
         width, is_transposed ? "x][y" : "y][x", shift ? phrase(" + %d", shift).text : "");
    code_main(q, phrase("copy<<<1, dim3(%d, %d)>>>()", across, WARP_SIZE / across).text, NULL);
    for (int t = 0; t < WARP_SIZE; t++) {
        int x = t % across, y = t / across;
        elements[t] = (is_transposed ? x * width + y : y * width + x) + shift;
    }
    ask(q, "The block is one warp. ");
    explain(q, "Element `in[r][c]` is float number %dr + c. ", width);
    ask_for_sectors(q, "in", elements, WARP_SIZE, sizeof(float));
    return true;
}

// The most different words in one bank. Equal words must be neighbours in the list.
static int count_wavefronts(const int *words, int lanes, int *fullest) {
    int in_bank[WARP_SIZE] = {0};
    *fullest = words[0] % WARP_SIZE;
    for (int t = 0; t < lanes; t++) {
        int bank = words[t] % WARP_SIZE;
        in_bank[bank] += t == 0 || words[t] != words[t - 1];
        *fullest = in_bank[bank] > in_bank[*fullest] ? bank : *fullest;
    }
    return in_bank[*fullest];
}

static bool write_bank_conflict(Question *q) {
    int width = DRAW_ONE_OF(q, 8, 12, 16, 17, 18, 20, 24, 32, 33, 34, 36, 40, 48, 64);
    int lanes = DRAW_ONE_OF(q, 12, 20, 24, 28, 32, 32);
    int sharing = draw_form(q, 0, 1) ? 1 : DRAW_ONE_OF(q, 2, 4);
    int column = draw_number(q, 0, 7), words[WARP_SIZE] = {0}, fullest = 0;
    code(q,
         "__device__ int out[32];\n\n"
         "__global__ void column() {\n"
         "    __shared__ int tile[32][%d];\n"
         "    int t = threadIdx.x;\n"
         "    for (int c = 0; c < %d; c++)\n"
         "        tile[t][c] = t + c;\n"
         "    __syncthreads();\n"
         "    out[t] = tile[t%s][%d];\n"
         "}\n",
         width, width, sharing > 1 ? phrase(" / %d", sharing).text : "", column);
    code_main(q, phrase("column<<<1, %d>>>()", lanes).text, NULL);
    ask(q, "Shared memory has 32 banks of 4-byte words. How many wavefronts (passes) does the "
           "warp's load from `tile` take? A load with no conflict takes 1.");
    int banks[WARP_SIZE] = {0};
    for (int t = 0; t < lanes; t++) {
        words[t] = t / sharing * width + column;
        banks[t / sharing] = words[t] % WARP_SIZE;
    }
    q->focus = phrase("= tile[");
    q->answer = count_wavefronts(words, lanes, &fullest);
    explain(q,
            "The lanes read rows 0 to %d%s. Row r is word %dr + %d, so the banks are %s. No bank "
            "has more words than bank %d, and each of its words takes a pass. That makes %d.",
            lanes / sharing - 1, sharing > 1 ? ", and lanes that read one word share it" : "",
            width, column, format_values(banks, lanes / sharing, ", ").text, fullest,
            (int)q->answer);
    return q->answer > 1 || draw_number(q, 0, 5) == 0; // the prompt has the 1, so it is rare
}

// An index for thread i, and how the lanes of a warp then use memory.
typedef struct {
    Phrase index, reason;
} Access;

// The kernels A and B differ only in the index between `before` and `after`.
static void ask_which_is_faster(Question *q, const char *before, const char *after, Access fast,
                                Access slow, const char *shape) {
    q->answer = draw_number(q, 0, 1);
    for (int side = 0; side < 2; side++) {
        const Access *access = side == q->answer ? &fast : &slow;
        code(q, "\n__global__ void %c() {\n%s%s%s}\n", 'A' + side, before, access->index.text,
             after);
        explain(q, "In %c, %s.\n", 'A' + side, access->reason.text);
    }
    code_main(q, phrase("A<<<%s>>>();\n    B<<<%s>>>()", shape, shape).text, NULL);
    ask(q, "One of these kernels takes at most half the time of the other. Which is the faster?");
    explain(q, "All else is the same, so %s is faster.", question_answer(q).text);
}

// Each thread loads many times, or starting the blocks would take longer than either way of
// loading.
static bool write_faster_loads(Question *q) {
    int far = 2 * draw_number(q, 17, 60) + 1, near = 8 * draw_number(q, 2, 15);
    int flip = draw_number(q, 3, 31);
    Phrase scattered = phrase("a warp's lanes are %d floats or more apart, so its load touches "
                              "32 sectors",
                              far);
    Phrase together = phrase("a warp reads 32 neighbouring floats, which are 4 sectors");
    const Access slow[] = {{phrase("i * %d", far), scattered},
                           {phrase("(i ^ %d) * %d", flip, far), scattered},
                           {phrase("i * %d + %d", far, near), scattered}};
    const Access fast[] = {
        {phrase("i + %d * 8", far), together},
        {phrase("i ^ %d", flip), phrase("%s, in any order", together.text)},
        {phrase("i / 32 * %d + i %% 32", near), together},
        {phrase("i / 32 * %d", far), phrase("all lanes of a warp read one float: 1 sector")}};
    int slow_form = draw_number(q, 0, 2), fast_form = draw_number(q, 0, 3);
    code(q, "const int N = 1024 * 256;\n__device__ __align__(32) float in[N], out[N];\n");
    ask_which_is_faster(q,
                        "    float sum = 0;\n"
                        "    int t = blockIdx.x * 256 + threadIdx.x;\n"
                        "    for (int i = t; i < N; i += 128 * 256)\n"
                        "        sum += in[(",
                        ") % N];\n    out[t] = sum;\n", fast[fast_form], slow[slow_form],
                        "128, 256");
    return true;
}

static int wavefronts_of_stride(int stride) {
    int words[WARP_SIZE], fullest = 0;
    for (int t = 0; t < WARP_SIZE; t++)
        words[t] = t * stride;
    return count_wavefronts(words, WARP_SIZE, &fullest);
}

static Access describe_width(int width, int skew) {
    int wavefronts = wavefronts_of_stride(width + skew);
    return (Access){phrase("%d", width),
                    phrase("that is %d + %d = %d banks, so the lanes use %d of the 32 and each "
                           "access takes %s",
                           width, skew, width + skew, WARP_SIZE / wavefronts,
                           format_plural((uint64_t)wavefronts, "wavefront").text)};
}

// With the skew, a width alone does not tell which kernel is faster.
static bool write_faster_banks(Question *q) {
    int skew = draw_number(q, 0, 3), slow = 16 * draw_number(q, 3, 8) - skew;
    int fast = draw_number(q, 0, 3) ? draw_number(q, 40, 128) : 16 * draw_number(q, 3, 8);
    code(q,
         "const int SKEW = %d;\n"
         "__device__ int out[512][32];\n\n"
         "template <int WIDTH> __device__ void sum_rows() {\n"
         "    volatile __shared__ int tile[32][WIDTH];\n"
         "    int t = threadIdx.x, sum = 0;\n"
         "    int first = SKEW * t %% 32;\n"
         "    for (int c = 0; c < 8; c++)\n"
         "        tile[t][first + c] = c;\n"
         "    for (int i = 0; i < 64; i++)\n"
         "        sum += tile[t][first + i %% 8];\n"
         "    out[blockIdx.x][t] = sum;\n"
         "}\n",
         skew);
    ask(q, "Shared memory has 32 banks of 4-byte words. ");
    explain(q, "From one lane to the next, the bank moves on by `WIDTH + SKEW`, modulo 32.\n");
    ask_which_is_faster(q, "    sum_rows<", ">();\n", describe_width(fast, skew),
                        describe_width(slow, skew), "512, 32");
    return wavefronts_of_stride(fast + skew) <= 2;
}

static const Family FAMILIES[] = {
    {"strided-load", "Sectors of a strided load", "sectors coalescing stride", write_strided_load,
     &READ_LOAD_SECTORS, "memory"},
    {"struct-field", "An array of structs", "sectors coalescing struct particle-grid",
     write_struct_field, &READ_LOAD_SECTORS, "memory"},
    {"matrix-load", "A warp in a matrix", "sectors coalescing transpose", write_matrix_load,
     &READ_LOAD_SECTORS, "memory"},
    {"column-load", "A column of a shared tile",
     "banks bank-conflicts shared-memory shared wavefronts transpose", write_bank_conflict,
     &READ_LOAD_WAVEFRONTS, "memory"},
    {"faster-loads", "Two ways to load", "coalescing faster speed make-it-fast", write_faster_loads,
     &READ_FASTER, "time"},
    {"faster-banks", "Two shapes of a shared tile",
     "banks bank-conflicts shared-memory shared faster speed make-it-fast", write_faster_banks,
     &READ_FASTER, "time"},
};

const Topic MEMORY_TOPIC = {"memory", "Sectors and banks", "", FAMILIES, COUNT_OF(FAMILIES)};
