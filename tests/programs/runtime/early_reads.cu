// Host code that uses memory while the device may be at work. Only the marked lines are wrong.
#include "check.h"

struct Holder { int result; int *more; };

__global__ void twice(const int *in, int *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

int main(void) {
    int *in, *out, *pinned, *values;
    Holder *holder;
    cudaStream_t stream;
    cudaEvent_t done;
    cudaStreamCreate(&stream);
    cudaEventCreate(&done);
    cudaMallocManaged(&in, 64 * sizeof(int));
    cudaMallocManaged(&out, 64 * sizeof(int));
    cudaMallocManaged(&holder, sizeof *holder);
    cudaMallocHost(&pinned, 8 * sizeof(int));
    cudaMalloc(&values, 8 * sizeof(int));
    for (int i = 0; i < 64; i++)
        in[i] = i + 1;

    twice<<<1, 8>>>(in, out);
    CHECK(in[3] == 4); // the kernel only reads this
    out[32] = 1;       // and never touches this
    cudaDeviceSynchronize();

    twice<<<1, 1>>>(in, &holder->result);
    OK(cudaMallocManaged(&holder->more, sizeof(int)));
    cudaDeviceSynchronize();

    twice<<<1, 8, 0, stream>>>(in + 8, out);
    cudaEventRecord(done, stream);
    cudaEventSynchronize(done);
    CHECK(out[0] == 18);

    twice<<<1, 8>>>(in, out);
    CHECK(out[1] == 4); // fault: global-race
    cudaDeviceSynchronize();

    twice<<<1, 8, 0, stream>>>(in, values);
    cudaMemcpyAsync(pinned, values, 8 * sizeof(int), cudaMemcpyDeviceToHost, stream);
    CHECK(pinned[7] == 16); // fault: global-race
    cudaStreamSynchronize(stream);
    return verdict();
}
