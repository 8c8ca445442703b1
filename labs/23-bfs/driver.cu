// Calls your code for one case. The grader compiles this after your file.
void lab_run() {
    find_levels(lab_array<const int>("starts"), lab_array<const int>("targets"),
                lab_array<int>("levels"), (int)lab_number("vertices"), (int)lab_number("edges"),
                (int)lab_number("source"));
}
