// A thread's own array has room for the body of a record, but a trailer is packed in behind it.
// says: local array
#include <stdio.h>

#define RECORDS 32
#define BODY 8
#define TRAILER 2
#ifdef FIXED
#define ROOM (BODY + TRAILER)
#else
#define ROOM BODY
#endif

__device__ int checksum(int record, int body) {
    int packed[ROOM], weights[BODY], used = 0, sum = 0;
    for (int i = 0; i < BODY; i++)
        weights[(i + record) % BODY] = i + 1;
    for (int i = 0; i < body; i++)
        packed[used++] = record + i;
    for (int i = 0; i < TRAILER; i++)
        packed[used++] = 100 + i; // fault: out-of-bounds
    for (int i = 0; i < used; i++)
        sum += packed[i] * weights[i % BODY]; // fault: out-of-bounds
    return sum;
}

__global__ void checksums(const int *lengths, int *sums) {
    sums[threadIdx.x] = checksum(threadIdx.x, lengths[threadIdx.x]);
}

int main(void) {
    int lengths[RECORDS], sums[RECORDS] = {0}, wrong = 0, *d_lengths, *d_sums;
    for (int record = 0; record < RECORDS; record++)
        lengths[record] = record % BODY + 1;
    cudaMalloc(&d_lengths, sizeof lengths);
    cudaMalloc(&d_sums, sizeof sums);
    cudaMemcpy(d_lengths, lengths, sizeof lengths, cudaMemcpyHostToDevice);
    checksums<<<1, RECORDS>>>(d_lengths, d_sums);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    cudaFree(d_lengths);
    cudaFree(d_sums);
    for (int record = 0; record < RECORDS; record++) {
        int body = lengths[record], expected = 0;
        for (int i = 0; i < body + TRAILER; i++)
            expected += (i < body ? record + i : 100 + i - body) * ((i + RECORDS - record) % BODY + 1);
        wrong |= sums[record] != expected;
    }
    puts(wrong ? "wrong" : "ok");
    return wrong;
}
