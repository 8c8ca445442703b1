// Calls your code for one case. The grader compiles this after your file.
void lab_run() {
    convolve(lab_array<const float>("in"), lab_array<float>("out"), (int)lab_number("height"),
             (int)lab_number("width"), lab_array<const float>("weights"),
             (int)lab_number("radius"));
}
