// In each kernel, the optimizer moves or merges an access that races. Its line is marked with the
// kernel's name.
#define ME threadIdx.x
#define KERNEL(name) extern "C" __global__ void name(float *__restrict__ out, int n)

KERNEL(sunk_above_two_uses) {
    __shared__ float cells[64];
    cells[ME] = ME;
    float last = cells[blockDim.x - 1]; // sunk_above_two_uses
    if (ME == 0) {
        if (n > 0) {
            atomicAdd(out + 1, 1);
            out[0] = out[2] + last;
        } else {
            out[1] = last;
            __threadfence();
        }
    }
}

KERNEL(sunk_into_a_branch) {
    __shared__ float cells[64];
    cells[ME] = ME;
    int other = 63 - ME;
    float mirrored = cells[other]; // sunk_into_a_branch
    if (n > 0)
        out[ME] = mirrored;
}

KERNEL(hoisted) {
    __shared__ float cells[64];
    cells[ME] = ME;
    int other = 63 - ME;
    float sum = 1;
    for (int i = 0; i < n; i++) {
        float mirrored = cells[other]; // hoisted
        sum = sum * mirrored + i;
    }
    out[ME] = sum;
}

KERNEL(hoisted_then_unrolled) {
    __shared__ float cells[64];
    cells[ME] = ME;
    float sum = n;
    for (int i = 0; i < 4; i++) {
        float first = cells[63]; // hoisted_then_unrolled
        sum = sum * first + i;
    }
    out[ME] = sum;
}

static __device__ float power(const float *base, int n) {
    float product = 1;
    for (int i = 0; i < n; i++) {
        float factor = *base; // hoisted_in_a_function
        product *= factor;
    }
    return product;
}

KERNEL(hoisted_in_a_function) {
    __shared__ float cells[64];
    cells[ME] = ME;
    out[ME] = power(&cells[63 - ME], n);
}

KERNEL(kept_in_a_register) {
    float *total = out + ME / 2;
    for (int i = 0; i < n; i++) {
        float term = i * 0.5f + ME;
        *total += term; // kept_in_a_register
    }
}

KERNEL(merged_stores) {
    float *cell = out + ME / 2;
    float half = ME * 0.5f;
    if (n > 100)
        *cell = half; // merged_stores
    else
        *cell = half + ME; // merged_stores
}

KERNEL(merged_loads) {
    __shared__ float cells[64];
    cells[ME] = ME;
    float *left = &cells[63 - ME], *right = &cells[ME / 2];
    float value;
    if (n > 100)
        value = *left; // merged_loads
    else
        value = *right; // merged_loads
    out[ME] = value;
}

int main() {
    float *out;
    cudaMalloc(&out, 64 * sizeof *out);
    cudaMemset(out, 0, 64 * sizeof *out);
    void (*kernels[])(float *, int) = {
        sunk_above_two_uses,   sunk_into_a_branch, hoisted,       hoisted_then_unrolled,
        hoisted_in_a_function, kept_in_a_register, merged_stores, merged_loads};
    for (auto kernel : kernels)
        kernel<<<1, 64>>>(out, 5);
    cudaDeviceSynchronize();
}
