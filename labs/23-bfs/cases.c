// The inputs of one case, and its right answer by a serial reference.
//
// A case's `vertices` are dealt into `layers` in a row. Each vertex has about `degree`
// edges to its own layer and to those on either side, so a search needs a level for each layer that
// it passes. `hubs` of them have `hub_degree` more. The last `islands` have no edge from the rest.
// A case with no layers is a star, with the most vertices and edges that the handout allows.
#include <warpreel_cases.h>

static const int EXAMPLE_STARTS[] = {0, 2, 4, 6, 8, 9, 9, 10};
static const int EXAMPLE_TARGETS[] = {1, 2, 3, 1, 3, 3, 0, 4, 5, 4};

typedef struct {
    int from, to;
} Edge;

enum { MOST_EDGES = 1 << 22 };

static Edge all_edges[MOST_EDGES];
static int edge_count;

static void add_edge(int from, int to) {
    if (edge_count == MOST_EDGES) {
        fprintf(stderr, "the graph has more than MOST_EDGES edges\n");
        exit(1);
    }
    all_edges[edge_count++] = (Edge){from, to};
}

// Vertex v is in layer v % layers, and the source is 0.
static int any_in_layer(int layer, int layers, int count) {
    return layer + layers * (int)lab_between(0, (count - 1 - layer) / layers);
}

static void add_edges_of(int v, int count, int vertices) {
    int layers = (int)lab_number("layers"), layer = v % layers;
    long long degree = lab_number("degree");
    if (degree == 0)
        return;
    if (layer + 1 < layers)
        add_edge(v, any_in_layer(layer + 1, layers, count));
    // The source gets more, so that no seed ends the search at once.
    for (long long k = lab_between(0, 2 * degree - 2) + (v == 0 ? degree : 0); k > 0; k--) {
        int other = layer + (int)lab_between(-1, 1);
        other = other < 0 || other == layers ? layer : other;
        add_edge(v, v < count ? any_in_layer(other, layers, count)
                              : (int)lab_between(0, vertices - 1));
    }
    // Now and then, the last edge again, or one to the vertex itself.
    if (edge_count > 0 && lab_between(0, 9) == 0)
        add_edge(all_edges[edge_count - 1].from, all_edges[edge_count - 1].to);
    if (lab_between(0, 9) == 0)
        add_edge(v, v);
}

static void add_layers(int vertices) {
    int count = vertices - (int)lab_number("islands");
    for (int v = 0; v < vertices; v++)
        add_edges_of(v, count, vertices);
    for (int i = 0; i < lab_number("hubs"); i++) {
        int hub = (int)lab_between(1, count - 1);
        add_edge(0, hub);
        for (long long k = lab_number("hub_degree"); k > 0; k--)
            add_edge(hub, (int)lab_between(0, count - 1));
    }
}

// All but the `tips` are in one frontier. Each tip has one edge to it, from anywhere in that
// frontier, so it is missed if part of the frontier is.
static void add_star(int vertices) {
    int count = vertices - (int)lab_number("tips");
    for (int v = 1; v < vertices; v++)
        add_edge(v < count ? 0 : (int)lab_between(1, count - 1), v);
    while (edge_count < lab_number("edges")) {
        int from = (int)lab_between(1, count - 1);
        add_edge(from, (int)lab_between(0, count - 1));
    }
}

// Returns the source. The vertices get shuffled numbers, so that their order tells nothing.
static int make_edges(int vertices) {
    if (lab_number("layers") == 0)
        add_star(vertices);
    else
        add_layers(vertices);
    int *names = calloc((size_t)vertices, sizeof *names);
    lab_distinct(names, vertices, 0, vertices - 1);
    for (int k = 0; k < edge_count; k++)
        all_edges[k] = (Edge){names[all_edges[k].from], names[all_edges[k].to]};
    int source = names[0];
    free(names);
    return source;
}

static int make_example(void) {
    for (int v = 0; v < 7; v++)
        for (int k = EXAMPLE_STARTS[v]; k < EXAMPLE_STARTS[v + 1]; k++)
            add_edge(v, EXAMPLE_TARGETS[k]);
    return 0;
}

static void search(const int *starts, const int *targets, int *levels, int vertices, int source) {
    int *queue = calloc((size_t)vertices, sizeof *queue), size = 0;
    memset(levels, -1, (size_t)vertices * sizeof *levels);
    levels[queue[size++] = source] = 0;
    for (int i = 0; i < size; i++)
        for (int k = starts[queue[i]]; k < starts[queue[i] + 1]; k++)
            if (levels[targets[k]] < 0)
                levels[queue[size++] = targets[k]] = levels[queue[i]] + 1;
    free(queue);
}

void lab_case(void) {
    int vertices = (int)lab_number("vertices");
    int source = vertices == 7 ? make_example() : make_edges(vertices);
    int *starts = lab_input(int, "starts", vertices + 1);
    int *targets = lab_input(int, "targets", edge_count);
    for (int k = 0; k < edge_count; k++)
        starts[all_edges[k].from]++;
    for (int v = 0; v < vertices; v++)
        starts[v + 1] += starts[v];
    for (int k = edge_count - 1; k >= 0; k--)
        targets[--starts[all_edges[k].from]] = all_edges[k].to;
    lab_set("edges", edge_count);
    lab_set("source", source);
    search(starts, targets, lab_output(int, "levels", vertices), vertices, source);
}
