// Lab 20: Convolution. README.md has the task, and `warpreel grade` your score.

const int MAX_RADIUS = 7;

// Your constant array and your kernel go here.

// Sets each pixel of out to the weighted sum of the square of pixels around it in `in`, with rows
// and columns clamped to the image. in and out are device pointers, and either size may be 0.
// weights is a host pointer to 2 * radius + 1 rows of as many values.
void convolve(const float *in, float *out, int height, int width, const float *weights,
              int radius) {
    // TODO: copy the weights to constant memory, and launch.
}
