// Lecture 1: threads, blocks, grids and SMs.
#include "quiz/families/topics.h"

static bool write_index_2d(Question *q) {
    int across = draw_number(q, 3, 8), down = draw_number(q, 2, 5);
    int width = draw_number(q, across + 1, 4 * across), height = draw_number(q, down + 1, 3 * down);
    int x = draw_number(q, 0, width - 1), y = draw_number(q, 0, height - 1);
    int columns = divide_up(width, across);
    code(q,
         "__managed__ int out[%d][%d];\n\n"
         "__global__ void label() {\n"
         "    int x = blockIdx.x * blockDim.x + threadIdx.x;\n"
         "    int y = blockIdx.y * blockDim.y + threadIdx.y;\n"
         "    int block = blockIdx.y * gridDim.x + blockIdx.x;\n"
         "    int thread = threadIdx.y * blockDim.x + threadIdx.x;\n"
         "    if (x < %d && y < %d)\n"
         "        out[y][x] = 100 * block + thread;\n"
         "}\n",
         height, width, width, height);
    ask(q, "Each thread labels one element with its place in the grid.");
    code_main(q,
              phrase("label<<<dim3(%d, %d), dim3(%d, %d)>>>()", columns, divide_up(height, down),
                     across, down)
                  .text,
              phrase("out[%d][%d]", y, x).text);
    int block = y / down * columns + x / across, thread = y % down * across + x % across;
    q->block = block;
    q->answer = 100 * block + thread;
    explain(q,
            "Here x = %d = %d × %d + %d and y = %d = %d × %d + %d, so `blockIdx` is (%d, %d) and "
            "`threadIdx` is (%d, %d). Then `block` is %d × %d + %d = %d and `thread` is "
            "%d × %d + %d = %d, which gives %d.",
            x, x / across, across, x % across, y, y / down, down, y % down, x / across, y / down,
            x % across, y % down, y / down, columns, x / across, block, y % down, across,
            x % across, thread, (int)q->answer);
    return block > 0;
}

static bool write_partial_block(Question *q) {
    int threads = DRAW_ONE_OF(q, 40, 48, 72, 80, 100, 112, 144, 200);
    int count = draw_number(q, threads + 1, 1000);
    code(q,
         "__device__ int out[%d];\n\n"
         "__global__ void fill(int n) {\n"
         "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
         "    if (i < n)\n"
         "        out[i] = i;\n"
         "}\n",
         count);
    code_main(q, phrase("fill<<<%d, %d>>>(%d)", divide_up(count, threads), threads, count).text,
              NULL);
    ask(q, "In the whole grid, how many warps have at least one thread that stores to `out`?");
    int full = count / threads, rest = count % threads, warps = divide_up(threads, WARP_SIZE);
    q->answer = full * warps + divide_up(rest, WARP_SIZE);
    explain(q,
            "A warp never spans two blocks, so a block of %d threads has %d warps. Since "
            "%d = %d × %d + %d, the last block has only %d busy threads, which lie in %d of its "
            "warps. In all, %d × %d + %d = %d.",
            threads, warps, count, full, threads, rest, rest, divide_up(rest, WARP_SIZE), full,
            warps, divide_up(rest, WARP_SIZE), (int)q->answer);
    // Both the blocks' size and the guard must matter.
    return rest > 0 && q->answer != divide_up(count, WARP_SIZE) &&
           divide_up(rest, WARP_SIZE) < warps;
}

static bool write_grid_stride(Question *q) {
    int blocks = draw_number(q, 2, 6), threads = DRAW_ONE_OF(q, 8, 16, 32, 64);
    int stride = blocks * threads, count = draw_number(q, 2 * stride + 1, 7 * stride);
    int block = draw_number(q, 0, blocks - 1), thread = draw_number(q, 0, threads - 1);
    code(q,
         "__managed__ int last[%d][%d];\n\n"
         "__global__ void visit(int n) {\n"
         "    int first = blockIdx.x * blockDim.x + threadIdx.x;\n"
         "    int stride = gridDim.x * blockDim.x;\n"
         "    for (int i = first; i < n; i += stride)\n"
         "        last[blockIdx.x][threadIdx.x] = i;\n"
         "}\n",
         blocks, threads);
    ask(q, "Each thread notes the last element that it visits.");
    code_main(q, phrase("visit<<<%d, %d>>>(%d)", blocks, threads, count).text,
              phrase("last[%d][%d]", block, thread).text);
    q->block = block;
    int visited[8], visits = 0, first = block * threads + thread;
    for (int i = first; i < count; i += stride)
        q->answer = visited[visits++] = i;
    explain(q,
            "Thread %d of block %d starts at %d × %d + %d = %d, and the stride is %d × %d = %d. "
            "Below %d it visits %s, so the last is %d.",
            thread, block, block, threads, thread, first, blocks, threads, stride, count,
            format_values(visited, visits, ", ").text, (int)q->answer);
    return true;
}

// The figures are those of the GPU that `run` simulates by default.
static bool write_resident_warps(Question *q) {
    enum { SM_WARPS = 64, SM_BLOCKS = 32, SM_KIB = 228 };
    int warps = draw_number(q, 1, 16), kib = draw_number(q, 2, 47);
    code(q,
         "__device__ float out[256];\n\n"
         "__global__ void stage() {\n"
         "    __shared__ float buffer[%d * 256]; // %d KiB\n"
         "    buffer[threadIdx.x] = threadIdx.x;\n"
         "    __syncthreads();\n"
         "    if (threadIdx.x == 0)\n"
         "        out[blockIdx.x] = buffer[blockDim.x - 1];\n"
         "}\n",
         kib, kib);
    code_main(q, phrase("stage<<<256, %d>>>()", warps * WARP_SIZE).text, NULL);
    ask(q,
        "An SM holds at most %d warps, %d blocks and %d KiB of shared memory. Each block takes "
        "1 KiB more than it declares, and registers set no limit here. How many warps of this "
        "kernel can one SM hold at once?",
        SM_WARPS, SM_BLOCKS, SM_KIB);
    int by_warps = SM_WARPS / warps, by_memory = SM_KIB / (kib + 1);
    int blocks = by_warps < by_memory ? by_warps : by_memory;
    blocks = blocks < SM_BLOCKS ? blocks : SM_BLOCKS;
    q->answer = (int64_t)blocks * warps;
    explain(q,
            "An SM holds only whole blocks, and a block has %s. Rounding down, the warps allow "
            "%d / %d = %d blocks, shared memory allows %d / %d = %d, and no more than %d ever fit. "
            "The least is %d, and %d × %d = %d warps.",
            format_plural((uint64_t)warps, "warp").text, SM_WARPS, warps, by_warps, SM_KIB, kib + 1,
            by_memory, SM_BLOCKS, blocks, blocks, warps, (int)q->answer);
    return q->answer != SM_WARPS && q->answer != SM_BLOCKS; // the prompt has those
}

static const Family FAMILIES[] = {
    {"index-2d", "Which thread writes an element", "index indexing indices", write_index_2d,
     &READ_PRINTED, "arrays"},
    {"partial-block", "Warps with work to do", "map guard", write_partial_block,
     &READ_STORE_REQUESTS, "grid"},
    {"grid-stride", "A grid-stride loop", "map index indexing indices", write_grid_stride,
     &READ_PRINTED, "arrays"},
    {"resident-warps", "Warps on an SM", "occupancy sm latency", write_resident_warps,
     &READ_RESIDENT_WARPS, "time"},
};

const Topic MODEL_TOPIC = {"model", "Threads, blocks and grids",
                           "execution-model threads blocks grids", FAMILIES, COUNT_OF(FAMILIES)};
