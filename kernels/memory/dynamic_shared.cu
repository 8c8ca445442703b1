// Dynamic shared memory: the launch, not the source, gives the array its size
//
//     in    3 1 7 0
//     out   0 7 1 3      reversed
//
// An `extern __shared__` array gets as many bytes as the third number between <<< and >>> says.
// Bytes, not values; and none at all if the number is left out.
//
// lesson: 2.10
// view: dataflow
#include "../gallery.h"

__global__ void reverse(const int *in, int *out, int count) {
    extern __shared__ int tile[];
    int t = threadIdx.x;
    int start = blockIdx.x * blockDim.x;
    int length = min(count - start, (int)blockDim.x);

    // The tile takes this block's values in order.
    warpreel_phase("load");
    if (t < length)
        tile[t] = in[start + t];
    __syncthreads();

    // They leave backwards, for the other end of the output.
    warpreel_phase("store");
    if (t < length)
        out[count - start - length + t] = tile[length - 1 - t];
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 16);
    Array<int> in(count), out(count), expected(count);
    fill_digits(in);
    for (int i = 0; i < count; i++)
        expected[i] = in[count - 1 - i];
    int threads = threads_for(count);
    reverse<<<blocks_for(count), threads, threads * sizeof(int)>>>(in.upload(), out.device(),
                                                                   count);
    show("in", in);
    return check(out, expected);
}
