// Calls your code for one case. The grader compiles this after your file.
void lab_run() {
    multiply(lab_array<const float>("a"), lab_array<const float>("b"), lab_array<float>("c"),
             (int)lab_number("rows"), (int)lab_number("inner"), (int)lab_number("columns"));
}
