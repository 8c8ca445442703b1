// Checks each call of the tuned library against CUB on random values, then times both and a copy.
//
//     race [CALL [LOG2_COUNT]]
#include "../../../kernels/primitives/array.h"
#include "../../../kernels/tuned/library/tuned.h"

#include <algorithm>
#include <array>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <functional>
#include <random>
#include <string>

const int REPEATS = 11, KEY_RUN = 37, MOST = 1 << 28;
const uint32_t HALF = 1u << 31;

__global__ void fill(uint32_t *values, uint32_t *keys, uint64_t seed, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    uint64_t bits = (seed + i) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    if (i < count) {
        values[i] = bits >> 32;
        keys[i] = i / KEY_RUN;
    }
}

__global__ void compare(const uint32_t *one, const uint32_t *other, int *differ, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count && one[i] != other[i])
        atomicExch(differ, 1);
}

struct BelowHalf {
    __device__ bool operator()(uint32_t value) const {
        return value < HALF;
    }
};

struct Race {
    std::string name;
    std::function<cudaError_t(uint32_t *out, void *scratch)> ours;
    std::function<cudaError_t(uint32_t *out, void *scratch, size_t &bytes)> cubs;
};

// A result has a word past its values, for the filter's count.
std::vector<Race> races(const uint32_t *in, const uint32_t *keys, int count) {
    const uint8_t *in_bytes = (const uint8_t *)in;
    return {
        {"scan",
         [=](auto out, auto scratch) { return tuned_exclusive_scan(in, out, count, scratch, 0); },
         [=](auto out, auto scratch, auto &bytes) {
             return cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, count);
         }},
        {"reduce", [=](auto out, auto) { return tuned_reduce(in, out, count, 0); },
         [=](auto out, auto scratch, auto &bytes) {
             return cub::DeviceReduce::Sum(scratch, bytes, in, out, count);
         }},
        {"scan_by_key",
         [=](auto out, auto scratch) {
             return tuned_scan_by_key(keys, in, out, count, scratch, 0);
         },
         [=](auto out, auto scratch, auto &bytes) {
             return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys, in, out, count);
         }},
        {"filter",
         [=](auto out, auto scratch) {
             return tuned_filter(in, out, out + count, count, HALF, scratch, 0);
         },
         [=](auto out, auto scratch, auto &bytes) {
             return cub::DeviceSelect::If(scratch, bytes, in, out, out + count, count, BelowHalf());
         }},
        {"histogram", [=](auto out, auto) { return tuned_histogram(in_bytes, out, count, 0); },
         [=](auto out, auto scratch, auto &bytes) {
             return cub::DeviceHistogram::HistogramEven(scratch, bytes, in_bytes, out,
                                                        TUNED_BINS + 1, 0, (int)TUNED_BINS, count);
         }},
        {"sort", [=](auto out, auto scratch) { return tuned_sort(in, out, count, scratch, 0); },
         [=](auto out, auto scratch, auto &bytes) {
             return cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, count);
         }},
    };
}

// Made once: freeing memory sets the driver to work, which slows whatever is timed next.
struct Buffers {
    Array<uint32_t> in{MOST}, keys{MOST}, ours{MOST + 1}, cubs{MOST + 1};
    Array<uint32_t> scratch{(int)(tuned_sort_scratch_bytes(MOST) / 2)};
    Array<int> differ{1};
};

// The median for each call. They take turns, after a round that warms up.
std::vector<float> milliseconds(std::vector<std::function<cudaError_t()>> calls) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    std::vector<std::array<float, 1 + REPEATS>> times(calls.size());
    for (int round = 0; round <= REPEATS; round++) {
        for (size_t i = 0; i < calls.size(); i++) {
            CHECK(cudaEventRecord(start));
            CHECK(calls[i]());
            CHECK(cudaEventRecord(stop));
            CHECK(cudaEventSynchronize(stop));
            CHECK(cudaEventElapsedTime(&times[i][round], start, stop));
        }
    }
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    std::vector<float> medians;
    for (auto &own : times) {
        std::sort(own.begin() + 1, own.end());
        medians.push_back(own[1 + REPEATS / 2]);
    }
    return medians;
}

// Both results start as one poison, so a word left out, or written past the end, differs too.
bool run(const Race &race, Buffers &buffers, int count, bool timed) {
    uint32_t *ours = buffers.ours.device(), *cubs = buffers.cubs.device();
    void *scratch = buffers.scratch.device();
    size_t bytes = buffers.scratch.bytes();
    CHECK(cudaMemset(ours, 0xa5, (count + 1) * sizeof *ours));
    CHECK(cudaMemset(cubs, 0xa5, (count + 1) * sizeof *cubs));
    std::vector<float> times = milliseconds({[&] { return race.ours(ours, scratch); },
                                             [&] { return race.cubs(cubs, scratch, bytes); }});
    buffers.differ[0] = 0;
    compare<<<blocks_for(count + 1), THREADS>>>(ours, cubs, buffers.differ.upload(), count + 1);
    buffers.differ.download();
    if (buffers.differ[0])
        printf("WRONG: %s of %d values differs from CUB's\n", race.name.c_str(), count);
    else if (timed)
        printf("%-12s %10d %9.4f %9.4f %7.3f\n", race.name.c_str(), count, times[0], times[1],
               times[1] / times[0]);
    return !buffers.differ[0];
}

bool run_all(const char *only, int count, bool timed) {
    static Buffers &buffers = *new Buffers;
    uint32_t *in = buffers.in.device(), *keys = buffers.keys.device(), *out = buffers.ours.device();
    fill<<<blocks_for(count), THREADS>>>(in, keys, std::random_device()(), count);
    auto copy = [&] {
        return cudaMemcpyAsync(out, in, count * sizeof *in, cudaMemcpyDeviceToDevice);
    };
    if (timed)
        printf("%-12s %10d %9s %9.4f\n", "copy", count, "", milliseconds({copy})[0]);
    int right = 0, tried = 0;
    for (const Race &race : races(in, keys, count)) {
        if (only && race.name != only)
            continue;
        tried++;
        right += run(race, buffers, count, timed);
    }
    if (tried == 0)
        printf("There is no call named %s.\n", only);
    return tried > 0 && right == tried;
}

int main(int argc, char **argv) {
    const char *only = argc > 1 ? argv[1] : nullptr;
    if (argc > 2)
        return !run_all(only, 1 << std::clamp(atoi(argv[2]), 8, 28), true);
    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));
    printf("%s, CUB %d.%d.%d: the median of %d, in ms\n", device.name, CUB_MAJOR_VERSION,
           CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION, REPEATS);
    printf("%-12s %10s %9s %9s %7s\n", "", "values", "ours", "CUB", "speed");
    bool right = run_all(only, 1001, false) & run_all(only, 12345677, false);
    for (int count : {1 << 20, 1 << 24, 1 << 28})
        right &= run_all(only, count, true);
    return !right;
}
