// A program that may name anything in the C++ library, so that nvcc must parse all of its headers.
#include <algorithm>
#include <iostream>
using namespace std;

__global__ void count_down(int *values) {
    values[threadIdx.x] = blockDim.x - threadIdx.x;
}

int main() {
    const int n = 256;
    int *values;
    cudaMallocManaged(&values, n * sizeof(int));
    count_down<<<1, n>>>(values);
    cudaDeviceSynchronize();
    sort(values, values + n);
    cout << values[0] << endl;
    return values[0] != 1;
}
