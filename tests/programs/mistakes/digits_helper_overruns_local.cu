// A function writes more digits than its caller's array holds, into the caller's next array.
// says: local array
#include <stdio.h>

#ifdef FIXED
#define ROOM 8
#else
#define ROOM 4
#endif

__device__ __noinline__ int split(int number, int *digits) {
    int count = 0;
    for (; number > 0; number /= 10)
        digits[count++] = number % 10; // fault: out-of-bounds
    return count;
}

__global__ void last_digits(int first, int second, int *sum) {
    int left[ROOM], right[ROOM];
    int left_count = split(first, left), right_count = split(second, right);
    *sum = left[left_count - 1] + right[right_count - 1];
}

int main(void) {
    int sum = 0, *d_sum;
    cudaMalloc(&d_sum, sizeof sum);
    last_digits<<<1, 1>>>(54321, 76, d_sum);
    cudaMemcpy(&sum, d_sum, sizeof sum, cudaMemcpyDeviceToHost);
    puts(sum == 12 ? "ok" : "wrong");
}
