// Breadth-first search by levels: at each, every unseen vertex looks for a neighbour just found
//
//     vertex        0 1 2 3 4 5 6 7 8      the graph is in graph.h
//     frontier      . 1 1 . . . . . .      found at level 1
//     next          . . . 1 1 1 . . .      found at level 2
//
// A vertex pulls its level, and only its own thread writes it, so no vertex needs an atomic. But
// every level launches a thread for every vertex, however few are found.
//
// lesson: 12.3
// view: dataflow
// launch: 1
#include "graph.h"

__global__ void pull_level(const int *starts, const int *neighbours, const int *frontier, int *next,
                           int *levels, int *found, int count, int level) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= count)
        return;
    int reached = 0;
    if (levels[v] == UNSEEN)
        for (int edge = starts[v]; edge < starts[v + 1] && !reached; edge++)
            reached = frontier[neighbours[edge]];
    next[v] = reached;
    if (reached) {
        levels[v] = level;
        atomicAdd(found, 1);
    }
}

int main(int argc, char **argv) {
    Graph graph(argc, argv);
    Array<int> even(graph.count), odd(graph.count), found(1);
    if (graph.count > 0)
        even[0] = 1;
    int *flags[2] = {even.upload(), odd.device()};
    int level = 0;
    do {
        found[0] = 0;
        pull_level<<<blocks_for(graph.count), threads_for(graph.count)>>>(
            graph.starts.device(), graph.neighbours.device(), flags[level % 2],
            flags[1 - level % 2], graph.levels.device(), found.upload(), graph.count, level + 1);
        found.download();
        level++;
    } while (found[0] > 0);
    return graph.check_levels();
}
