// One block hands a value to another through a flag whose release has only block scope.
// says: device scope
#include "common.h"

#ifdef FIXED
#define SCOPE "gpu"
#else
#define SCOPE "cta"
#endif

__global__ void hand_over(int *data, int *flag) {
    int seen = 0;
    if (blockIdx.x == 0) {
        data[0] = 7;
        __threadfence();
        asm volatile("st.release." SCOPE ".u32 [%0], 1;" ::"l"(flag)); // fault: global-race
    } else {
        while (!seen)
            asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(flag) : "memory");
    }
}
int main() {
    int *data = zeros(1);
    hand_over<<<2, 1>>>(data, zeros(1));
    return verdict(data, 1, [](int) { return 7; });
}
