#!/usr/bin/env bash
# Private seeds: which one is used, and that feedback keeps it.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

# class_seed LAB DIR [OPTION...]: the seed that ann is graded with.
class_seed() {
    mkdir -p in/ann
    touch in/ann/lab.cu
    warpreel class "$1" in -o "${@:2}" >/dev/null 2>&1 && jq -r .stamp.seed "$2/results/ann.json"
}

bundle_seed() {
    warpreel bundle "$@" -o bundle.zip >/dev/null &&
        unzip -p bundle.zip labs/squares/rubric.json | jq -r .private_seed
}

test_a_seed_is_made_once_for_classes_and_bundles() {
    local seed other
    seed=$(class_seed "$SQUARES" out)
    expect_match out/seed '^[0-9a-f]{32}$'
    expect_equal "$(<out/seed)" "$seed"
    expect_equal "$(stat -c %a out/seed "$XDG_STATE_HOME/warpreel/seeds/squares")" $'600\n600'
    expect_equal "$(bundle_seed "$SQUARES")" "$seed" "the bundle's seed"
    export XDG_STATE_HOME=$PWD/colleague
    expect_equal "$(class_seed "$SQUARES" out --regrade)" "$seed" "a colleague's regrade"
    other=$(bundle_seed "$SQUARES")
    [[ ${#other} == 32 && $other != "$seed" ]] || fail "a colleague's seed is $other"
}

test_an_option_and_then_the_rubric_come_first() {
    rubric_with '.private_seed = "hush"'
    local seed
    seed=$(class_seed "$SQUARES" out)
    expect_equal "$(class_seed squares out) $(bundle_seed squares)" 'hush hush'
    expect_equal "$(class_seed squares out --seed mine) $(bundle_seed squares --seed mine)" \
        'mine mine'
    expect_equal "$(class_seed "$SQUARES" out)" "$seed"
}

test_results_of_format_1_keep_their_seed() {
    cp -r "$DATA/format-1/class" out
    strided in/ann/lab.cu
    expect_equal "$(class_seed "$SQUARES" out --regrade)" squares
    expect_equal "$(scores_in out)" 85
    cp -r "$DATA/format-1/class" again
    : >in/ann/lab.cu
    expect_equal "$(class_seed "$SQUARES" again --seed once)" once
    expect_equal "$(class_seed "$SQUARES" again)" squares
}

test_a_seed_that_cannot_be_kept_or_is_lost_is_not_replaced() {
    touch file
    export XDG_STATE_HOME=$PWD/file
    run warpreel bundle "$SQUARES"
    expect_status 2
    expect_stderr 'cannot keep a private seed'
    expect_match <(class_seed "$SQUARES" out) '^[0-9a-f]{32}$'
    : >out/seed
    run warpreel class "$SQUARES" in -o out
    expect_status 2
    expect_stderr 'out/seed is empty'
}

test_details_come_from_the_public_inputs() {
    changed in/ann/lab.cu 's/in\[i\] \* in\[i\]/& + (i == 20)/
        s/if (n > 0)/int first = 0; if (n) cudaMemcpy(\&first, in, 4, cudaMemcpyDeviceToHost);\
        printf("first %d", first);\n&/'
    warpreel class "$SQUARES" in -o out --seed hush
    grade_json "$SQUARES" in/ann/lab.cu --others --keep public
    expect_in public/feedback.txt 'first wrong'
    expect_in public/feedback.txt 'The program printed'
    diff <(grep -v 'Marks come from private' out/feedback/ann/feedback.txt) public/feedback.txt
    cmp out/feedback/ann/failure.reel public/failure.reel
    cmp out/feedback/ann/failure.html public/failure.html
    grade_json "$SQUARES" in/ann/lab.cu --seed hush --keep private
    ! cmp -s {public,private}/feedback.txt || fail "the instructor's own run shows public inputs"
}

test_running_fewer_public_cases_changes_no_detail() {
    strided in/slow/lab.cu
    changed in/stray/lab.cu 's/i < n/i <= n/'
    changed in/late/lab.cu 's/in\[i\] \* in\[i\]/& + (i == 600)/'
    warpreel class "$SQUARES" in -o out --seed hush
    for student in slow stray late; do
        grade_json "$SQUARES" "in/$student/lab.cu" --others --keep "$student"
        diff <(grep -v 'Marks come from private' "out/feedback/$student/feedback.txt") \
            "$student/feedback.txt"
        cmp {out/feedback/,}"$student/failure.reel"
    done
}

test_a_failure_on_private_inputs_alone_shows_none_of_them() {
    rubric_with '.format = 2 | .cases[3].n = [1000, 9000]'
    changed wrong.cu 's/in\[i\] \* in\[i\]/& + (n >= 1000 \&\& n <= 9000 \&\& n != 5003)/'
    size_with() {
        warpreel grade squares wrong.cu "$@" | sed -n 's/.*"odd" (n = \([0-9]*\)).*/\1/p'
    }
    local public private
    public=$(size_with) private=$(size_with --seed hush)
    sed "s/n != 5003/& \&\& n != $public/" wrong.cu >pasted.cu
    expect_full_marks squares pasted.cu
    grade_json squares pasted.cu --others --seed hush --keep kept
    expect_json "$STDOUT" '[.criteria[0].score, .cause]' '[41.66,"wrong-output"]'
    expect_in kept/feedback.txt 'A hidden case has'
    run grep -E "hush|$private|expected" kept/feedback.txt
    expect_status 1
    expect_no_file kept/failure.reel
    expect_no_file kept/failure.html
}

run_tests "$@"
