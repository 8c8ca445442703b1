// Checks each call of the tuned library against CUB on random values, then times both and a copy.
//
//     race [CALL [LOG2_COUNT]]
#include "../../../kernels/array.h"
#include "../../../kernels/tuned/library/tuned.h"

#include <algorithm>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <functional>
#include <random>
#include <string>

const int REPEATS = 11, KEY_RUN = 37;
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

// CUB's calls say how much scratch they need when they are given none.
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

// The median, after a run that warms up.
float milliseconds(std::function<cudaError_t()> call) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    float times[1 + REPEATS];
    for (float &time : times) {
        CHECK(cudaEventRecord(start));
        CHECK(call());
        CHECK(cudaEventRecord(stop));
        CHECK(cudaEventSynchronize(stop));
        CHECK(cudaEventElapsedTime(&time, start, stop));
    }
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    std::sort(times + 1, times + 1 + REPEATS);
    return times[1 + REPEATS / 2];
}

// Both results start as one poison, so a word left out, or written past the end, differs too.
bool run(const Race &race, int count, bool timed) {
    Array<uint32_t> ours(count + 1), cubs(count + 1);
    size_t bytes = 0;
    CHECK(race.cubs(cubs.device(), nullptr, bytes));
    Array<uint32_t> scratch(std::max(bytes, tuned_sort_scratch_bytes(count)) / 4 + 1);
    CHECK(cudaMemset(ours.device(), 0xa5, ours.bytes()));
    CHECK(cudaMemset(cubs.device(), 0xa5, cubs.bytes()));
    float their_time =
        milliseconds([&] { return race.cubs(cubs.device(), scratch.device(), bytes); });
    float our_time = milliseconds([&] { return race.ours(ours.device(), scratch.device()); });
    Array<int> differ(1);
    compare<<<blocks_for(ours.count), THREADS>>>(ours.device(), cubs.device(), differ.upload(),
                                                 ours.count);
    differ.download();
    if (differ[0])
        printf("WRONG: %s of %d values differs from CUB's\n", race.name.c_str(), count);
    else if (timed)
        printf("%-12s %10d %9.4f %9.4f %7.3f\n", race.name.c_str(), count, our_time, their_time,
               their_time / our_time);
    return !differ[0];
}

bool run_all(const char *only, int count, bool timed) {
    Array<uint32_t> in(count), keys(count);
    if (timed) {
        fill<<<blocks_for(count), THREADS>>>(in.device(), keys.device(), 1, count);
        float time = milliseconds([&] {
            return cudaMemcpyAsync(keys.device(), in.device(), in.bytes(),
                                   cudaMemcpyDeviceToDevice);
        });
        printf("%-12s %10d %9s %9.4f\n", "copy", count, "", time);
    }
    fill<<<blocks_for(count), THREADS>>>(in.device(), keys.device(), std::random_device()(), count);
    int right = 0, tried = 0;
    for (const Race &race : races(in.device(), keys.device(), count)) {
        if (only && race.name != only)
            continue;
        tried++;
        right += run(race, count, timed);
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
