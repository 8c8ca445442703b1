// Output that nothing wrote, in the ways that learners make it, and right programs that look alike.
// Each copy that must be named is marked. The others must get no finding.
#include <stdio.h>

static char host[1 << 18];

template <typename T> static T *fresh(int count) {
    T *array;
    cudaMalloc(&array, count * sizeof(T));
    return array;
}

static int *input(int count) {
    int *array = fresh<int>(count);
    for (int i = 0; i < count; i++)
        ((int *)host)[i] = i % 7;
    cudaMemcpy(array, host, count * sizeof(int), cudaMemcpyHostToDevice);
    return array;
}

#define FETCH(array, count) cudaMemcpy(host, array, (count) * sizeof *(array), cudaMemcpyDefault)
#define INDEX (int)(blockIdx.x * blockDim.x + threadIdx.x)
#define ROW (int)(blockIdx.y * blockDim.y + threadIdx.y)

struct Padded {
    double weight;
    char tag;
};

struct Matrix {
    int width, height;
    float *elements;
};

__global__ void twice(const int *in, int *out, int count) {
    if (INDEX < count)
        out[INDEX] = 2 * in[INDEX];
}

__global__ void unguarded(int *out) {
    out[INDEX] = INDEX;
}

__global__ void rectify(const int *in, int *out, int count) {
    if (INDEX >= count)
        return;
    if (in[INDEX] > 3)
        out[INDEX] = in[INDEX] / (in[INDEX] - 3);
    else
        out[INDEX] = 0;
}

__global__ void paint(float *image, int width, int height, int pitch) {
    if (INDEX < width && ROW < height)
        image[ROW * pitch + INDEX] = INDEX;
}

__global__ void paint_fixed(float *image) {
    if (INDEX < 48 && ROW < 16)
        image[ROW * 48 + INDEX] = INDEX;
}

__global__ void paint_matrix(Matrix matrix) {
    if (INDEX < matrix.width && ROW < matrix.height)
        matrix.elements[ROW * matrix.width + INDEX] = 1;
}

__global__ void all_but_last(int *out, int count) {
    if (INDEX < count - 1)
        out[INDEX] = 1;
}

__global__ void wide_stride(int *out, int count) {
    for (int i = INDEX; i < count; i += 2 * gridDim.x * blockDim.x)
        out[i] = 1;
}

__global__ void move(const int *in, int *out) {
    out[INDEX] = in[INDEX];
}

__global__ void smooth(const int *in, int *out, int count) {
    if (INDEX > 0 && INDEX < count - 1)
        out[INDEX] = in[INDEX - 1] + in[INDEX + 1];
}

__device__ __noinline__ void put(int *out, int i) {
    out[i] = i;
}

__global__ void mark(const int *in, int *out, int wanted) {
    if (in[INDEX] == wanted)
        put(out, INDEX);
}

__global__ void append(int *queue, int *length, int capacity) {
    int slot = atomicAdd(length, 1);
    if (slot < capacity)
        queue[slot] = INDEX;
}

__global__ void ragged(const int *lengths, int *rows) {
    for (int i = 0; i < lengths[INDEX]; i++)
        rows[INDEX * 8 + i] = i;
}

__global__ void tag(Padded *out) {
    out[INDEX].weight = 1;
    out[INDEX].tag = 2;
}

__global__ void block_sums(const int *in, int *sums) {
    int sum = 0;
    for (int i = 0; threadIdx.x == 0 && i < blockDim.x; i++)
        sum += in[INDEX + i];
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

__global__ void chunk(int *out, int first, int count) {
    if (first + INDEX < count)
        out[first + INDEX] = 1;
}

__global__ void pair_sums(const int *in, int *out, int count) {
    if (2 * INDEX + 1 < count)
        out[INDEX] = in[2 * INDEX] + in[2 * INDEX + 1];
}

__global__ void differences(const int *in, int *out, int count) {
    if (INDEX < count - 1)
        out[INDEX] = in[INDEX + 1] - in[INDEX];
}

__global__ void interior(int *out, int side) {
    if (INDEX + 2 < side && ROW + 2 < side)
        out[(ROW + 1) * side + INDEX + 1] = 1;
}

__global__ void same_in_each_block(int *out, int count) {
    if (threadIdx.x < count)
        out[threadIdx.x] = 1; // warning: lacks blockIdx
}

__global__ void masked(const int *mask, const int *in, int *out) {
    if (mask[INDEX] > 3)
        out[INDEX] = in[INDEX];
}

__global__ void guarded_sums(const int *in, int *sums, int count) {
    int sum = 0;
    for (int i = INDEX; threadIdx.x == 0 && i < INDEX + 32 && i < count; i++)
        sum += in[i];
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

__global__ void range(int *out, int first, int end) {
    if (first + INDEX < end)
        out[first + INDEX] = 1;
}

__global__ void ranks(const int *in, int *out, int count) {
    int rank = 0;
    for (int i = 0; INDEX < count && i < count; i++)
        rank += in[i] < in[INDEX];
    if (INDEX < count)
        out[INDEX] = rank;
}

static void mistakes() {
    int *in = input(1000), *out = fresh<int>(1000);
    twice<<<1000 / 256, 256>>>(in, out, 1000);
    FETCH(out, 1000); // fault: out[768] to out[999]. twice was launched with 768 threads
    twice<<<2, 64>>>(in, out = fresh<int>(1000), 1000);
    FETCH(out, 1000); // fault: grid-stride loop
    twice<<<129 / 64, 64>>>(input(129), out = fresh<int>(129), 129);
    FETCH(out, 129); // fault: 1 of them: out[128]
    ranks<<<100 / 32, 32>>>(input(100), out = fresh<int>(100), 100);
    FETCH(out, 100); // fault: Round the number of blocks up
    guarded_sums<<<100 / 32, 32>>>(input(100), out = fresh<int>(4), 100);
    FETCH(out, 4); // fault: Round the number of blocks up
    same_in_each_block<<<4, 32>>>(out = fresh<int>(128), 128);
    FETCH(out, 128); // fault: blockIdx.x * blockDim.x
    rectify<<<100 / 32, 32>>>(in, out = fresh<int>(100), 100);
    FETCH(out, 100); // fault: out[96] to out[99]
    twice<<<4, 256>>>(in, out = fresh<int>(1000), 0);
    FETCH(out, 1000); // fault: none of them stored anything there
    out = fresh<int>(64);
    FETCH(out, 64); // fault: No kernel has been given this memory
    move<<<2, 32>>>(fresh<int>(64), out = fresh<int>(64));
    FETCH(out, 64); // fault: values that were never set

    int *pinned, *staged = fresh<int>(100);
    cudaMallocHost(&pinned, 400);
    twice<<<3, 32>>>(in, out = fresh<int>(100), 100);
    cudaMemcpy(staged, out, 400, cudaMemcpyDeviceToDevice);
    cudaMemcpyAsync(pinned, staged, 400, cudaMemcpyDeviceToHost); // fault: out[96] to out[99]
    cudaDeviceSynchronize();

    float *image = fresh<float>(64 * 32);
    paint<<<dim3(2, 4), dim3(16, 16)>>>(image, 64, 32, 64);
    FETCH(image, 64 * 32); // fault: x and y swapped
    paint<<<dim3(4, 2), dim3(16, 16)>>>(image = fresh<float>(30 * 60), 30, 60, 30);
    FETCH(image, 30 * 60); // fault: x and y swapped
    paint_fixed<<<dim3(1, 3), dim3(16, 16)>>>(image = fresh<float>(48 * 16));
    FETCH(image, 48 * 16); // fault: x and y swapped
    paint_matrix<<<dim3(2, 2), dim3(16, 16)>>>({40, 40, image = fresh<float>(1600)});
    FETCH(image, 1600); // fault: matrix.elements[32] to matrix.elements[39], and 31 more gaps
    paint<<<4, 256>>>(image = fresh<float>(32 * 20), 32, 20, 32);
    FETCH(image, 32 * 20); // fault: the launch has no y
    size_t pitch;
    cudaMallocPitch(&image, &pitch, 160, 20);
    paint<<<dim3(2, 2), dim3(16, 16)>>>(image, 40, 20, pitch / 4);
    cudaMemcpy2D(host, 160, image, pitch, 160, 20, cudaMemcpyDefault); // fault: row 0, column 32
}

static void suspects() {
    int *in = input(1024), *out = fresh<int>(100);
    all_but_last<<<4, 32>>>(out, 100);
    FETCH(out, 100); // warning: 1 of them: out[99].
    wide_stride<<<1, 32>>>(out = fresh<int>(256), 256);
    FETCH(out, 256); // warning: out[32] to out[63], and 3 more gaps
    smooth<<<4, 32>>>(in, out = fresh<int>(128), 128);
    FETCH(out, 128); // warning: out[0], and out[127].
    differences<<<2, 64>>>(input(129), out = fresh<int>(129), 129);
    FETCH(out, 129); // warning: out[128]
    interior<<<1, dim3(16, 16)>>>(out = fresh<int>(18 * 18), 18);
    FETCH(out, 18 * 18); // warning: out[0] to out[18]
    differences<<<2, 64>>>(in, out = fresh<int>(129), 129);
    FETCH(out, 129); // warning: out[128]
    unguarded<<<100 / 32, 32>>>(out = fresh<int>(100));
    FETCH(out, 100); // warning: If the host does the rest
    block_sums<<<20, 32>>>(in, out = fresh<int>(32));
    FETCH(out, 32); // warning: launch a block for each result
    mark<<<4, 32>>>(in, out = fresh<int>(128), 3);
    FETCH(out, 128); // warning: `else`
    twice<<<4, 256>>>(in, out = fresh<int>(1000), 250);
    FETCH(out, 1000); // warning: Check that argument
    out = fresh<int>(100);
    for (int part = 0; part < 3; part++)
        twice<<<2, 32>>>(in, out + part * 33, 33);
    FETCH(out, 100); // warning: element 99 of the allocation
    float *row = fresh<float>(64 * 64);
    paint<<<2, 32>>>(row, 64, 1, 64);
    FETCH(row, 64 * 64); // warning: spare room
    out = fresh<int>(1 << 16);
    FETCH(out, 1 << 16); // warning: No kernel has been given this memory
    chunk<<<2, 32>>>(out = fresh<int>(128), 0, 128);
    FETCH(out, 128); // warning: out[64] to out[127]
    chunk<<<2, 32>>>(out, 64, 128);
    cudaMemcpy(in = fresh<int>(64), host, 64, cudaMemcpyHostToDevice);
    move<<<2, 32>>>(in, out = fresh<int>(64));
    FETCH(out, 64); // warning: count * sizeof(element)
    in = input(1000);
    twice<<<1000 / 256, 256>>>(in, in, 1000);
    FETCH(in, 1000); // warning: no kernel has written 232 of them
    cudaMallocManaged(&out, 400);
    unguarded<<<100 / 32, 32>>>(out); // warning: out[96] to out[99]
    cudaDeviceSynchronize();
}

static void right_ones() {
    int *in = input(1024), *out = fresh<int>(1024);
    twice<<<2, 256>>>(in, out, 512);
    FETCH(out, 1024);
    twice<<<3, 32>>>(in, out = fresh<int>(100), 96);
    FETCH(out, 100);
    masked<<<4, 32>>>(in, input(128), out = fresh<int>(128));
    FETCH(out, 128);
    pair_sums<<<2, 256>>>(in, out = fresh<int>(1024), 1024);
    FETCH(out, 1024);
    range<<<2, 32>>>(out = fresh<int>(256), 64, 128);
    FETCH(out, 256);
    guarded_sums<<<4, 32>>>(in, out = fresh<int>(32), 128);
    FETCH(out, 32);
    mark<<<4, 32>>>(in, out = fresh<int>(128), -1);
    FETCH(out, 128);
    append<<<3, 32>>>(out = fresh<int>(100), input(1), 100);
    FETCH(out, 100);
    ragged<<<1, 32>>>(in, out = fresh<int>(256));
    FETCH(out, 256);
    block_sums<<<4, 32>>>(in, out = fresh<int>(64));
    FETCH(out, 64);
    unguarded<<<3, 32>>>(out = input(100));
    FETCH(out, 100);
    chunk<<<2, 32>>>(out = input(128), 0, 128);
    FETCH(out, 128);
    chunk<<<2, 32>>>(out, 64, 128);
    interior<<<1, dim3(16, 16)>>>(out = input(18 * 18), 18);
    FETCH(out, 18 * 18);
    Padded *padded = fresh<Padded>(32);
    tag<<<1, 32>>>(padded);
    FETCH(padded, 32);

    float *image = fresh<float>(64 * 32);
    paint<<<dim3(2, 2), dim3(16, 16)>>>(image, 32, 32, 64);
    FETCH(image, 64 * 32);
    size_t pitch;
    cudaMallocPitch(&image, &pitch, 160, 20);
    paint<<<dim3(3, 2), dim3(16, 16)>>>(image, 40, 20, pitch / 4);
    FETCH(image, pitch / 4 * 20);

    cudaMallocManaged(&out, 512);
    chunk<<<2, 32>>>(out, 0, 128);
    chunk<<<2, 32>>>(out, 64, 128);
    cudaMallocManaged(&out, 400);
    unguarded<<<3, 32>>>(out);
    cudaDeviceSynchronize();
    for (int i = 96; i < 100; i++)
        out[i] = i;
}

int main() {
    mistakes();
    suspects();
    right_ones();
    puts(cudaDeviceSynchronize() ? "wrong" : "ok");
}
