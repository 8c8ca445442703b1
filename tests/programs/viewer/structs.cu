// A struct with a float and an integer.
struct Body {
    float x;
    int id;
};

__global__ void place(Body *bodies, float gap) {
    int i = threadIdx.x;
    bodies[i].x = gap * i;
    bodies[i].id = i - 1;
}

int main() {
    Body *bodies;
    cudaMalloc(&bodies, 3 * sizeof(Body));
    place<<<1, 3>>>(bodies, 0.5f);
    cudaDeviceSynchronize();
}
