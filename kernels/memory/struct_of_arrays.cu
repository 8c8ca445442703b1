// A struct of arrays: each field lies on its own, so reading one coalesces
//
//     x      0  1 ...
//     mass   3  1 ...
//     out   30 10 ...      10 times the mass
//
// The same bodies as in array_of_structs.cu, and a quarter of the sectors: the fields that this
// kernel has no use for are never moved.
//
// lesson: 2.5
// view: memory
// beside: array-of-structs
#include "../gallery.h"

struct Bodies {
    int *x, *y, *z, *mass;
};

__global__ void weigh_arrays(Bodies bodies, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = 10 * bodies.mass[i];
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 32);
    Array<int> x(count), y(count), z(count), mass(count), out(count), expected(count);
    fill_counting(x);
    fill_digits(mass);
    for (int i = 0; i < count; i++)
        expected[i] = 10 * mass[i];
    Bodies bodies = {x.upload(), y.upload(), z.upload(), mass.upload()};
    weigh_arrays<<<blocks_for(count), threads_for(count)>>>(bodies, out.device(), count);
    return check(out, expected);
}
