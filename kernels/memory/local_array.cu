// A local array indexed at run time: it cannot stay in registers
//
//     in    313 7 1001 2222
//     out     2 1    2    4      how often its commonest digit comes
//
// Registers have names, not addresses. An array whose index is known only at run time must go to
// local memory, which is private to the thread but lives where global memory does, behind the same
// caches. The report counts these requests as local memory.
//
// lesson: 2.11
// view: lanes
#include "../gallery.h"

__host__ __device__ int commonest_digit_count(int value) {
    int seen[10] = {};
    int most = 0;
    for (; value > 0; value /= 10) {
        int times = ++seen[value % 10];
        most = times > most ? times : most;
    }
    return most;
}

__global__ void count_digits(const int *in, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = commonest_digit_count(in[i]);
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 32);
    Array<int> in(count), out(count), expected(count);
    fill_random(in, 1000);
    for (int i = 0; i < count; i++)
        expected[i] = commonest_digit_count(in[i]);
    count_digits<<<blocks_for(count), threads_for(count)>>>(in.upload(), out.device(), count);
    show("in", in);
    return check(out, expected);
}
