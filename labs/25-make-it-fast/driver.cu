// Calls your code for one case. The grader compiles this after your file.
void lab_run() {
    find_edges(lab_array<const uchar4>("photo"), lab_array<unsigned char>("edges"),
               lab_array<int>("counts"), lab_array<int>("row_sums"), (int)lab_number("width"),
               (int)lab_number("height"));
}
