// Breadth-first search with a queue: only the vertices just found get a thread
//
//     frontier      1 2        the graph is in graph.h
//     neighbours    0 3 4      of vertex 1
//                   0 4 5      of vertex 2
//     next          3 4 5      in any order; 0 was seen before, and only one thread claims 4
//
// A vertex pushes the next level to its neighbours, so each edge is followed once from each end.
// One atomic claims a neighbour, and another takes a place in the queue. A hub holds up its warp.
//
// lesson: 12.4
// view: arrays
// launch: 1
#include "graph.h"

__global__ void push_level(const int *starts, const int *neighbours, const int *frontier, int size,
                           int *next, int *next_size, int *levels, int level) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= size)
        return;
    int v = frontier[i], end = starts[v + 1];
    for (int edge = starts[v]; edge < end; edge++) {
        int u = neighbours[edge];
        if (atomicCAS(&levels[u], UNSEEN, level) == UNSEEN)
            next[atomicAdd(next_size, 1)] = u;
    }
}

int main(int argc, char **argv) {
    Graph graph(argc, argv);
    Array<int> even(graph.count), odd(graph.count), next_size(1);
    int *queues[2] = {even.upload(), odd.device()}; // the first holds vertex 0
    for (int level = 0, size = graph.count > 0; size > 0; level++) {
        next_size[0] = 0;
        push_level<<<blocks_for(size), threads_for(size)>>>(
            graph.starts.device(), graph.neighbours.device(), queues[level % 2], size,
            queues[1 - level % 2], next_size.upload(), graph.levels.device(), level + 1);
        next_size.download();
        size = next_size[0];
    }
    return graph.check_levels();
}
