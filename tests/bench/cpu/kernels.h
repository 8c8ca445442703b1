// The benchmark's kernels, written once for CUDA and OpenCL. Each side defines the words in
// capitals.

#define SCAN_THREADS 256
#define SCAN_VALUES (2 * SCAN_THREADS)
#define TILE 16

// Each block's exclusive scan of its 512 values, by Blelloch's method.
KERNEL void scan(GLOBAL const int *in, GLOBAL int *out, int size) {
    SHARED int tree[SCAN_VALUES];
    int thread = THREAD_X, base = BLOCK_X * SCAN_VALUES;
    for (int i = thread; i < SCAN_VALUES; i += SCAN_THREADS)
        tree[i] = base + i < size ? in[base + i] : 0;
    int gap = 1;
    for (int busy = SCAN_THREADS; busy > 0; busy /= 2, gap *= 2) {
        BARRIER;
        if (thread < busy)
            tree[gap * (2 * thread + 2) - 1] += tree[gap * (2 * thread + 1) - 1];
    }
    if (thread == 0)
        tree[SCAN_VALUES - 1] = 0;
    for (int busy = 1; busy <= SCAN_THREADS; busy *= 2) {
        gap /= 2;
        BARRIER;
        if (thread < busy) {
            int left = gap * (2 * thread + 1) - 1, right = left + gap, value = tree[left];
            tree[left] = tree[right];
            tree[right] += value;
        }
    }
    BARRIER;
    for (int i = thread; i < SCAN_VALUES; i += SCAN_THREADS)
        if (base + i < size)
            out[base + i] = tree[i];
}

KERNEL void stream(GLOBAL const int *in, GLOBAL int *out, int size) {
    int index = BLOCK_X * SCAN_THREADS + THREAD_X;
    if (index < size)
        out[index] = 3 * in[index] + 1;
}

// The square of a matrix with `size` rows.
KERNEL void product(GLOBAL const int *in, GLOBAL int *out, int size) {
    SHARED int left[TILE][TILE], right[TILE][TILE];
    int x = THREAD_X, y = THREAD_Y, row = BLOCK_Y * TILE + y, column = BLOCK_X * TILE + x, sum = 0;
    for (int start = 0; start < size; start += TILE) {
        left[y][x] = in[row * size + start + x];
        right[y][x] = in[(start + y) * size + column];
        BARRIER;
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        BARRIER;
    }
    out[row * size + column] = sum;
}

// `in` holds random indices, and is also the table.
KERNEL void gather(GLOBAL const int *in, GLOBAL int *out, int size) {
    int index = BLOCK_X * SCAN_THREADS + THREAD_X;
    if (index < size)
        out[index] = in[in[index]];
}

KERNEL void histogram(GLOBAL const int *in, GLOBAL int *out, int size) {
    int index = BLOCK_X * SCAN_THREADS + THREAD_X;
    if (index < size)
        ATOMIC_ADD(&out[in[index]], 1);
}
