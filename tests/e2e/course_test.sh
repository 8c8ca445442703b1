#!/usr/bin/env bash
# Making labs and kits. tests/slow/shipping_test.sh builds what they hold.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

test_a_new_lab_works_and_is_never_overwritten() {
    run warpreel new-lab 19-cubes
    expect_status 0
    run warpreel check-lab cubes
    expect_status 0
    expect_stdout 'Ready: the solution earns full marks'
    echo mine >labs/19-cubes/README.md
    run warpreel new-lab 19-cubes
    expect_status 2
    expect_in labs/19-cubes/README.md mine
    run warpreel new-lab ../outside
    expect_status 2
    expect_no_file outside
}

test_a_kit_has_no_answers_and_lists_what_it_withheld() {
    run warpreel kit device-scan warp-scan -o kit
    expect_status 0
    expect_stdout 'device-scan: hidden cases: even, ragged'
    expect_stdout scan-look-back
    expect_json kit/labs/10-device-scan/rubric.json '[.cases[].hidden] | unique' '[null]'
    expect_file kit/labs/10-device-scan/picture.png
    expect_file kit/kernels/scan/blelloch.cu
    expect_file kit/.devcontainer/devcontainer.json
    cmp kit/.vscode/tasks.json "$ROOT/.vscode/tasks.json"
    local path
    for path in solutions tests slides labs/01-map kernels/primitives/scan.h \
        kernels/scan/{scan_three_passes.cu,block_scan.h} kernels/tuned/library/scan.cu; do
        expect_no_file "kit/$path"
    done
    run grep -rl __shfl_up_sync kit/kernels
    expect_status 1
    run warpreel kit device-scan -o kit
    expect_status 2
    expect_stderr 'is not empty'
    warpreel kit device-scan --whole-gallery -o whole.zip
    expect_in <(unzip -l whole.zip) whole/kernels/scan/scan_three_passes.cu
}

test_a_kit_of_every_lab_warns_that_the_primitives_answer_some() {
    run warpreel kit
    expect_status 0
    expect_stdout 'with 25 labs'
    expect_stdout 'Warning:'
    expect_file warpreel-kit/kernels/primitives/scan.h
}

test_a_kit_withholds_the_instructors_secrets() {
    rubric_with '.private_seed = "hush" | .criteria += [{name: "Unseen", points: 5, kind: "correct",
                 cases: ["ragged"]}] | .criteria[3].cases += ["ragged"]'
    cp "$SOLUTION" labs/squares/draft.cu
    run warpreel kit -o kit
    expect_status 0
    expect_stdout 'the file draft.cu'
    expect_stdout 'the criterion "Unseen"'
    run grep -rE 'hush|ragged|5003' kit/labs
    expect_status 1
    run grep -r square_each kit
    expect_status 1
    expect_full_marks kit/labs/squares "$SOLUTION"
    cp "$SOLUTION" labs/squares/starter.cu
    run warpreel kit -o other
    expect_status 2
    expect_stderr 'is a copy of the solution'
    rubric_with '.gallery = ["mapp"]'
    run warpreel kit -o other
    expect_status 2
    expect_stderr '"mapp"'
}

run_tests "$@"
