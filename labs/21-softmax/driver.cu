// Calls your code for one case. The grader compiles this after your file.
void lab_run() {
    softmax(lab_array<const float>("in"), lab_array<float>("out"), (int)lab_number("rows"),
            (int)lab_number("columns"));
}
