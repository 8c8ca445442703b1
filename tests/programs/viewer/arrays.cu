// Programs for the arrays view. The argument is a letter, and then a size.
#include <cmath>
#include <cstdlib>
#include <vector>

const int TILE = 16;

__global__ void product(const float *A, const float *B, float *C, int n) {
    __shared__ float As[TILE][TILE], Bs[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int t = 0; t < n / TILE; t++) {
        As[y][x] = A[row * n + t * TILE + x];
        Bs[y][x] = B[(t * TILE + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += As[y][k] * Bs[k][x];
        __syncthreads();
    }
    C[row * n + column] = sum;
}

// It skips the last column, and makes one NaN and one infinity.
__global__ void number(float *out, int width, int height) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    if (x < width - 1 && y < height)
        out[y * width + x] = y != height / 2 + 1 ? y * width + x
                             : x == 21           ? NAN
                             : x == width - 9    ? INFINITY
                                                 : 0;
}

__global__ void swap_red_and_blue(const uchar3 *in, uchar3 *out, int width) {
    int i = (blockIdx.y * TILE + threadIdx.y) * width + blockIdx.x * TILE + threadIdx.x;
    out[i] = make_uchar3(in[i].z, in[i].y, in[i].x);
}

__global__ void add_earlier(const int *in, int *out, int offset) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + (i >= offset ? in[i - offset] : 0);
}

__global__ void count_levels(const int *levels, int *bins, int *seen, int n) {
    if (threadIdx.x < n) {
        atomicAdd(&bins[levels[threadIdx.x]], 1);
        seen[levels[threadIdx.x]] = 1;
    }
}

// The lists happen to start `step` apart.
__global__ void add_firsts(int *starts, const int *items, int step) {
    starts[threadIdx.x] = items[starts[threadIdx.x]] + step;
}

struct Pair {
    int x, y;
};

__global__ void shift_fields(const Pair *in, Pair *out) {
    __shared__ Pair tile[32];
    int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();
    out[t] = {tile[(t + 1) % 32].x, tile[(t + 2) % 32].y};
}

template <class T> T *on_device(const std::vector<T> &values, bool is_copied = true) {
    T *copy;
    cudaMalloc(&copy, values.size() * sizeof(T));
    if (is_copied)
        cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

int main(int argc, char **argv) {
    char mode = argc > 1 ? argv[1][0] : 'p';
    int n = argc > 1 ? atoi(argv[1] + 1) : 64;
    dim3 grid(n / TILE, n / TILE), block(TILE, TILE);
    if (mode == 'p') {
        std::vector<float> values(n * n);
        for (int i = 0; i < n * n; i++)
            values[i] = i * 7 % 11;
        product<<<grid, block>>>(on_device(values), on_device(values), on_device(values, false), n);
    } else if (mode == 'n') {
        grid.y /= 2;
        number<<<grid, block>>>(on_device(std::vector<float>(n * n / 2), false), n, n / 2);
    } else if (mode == 'c') {
        std::vector<uchar3> pixels(n * n);
        for (int i = 0; i < n * n; i++)
            pixels[i] = make_uchar3(255, i % n * 256 / n, 0);
        swap_red_and_blue<<<grid, block>>>(on_device(pixels), on_device(pixels, false), n);
    } else if (mode == 'h') {
        std::vector<int> zeros(n * n);
        count_levels<<<1, 32>>>(on_device(zeros), on_device(zeros), on_device(zeros), n);
    } else if (mode == 'l') {
        add_firsts<<<1, 3>>>(on_device<int>({0, n, 2 * n}), on_device(std::vector<int>(11 * n)), n);
    } else if (mode == 's') {
        std::vector<Pair> pairs(32, Pair{1, 2});
        shift_fields<<<1, 32>>>(on_device(pairs), on_device(pairs, false));
    } else {
        std::vector<int> ones(n, 1);
        add_earlier<<<n / 64, 64>>>(on_device(ones), on_device(ones, false), 32);
    }
    cudaDeviceReset();
}
