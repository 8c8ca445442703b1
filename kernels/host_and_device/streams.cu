// Streams: while one piece is being copied, another is being worked on
//
//     one stream     in work out in work out
//     two streams    in work out
//                       in   work out
//
// Within a stream, operations run in order; different streams may overlap. The GPU copies in,
// computes and copies out with separate engines, so cutting the data into pieces keeps all three
// busy. A copy overlaps only if it is asynchronous and the host's memory is pinned.
//
// lesson: 3.1
// view: timeline
#include "../gallery.h"

const int PIECES = 4;

__global__ void add_one(int *values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] += 1;
}

static void run_pieces(int *host, int *device, int count, const cudaStream_t *streams, int used) {
    int piece = blocks_for(count, PIECES);
    for (int k = 0; k * piece < count; k++) {
        int start = k * piece;
        int length = count - start < piece ? count - start : piece;
        size_t bytes = length * sizeof(int);
        cudaStream_t stream = streams[k % used];
        CHECK(cudaMemcpyAsync(device + start, host + start, bytes, cudaMemcpyHostToDevice, stream));
        add_one<<<blocks_for(length), THREADS, 0, stream>>>(device + start, length);
        CHECK(cudaMemcpyAsync(host + start, device + start, bytes, cudaMemcpyDeviceToHost, stream));
    }
    CHECK(cudaDeviceSynchronize());
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 1 << 18);
    Array<int> values(count), expected(count);
    fill_counting(expected, 2);
    int *pinned;
    CHECK(cudaMallocHost(&pinned, (count + 1) * sizeof(int)));
    for (int i = 0; i < count; i++)
        pinned[i] = i;
    cudaStream_t streams[PIECES];
    for (cudaStream_t &stream : streams)
        CHECK(cudaStreamCreate(&stream));

    run_pieces(pinned, values.device(), count, streams, 1);
    run_pieces(pinned, values.device(), count, streams, PIECES);

    int status = check(pinned, expected);
    for (cudaStream_t stream : streams)
        CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFreeHost(pinned));
    return status;
}
