void lab_run() {
    lab_answer_real("sum", correct(lab_array<const float>("in"), lab_array<float>("out"),
                                   (int)lab_number("n"), (float)lab_real("gamma")));
}
