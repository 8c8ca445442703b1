// A program that does not compile: one name is misspelt, and one type is wrong.
#include <iostream>
#include <vector>

__global__ void fill(int *values) {
    values[threadIdx.x] = threadIndex;
}

int main() {
    std::vector<int> host = 256;
    std::cout << host.size() << std::endl;
}
