// Lecture 9: reuse in a matrix product, and the roofline.
#include "quiz/families/topics.h"

static void code_matrices(Question *q, int rows, int depth, int columns) {
    code(q, "const int M = %d, K = %d, N = %d;\n__device__ float A[M][K], B[K][N], C[M][N];\n\n",
         rows, depth, columns);
}

static bool write_shared_tiles(Question *q) {
    int tile = DRAW_ONE_OF(q, 2, 4, 8), down = draw_number(q, 2, 6), across = draw_number(q, 2, 6);
    int phases = draw_number(q, 2, 7);
    code(q, "const int T = %d;\n", tile);
    code_matrices(q, down * tile, phases * tile, across * tile);
    code(q, "__global__ void multiply() {\n"
            "    __shared__ float a[T][T], b[T][T];\n"
            "    int x = threadIdx.x, column = blockIdx.x * T + x;\n"
            "    int y = threadIdx.y, row = blockIdx.y * T + y;\n"
            "    float sum = 0;\n"
            "    for (int k = 0; k < K; k += T) {\n"
            "        a[y][x] = A[row][k + x];\n"
            "        b[y][x] = B[k + y][column];\n"
            "        __syncthreads();\n"
            "        for (int i = 0; i < T; i++)\n"
            "            sum += a[y][i] * b[i][x];\n"
            "        __syncthreads();\n"
            "    }\n"
            "    C[row][column] = sum;\n"
            "}\n");
    code_main(q, "multiply<<<dim3(N / T, M / T), dim3(T, T)>>>()", NULL);
    ask(q, "How many floats are loaded from global memory, summed over all threads of the grid?");
    int threads = down * across * tile * tile;
    q->answer = (int64_t)threads * phases * 2;
    explain(q,
            "There are M × N = %d threads. Each loads 2 floats in each of K / T = %d passes: "
            "%d × 2 × %d = %d. With no tiles it would be %d times as many.",
            threads, phases, threads, phases, (int)q->answer, tile);
    return true;
}

static bool write_register_tiles(Question *q) {
    int rows = draw_number(q, 1, 4), columns = draw_number(q, 2, 4), depth = draw_number(q, 3, 10);
    int down = draw_number(q, 2, 5), across = draw_number(q, 2, 5);
    code(q, "const int R = %d, S = %d;\n", rows, columns);
    code_matrices(q, down * rows, depth, across * columns);
    code(q, "__global__ void multiply() {\n"
            "    int row = threadIdx.y * R, column = threadIdx.x * S;\n"
            "    float a[R], b[S], sum[R * S] = {};\n"
            "    for (int k = 0; k < K; k++) {\n"
            "        for (int r = 0; r < R; r++)\n"
            "            a[r] = A[row + r][k];\n"
            "        for (int s = 0; s < S; s++)\n"
            "            b[s] = B[k][column + s];\n"
            "        for (int i = 0; i < R * S; i++)\n"
            "            sum[i] += a[i / S] * b[i %% S];\n"
            "    }\n"
            "    for (int i = 0; i < R * S; i++)\n"
            "        C[row + i / S][column + i %% S] = sum[i];\n"
            "}\n");
    code_main(q, "multiply<<<1, dim3(N / S, M / R)>>>()", NULL);
    ask(q, "Each thread computes a tile of C in its registers. How many floats are loaded from "
           "global memory, summed over all threads?");
    q->answer = (int64_t)down * across * depth * (rows + columns);
    explain(q,
            "There are %d × %d = %d threads. For each of the %d values of k, a thread loads "
            "R + S = %d floats, and uses them for %d products. That makes %d × %d × %d = %d loads.",
            across, down, across * down, depth, rows + columns, rows * columns, across * down,
            depth, rows + columns, (int)q->answer);
    return true;
}

// Of one thread.
typedef struct {
    int flops, bytes;
} Work;

// The operations are a multiple of the bytes. They are 0 if the numbers drawn do not allow that.
static Work write_polynomial(Question *q) {
    static const char NAMES[] = "xyzw";
    int inputs = draw_number(q, 1, 4), outputs = draw_number(q, 1, 2);
    int statements = draw_number(q, divide_up(inputs, 2), 3), intensity = draw_number(q, 1, 30);
    int bytes = 4 * (inputs + outputs), flops = 2 * statements, trips = intensity * bytes / flops;
    if (trips * flops != intensity * bytes)
        return (Work){0, bytes};
    code(q,
         "__device__ float in[%d][256], out[%d][256];\n\n"
         "__global__ void iterate() {\n"
         "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n",
         inputs, outputs);
    for (int i = 0; i < inputs; i++)
        code(q, "    float %c = in[%d][i];\n", NAMES[i], i);
    code(q, "    float v = x;\n    for (int k = 0; k < %d; k++) {\n", trips);
    for (int i = 0; i < statements; i++)
        code(q, "        v = v * %c + %c;\n", NAMES[2 * i % inputs], NAMES[(2 * i + 1) % inputs]);
    code(q, "    }\n    out[0][i] = v;\n%s}\n", outputs > 1 ? "    out[1][i] = x;\n" : "");
    code_main(q, "iterate<<<4, 64>>>()", NULL);
    ask(q, "Count each multiplication and each addition of floats as one operation, and count the "
           "bytes that are loaded from or stored to global memory. ");
    explain(
        q, "A thread does %d × %d = %d operations. It loads %s and stores %d, which is %d bytes. ",
        trips, flops, trips * flops, format_plural((uint64_t)inputs, "float").text, outputs, bytes);
    return (Work){trips * flops, bytes};
}

static bool write_intensity(Question *q) {
    Work work = write_polynomial(q);
    ask(q, "What is the kernel's arithmetic intensity, in operations for each byte?");
    q->answer = work.flops / work.bytes;
    explain(q, "The intensity is %d / %d = %d.", work.flops, work.bytes, (int)q->answer);
    return work.flops > 0;
}

// It asks for a time, since the rate of a kernel that arithmetic limits is just the peak.
static bool write_roofline(Question *q) {
    int bandwidth = DRAW_ONE_OF(q, 200, 250, 400, 500, 1000);
    int peak = DRAW_ONE_OF(q, 2000, 3000, 4000, 5000, 6000, 8000);
    Work work = write_polynomial(q);
    ask(q,
        "A GPU peaks at %d GFLOP/s, and its memory moves %d GB/s. By the roofline, at least how "
        "many microseconds would a million such threads take there?",
        peak, bandwidth);
    int computing = 1000 * work.flops / peak, moving = 1000 * work.bytes / bandwidth;
    q->probe = (Probe){.peak = peak, .bandwidth = bandwidth};
    q->answer = computing > moving ? computing : moving;
    explain(q,
            "A million threads compute for %d million / %d billion seconds, which is %d µs. Their "
            "bytes take %d million / %d billion seconds, which is %d µs. The two overlap, so %s "
            "sets the limit, at %d.",
            work.flops, peak, computing, work.bytes, bandwidth, moving,
            computing > moving ? "arithmetic" : "memory", (int)q->answer);
    return work.flops > 0 && 1000 * work.flops % peak == 0 && computing != moving;
}

static const Family FAMILIES[] = {
    {"shared-tiles", "Loads of a tiled product", "matmul matrix-product reuse", write_shared_tiles,
     &READ_LOADED_WORDS, "arrays"},
    {"register-tiles", "Tiles in registers", "matmul matrix-product reuse registers",
     write_register_tiles, &READ_WORDS_BY_LANE, "arrays"},
    {"intensity", "Arithmetic intensity", "arithmetic-intensity roofline", write_intensity,
     &READ_INTENSITY, "roofline"},
    {"roofline-limit", "The roofline", "roofline", write_roofline, &READ_ROOFLINE, "roofline"},
};

const Topic TILING_TOPIC = {"tiling", "Tiling and the roofline",
                            "tiles tiling-and-roofline tiling-and-the-roofline", FAMILIES,
                            COUNT_OF(FAMILIES)};
