// Rows printed as books print them. Each kernel prints "[ 0 1 2 3 ]" if its lanes reconverge after
// each branch.
#include <stdio.h>

__global__ void same_test_twice() {
    int me = threadIdx.x;
    if (me == 0)
        printf("[");
    printf(" %d", me);
    if (me == 0)
        printf(" ]\n");
}

__global__ void first_and_last() {
    int me = threadIdx.x;
    if (me == 0)
        printf("[");
    printf(" %d", me);
    if (me == 3)
        printf(" ]\n");
}

__global__ void kept_in_a_bool() {
    bool leads = threadIdx.x == 0;
    if (leads)
        printf("[");
    printf(" %d", threadIdx.x);
    if (!leads)
        return;
    printf(" ]\n");
}

__global__ void one_test_implies_the_next() {
    int me = threadIdx.x;
    if (me == 3)
        printf("[");
    if (me >= 0)
        printf(" %d", me);
    if (me > 2)
        printf(" ]\n");
}

static __device__ void say_once(const char *words) {
    if (threadIdx.x == 0)
        printf("%s", words);
}

__global__ void in_a_loop(int rows) {
    for (int row = 0; row < rows; row++) {
        say_once("[");
        printf(" %d", threadIdx.x);
        say_once(" ]\n");
    }
}

__global__ void either_of_two_tests(int width) {
    int me = threadIdx.x;
    if (me == 0)
        printf("[");
    if (me % 2 || me < width)
        printf(" %d", me);
    if (me == 0)
        printf(" ]\n");
}

__global__ void with_a_switch() {
    int me = threadIdx.x;
    switch (me) {
    case 2:
        printf("[");
        break;
    case 9:
        printf("?");
    }
    printf(" %d", me);
    switch (me) {
    case 2:
        printf(" ]\n");
    }
}

int main() {
    same_test_twice<<<1, 4>>>();
    first_and_last<<<1, 4>>>();
    kept_in_a_bool<<<1, 4>>>();
    one_test_implies_the_next<<<1, 4>>>();
    in_a_loop<<<1, 4>>>(2);
    either_of_two_tests<<<1, 4>>>(4);
    with_a_switch<<<1, 4>>>();
    cudaDeviceSynchronize();
}
