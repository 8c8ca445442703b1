// Head flags: many lists in one array, with a 1 where each begins
//
//     lists        [1 2] [0] [] [0 1 2]      the neighbours of vertices 0 to 3
//     starts        0     2   3  3      6
//     neighbours    1 2   0      0 1 2
//     heads         1 0   1      1 0 0
//
// With a thread for each list, one long list holds everyone up. Flat arrays give each value a
// thread, and the flags tell it where its list begins. An empty list has no value to flag, so flags
// alone cannot say whose list is whose; `starts` can.
//
// lesson: 6.1
// view: dataflow
#include "matrix.h"

// `heads` starts as zeros.
__global__ void mark_heads(const int *starts, int *heads, int vertices) {
    int vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (vertex < vertices && starts[vertex] < starts[vertex + 1])
        heads[starts[vertex]] = 1;
}

int main(int argc, char **argv) {
    // A graph's adjacency lists are the rows of a sparse matrix.
    Product graph(size_argument(argc, argv, 8, MOST_ROWS));
    Array<int> heads(graph.entries), expected(graph.entries);
    for (int vertex = 0, edge = 0; vertex < graph.rows; vertex++)
        for (int k = 0; k < row_length(vertex); k++)
            expected[edge++] = k == 0;
    mark_heads<<<blocks_for(graph.rows), threads_for(graph.rows)>>>(graph.row_starts.upload(),
                                                                    heads.upload(), graph.rows);
    show("starts", graph.row_starts);
    return check(heads, expected, "heads");
}
