// A search checks and sets a visited flag in two steps, so two threads may queue one vertex.
#include "common.h"

__global__ void expand(int *visited, int *queue, int *length) {
    int vertex = threadIdx.x;
#ifdef FIXED
    if (!atomicExch(&visited[vertex], 1)) {
#else
    if (!visited[vertex]) { // fault: global-race
        visited[vertex] = 1; // fault: global-race
#endif
        queue[atomicAdd(length, 1)] = vertex;
    }
}
int main() {
    int *length = zeros(1);
    expand<<<2, 32>>>(zeros(32), zeros(64), length);
    return verdict(length, 1, [](int) { return 32; });
}
