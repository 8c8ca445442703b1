// Calls your code for one case. The grader compiles this after your file.
void lab_run() {
    scale(lab_array<const int>("in"), lab_array<int>("out"), lab_array<int>("total"),
          (int)lab_number("n"));
}
