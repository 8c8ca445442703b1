// One scan on two devices, each driven by an OpenMP thread
//
//     in         3 1  7 |  0  4  1
//     apart      3 4 11 |  0  4  5     a device for each half
//     together   3 4 11 | 11 15 16     the second adds the first's total
//
// Each host thread has its own current device, and memory belongs to the device that was current
// when it was allocated. Only one number passes between the two. With one GPU both halves share
// it, and without OpenMP (nvcc -Xcompiler -fopenmp) they take turns.
//
// lesson: 3.5
// view: timeline
// devices: 2
// flags: -fopenmp
#include "../gallery.h"
#include "../primitives/primitives.h"

struct Add {
    int amount;
    __device__ int operator()(int value) const {
        return amount + value;
    }
};

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 1 << 14, 1 << 27);
    Array<int> values(count), expected(count);
    fill_digits(values);
    for (int i = 0; i < count; i++)
        expected[i] = values[i] + (i > 0 ? expected[i - 1] : 0);
    int devices;
    CHECK(cudaGetDeviceCount(&devices));
    const int starts[3] = {0, (count + 1) / 2, count};
    int *halves[2] = {};

#pragma omp parallel for num_threads(2)
    for (int half = 0; half < 2; half++) {
        int length = starts[half + 1] - starts[half];
        CHECK(cudaSetDevice(half % devices));
        CHECK(cudaMalloc(&halves[half], (length + 1) * sizeof(int)));
        CHECK(cudaMemcpy(halves[half], &values[starts[half]], length * sizeof(int),
                         cudaMemcpyHostToDevice));
        primitives::inclusive_scan(halves[half], halves[half], length, primitives::Plus());
    }

    int first_total = count > 0 ? primitives::read_value(halves[0] + starts[1] - 1) : 0;

#pragma omp parallel for num_threads(2)
    for (int half = 0; half < 2; half++) {
        int length = starts[half + 1] - starts[half];
        CHECK(cudaSetDevice(half % devices));
        if (half == 1)
            primitives::map(halves[half], halves[half], length, Add{first_total});
        CHECK(cudaMemcpy(&values[starts[half]], halves[half], length * sizeof(int),
                         cudaMemcpyDeviceToHost));
        CHECK(cudaFree(halves[half]));
    }
    return check(values.host, expected);
}
