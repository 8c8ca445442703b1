// Calls your code for one case. The grader compiles this after your file.
void lab_run() {
    merge_sorted(lab_array<const int>("a_keys"), lab_array<const int>("a_values"),
                 (int)lab_number("m"), lab_array<const int>("b_keys"),
                 lab_array<const int>("b_values"), (int)lab_number("n"), lab_array<int>("keys"),
                 lab_array<int>("values"));
}
