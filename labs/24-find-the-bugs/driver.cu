// Calls your code for one case. The grader compiles this after your file.
// A case runs one stage, or with stage 0 all five in order.
void lab_run() {
    int n = (int)lab_number("n"), stage = (int)lab_number("stage");
    if (stage == 0 || stage == 1)
        calibrate(lab_array<const int>("raw"), lab_array<int>("levels"), n);
    if (stage == 0 || stage == 2)
        smooth(lab_array<const int>("levels"), lab_array<int>("curve"), n);
    if (stage == 0 || stage == 3)
        find_peak(lab_array<const int>("curve"), lab_array<int>("peak"), n);
    if (stage == 0 || stage == 4)
        count_sizes(lab_array<const int>("curve"), lab_array<unsigned>("bins"), n);
    if (stage == 0 || stage == 5)
        sum_energy(lab_array<const int>("curve"), lab_array<unsigned long long>("energy"), n);
}
