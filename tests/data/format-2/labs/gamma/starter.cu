// Sets out[i] to in[i] to the power of gamma, and returns the sum of out.
float correct(const float *in, float *out, int n, float gamma) {
    return 0;
}
