// Tangled control flow, run by each lane on its own data and compared with the host. Each part ends
// with a store that counts as one request a warp only if the lanes have rejoined.
#include <stdio.h>

#define BOTH __host__ __device__ __noinline__
enum { THREADS = 64, PARTS = 4 };

BOTH unsigned mix(unsigned x) {
    return (x ^ x >> 7) * 2654435761u + 1;
}

BOTH unsigned nested_loops(unsigned x) {
    for (unsigned i = 0, turns = x % 5; i < turns; i++) {
        if (x % 3 == 0) {
            x = mix(x + i);
            continue;
        }
        while ((x = mix(x)) % 4) {
            if (x % 7 == 0)
                break;
            if (x % 31 == 0)
                return x + 5;
        }
    }
    return x;
}

BOTH unsigned falling_switch(unsigned x) {
    switch (x % 9) {
    case 0:
        x = mix(x);
    case 1:
        x = mix(x + 1);
        break;
    case 2:
        return nested_loops(x);
    case 3:
    case 5:
        x = mix(x * 3);
    case 7:
        x = nested_loops(x >> 1);
    default:
        x++;
    }
    return x;
}

BOTH unsigned jumps_into_loop(unsigned x) {
    if (x % 2)
        goto middle;
    while (x % 5) {
        x = mix(x);
    middle:
        x = mix(x ^ 9);
    }
    return x;
}

BOTH unsigned recursive(unsigned x, int depth) {
    if (depth == 0 || x % 4 == 0)
        return x;
    unsigned own[3] = {mix(x), mix(x + 1), x};
    return recursive(own[x % 3], depth - 1) * 3 + recursive(own[(x + 1) % 3] >> 3, depth - 1);
}

__host__ __device__ void all_parts(unsigned thread, unsigned *out) {
    unsigned x = mix(thread) >> 4;
    out[thread] = nested_loops(x);
    out[THREADS + thread] = falling_switch(x);
    out[2 * THREADS + thread] = jumps_into_loop(x);
    out[3 * THREADS + thread] = recursive(x, 5);
}

__global__ void tangle(unsigned *out) {
    all_parts(threadIdx.x, out);
}

int main() {
    unsigned expected[PARTS * THREADS], *out, wrong = 0;
    cudaMallocManaged(&out, sizeof expected);
    tangle<<<1, THREADS>>>(out);
    cudaDeviceSynchronize();
    for (unsigned thread = 0; thread < THREADS; thread++)
        all_parts(thread, expected);
    for (int i = 0; i < PARTS * THREADS; i++)
        wrong += out[i] != expected[i];
    puts(wrong ? "wrong" : "ok");
}
