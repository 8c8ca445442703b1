// Correct: the usual breadth-first searches, whose races cannot change the result.
// allows: global-race
#include "common.h"

// Vertex v has edges to the DEGREE vertices after it, round a ring.
const int COUNT = 96, DEGREE = 5, LEVELS = 20;

struct Graph {
    int *first, *to, *from;
};

__global__ void push(Graph graph, int *level, int *changed, int now) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (level[v] == now)
        for (int edge = graph.first[v]; edge < graph.first[v + 1]; edge++) {
            int w = graph.to[edge];
            if (level[w] == -1) {
                level[w] = now + 1;
                *changed = 1;
            }
        }
}
__global__ void push_own_level(Graph graph, int *level, int *changed, int now) {
    int v = blockIdx.x * blockDim.x + threadIdx.x, own = level[v];
    if (own != now)
        return;
    bool has_changed = false;
    for (int edge = graph.first[v]; edge < graph.first[v + 1]; edge++) {
        int w = graph.to[edge];
        if (level[w] >= 0)
            continue;
        level[w] = own + 1;
        has_changed = true;
    }
    if (has_changed && !*changed)
        *changed = 1;
}
__global__ void pull(Graph, int *level, int *changed, int now) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    for (int back = 1; level[v] == -1 && back <= DEGREE; back++)
        if (level[(v + COUNT - back) % COUNT] == now) {
            level[v] = now + 1;
            *changed = 1;
        }
}
__global__ void by_edges(Graph graph, int *level, int *changed, int now) {
    for (int edge = blockIdx.x * blockDim.x + threadIdx.x; edge < COUNT * DEGREE; edge += COUNT)
        if (level[graph.from[edge]] == now && level[graph.to[edge]] == -1) {
            level[graph.to[edge]] = now + 1;
            *changed = 1;
        }
}
__global__ void by_masks(Graph graph, int *level, bool *visited, bool *frontier, bool *next) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (!frontier[v])
        return;
    frontier[v] = false;
    for (int edge = graph.first[v]; edge < graph.first[v + 1]; edge++) {
        int w = graph.to[edge];
        if (!visited[w]) {
            visited[w] = next[w] = true;
            level[w] = level[v] + 1;
        }
    }
}
__global__ void in_one_block(Graph graph, int *level, int levels) {
    int v = threadIdx.x;
    for (int now = 0; now < levels; now++) {
        if (level[v] == now)
            for (int edge = graph.first[v]; edge < graph.first[v + 1]; edge++)
                if (level[graph.to[edge]] == -1)
                    level[graph.to[edge]] = now + 1;
        __syncthreads();
    }
}
int main() {
    Graph graph = {device_array(COUNT + 1, [](int v) { return v * DEGREE; }),
                   device_array(COUNT * DEGREE,
                                [](int e) { return (e / DEGREE + e % DEGREE + 1) % COUNT; }),
                   device_array(COUNT * DEGREE, [](int e) { return e / DEGREE; })};
    int *level = device_array(6 * COUNT, [](int i) { return i % COUNT ? -1 : 0; });
    bool *masks = (bool *)device_array(COUNT, [](int i) { return i == 0 || i == COUNT / 2; });
    int *changed = zeros(1);
    for (int now = 0; now < LEVELS; now++) {
        push<<<3, 32>>>(graph, level, changed, now);
        cudaMemset(changed, 0, sizeof(int));
        push_own_level<<<3, 32>>>(graph, level + COUNT, changed, now);
        pull<<<3, 32>>>(graph, level + 2 * COUNT, changed, now);
        by_edges<<<3, 32>>>(graph, level + 3 * COUNT, changed, now);
        by_masks<<<3, 32>>>(graph, level + 4 * COUNT, masks + 2 * COUNT, masks + now % 2 * COUNT,
                            masks + (now + 1) % 2 * COUNT);
    }
    in_one_block<<<1, COUNT>>>(graph, level + 5 * COUNT, LEVELS);
    return verdict(level, 6 * COUNT, [](int i) { return (i % COUNT + DEGREE - 1) / DEGREE; });
}
