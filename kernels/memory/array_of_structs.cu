// An array of structs: reading one field is a strided access
//
//     bodies   {x 0, y 0, z 0, mass 3}  {x 1, y 0, z 0, mass 1}
//     out      30                       10                           10 times the mass
//
// Each lane wants 4 bytes of a 16-byte struct, so the warp moves four times what it uses.
//
// lesson: 2.4
// view: memory
#include "../gallery.h"

struct Body {
    int x, y, z, mass;
};

__global__ void weigh_structs(const Body *bodies, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = 10 * bodies[i].mass;
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 32);
    Array<Body> bodies(count);
    Array<int> masses(count), out(count), expected(count);
    fill_digits(masses);
    for (int i = 0; i < count; i++) {
        bodies[i] = {i, 0, 0, masses[i]};
        expected[i] = 10 * masses[i];
    }
    weigh_structs<<<blocks_for(count), threads_for(count)>>>(bodies.upload(), out.device(), count);
    return check(out, expected);
}
