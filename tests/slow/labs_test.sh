#!/usr/bin/env bash
# Every lab's solution and starter, and the further submissions in tests/labs/FOLDER. There a
# right_*.cu earns full marks, and a wrong_*.cu says in its opening comment what it must lose:
#
#   // loses: Coalesced     a line for each criterion; or "all", for some of every one
#   // may lose: Time       optional: one that it loses with only some compilers
#   // cause: inefficient
#   // earns: 60 to 80      optional: the range of its score, which is otherwise 0 to 85
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

# These four take a lab's folder and a submission.
expect_right() {
    expect_full_marks "$@" --compiler "$COMPILER"
}

# References are measured with clang 14. One that is far off would move every student's mark.
expect_solution() {
    expect_right "$@"
    expect_json "$STDOUT" '[select(.compiler | startswith("clang 14.")) |
        .criteria[] | select(.reference and (.figure < 0.8 or .figure > 1.25)) | .name]' '[]'
}

expect_unfinished() {
    grade_json "$@" --compiler "$COMPILER"
    expect_json "$STDOUT" '.score < .max_score and .cause != "compile-error"' true
}

expect_stated_losses() {
    local low high
    read -r low _ high <<<"$(sed -n 's|^// earns: ||p' "$2")"
    grade_json "$@" --compiler "$COMPILER"
    expect_equal "$(lost_criteria | grep -vxFf <(sed -n 's|^// may lose: ||p' "$2"))" \
        "$(sed -n 's|^// loses: ||p' "$2")" "what $2 loses"
    expect_json "$STDOUT" "any(.criteria[]; .cause == \"${CAUSE_IN[$2]:-}\")" true
    expect_json "$STDOUT" "[.score] | map(select(. < ${low:-0} or . > ${high:-85}))" "[]"
}

# A wrong submission's kind is the cause that it states.
declare -A CAUSE_IN
while IFS=: read -r file _ cause; do
    CAUSE_IN[$file]=${cause# }
done < <(grep -H '^// cause: ' "$ROOT"/tests/labs/*/wrong_*.cu)

for lab in "$ROOT"/labs/*/; do
    lab=${lab%/} folder=${lab##*/} solution=$ROOT/solutions/$folder.cu
    add_compiler_cases solution "${folder}_solution" expect_solution "$lab" "$solution"
    add_compiler_cases starter "${folder}_starter" expect_unfinished "$lab" "$lab/starter.cu"
    # A pattern that matches nothing stays as it is, and so makes a case that fails.
    for file in "$ROOT/tests/labs/$folder"/{right,wrong}_*.cu; do
        name=${file##*/} name=${folder}_${name%.cu} cause=${CAUSE_IN[$file]:-none}
        if [[ $name == "$folder"_right_* ]]; then
            add_compiler_cases right "$name" expect_right "$lab" "$file"
        else
            add_compiler_cases "$cause" "$name" expect_stated_losses "$lab" "$file"
        fi
    done
done

test_convolution_has_an_image_of_several_tiles_for_every_radius() {
    expect_json "$ROOT/labs/20-convolution/rubric.json" '[.cases[] | select(.hidden | not) |
        select([.height, .width] | all(arrays[0] > 16, numbers > 16)) | .radius] | unique' \
        '[0,1,2,3,4,5,6,7]'
}

# expect_right_only_in LAB SED_SCRIPT CASES: what the solution, so edited, still gets right.
expect_right_only_in() {
    SOLUTION=$ROOT/solutions/$1.cu changed wrong.cu "$2"
    grade_json "$ROOT/labs/$1" wrong.cu --compiler clang
    expect_json "$STDOUT" '[.cases[] | select(.right) | .name] | join(" ")' "$3"
}

# An answer may choose its kernel by size, so rows of every length must expose each mistake.
test_softmax_is_hostile_at_every_length() {
    local empty='no-rows no-columns' start='s/Partial own = empty_partial()/Partial own = {0, 0}/'
    expect_right_only_in 21-softmax "$start" "$empty example unlikely huge"
    expect_right_only_in 21-softmax 's/{in\[i\], 1}/{in[0], expf(in[i] - in[0])}/' \
        "$empty single example unlikely huge negative"
}

test_matmul_tries_fast_paths() {
    local condition
    for condition in 'rows > 256 \&\& columns > 128 \&\& columns % 4' \
        'rows % 128 + columns % 128 + inner % 64 == 0 \&\& rows != columns'; do
        SOLUTION=$ROOT/solutions/19-matmul.cu changed wrong.cu \
            "s/^    dim3 grid.*/& if ($condition) inner--;/"
        grade_json "$ROOT/labs/19-matmul" wrong.cu --compiler clang
        expect_json "$STDOUT" .cause wrong-output
    done
}

# expect_caught_by LAB CASE SED_SCRIPT: the solution, so edited, gets that case wrong.
expect_caught_by() {
    SOLUTION=$ROOT/solutions/$1.cu changed wrong.cu "$3"
    grade_json "$ROOT/labs/$1" wrong.cu --compiler clang
    expect_json "$STDOUT" ".cases[] | select(.name == \"$2\") | [.name, .right]" "[\"$2\",false]"
    expect_json "$STDOUT" .cause wrong-output
}

test_merge_needs_every_bit() {
    expect_caught_by 22-merge close 's/a\[i\] <= b\[j\]/(float)a[i] <= (float)b[j]/'
    expect_caught_by 22-merge large 's/tile_values\[sources/(float)&/'
    expect_caught_by 22-merge large 's/j == n || (i < m && a\[i\] <= b\[j\])/\
        (i < m ? a[i] : 2147483647) <= (j < n ? b[j] : 2147483647)/'
}

test_bfs_reaches_its_limits() {
    expect_caught_by 23-bfs chain 's/size > 0;/size > 0 \&\& level < 999;/'
    expect_caught_by 23-bfs star 's/v = frontier/v = (unsigned short)frontier/'
    expect_caught_by 23-bfs star 's|t / TEAM >= size|t / TEAM >= min(size, 98000)|'
}

test_make_it_fast_tries_shortcuts() {
    local aligned='width % 32 + height % 32 == 0' tiles='s/^    dim3 tiles.*/&'
    expect_caught_by 25-make-it-fast wide-even "$tiles if ($aligned) tiles.x = min(tiles.x, 39);/"
    expect_caught_by 25-make-it-fast tall-even "$tiles if ($aligned) tiles.y = min(tiles.y, 39);/"
    local fours='width % 4 == 0 \&\& height % 8 == 4'
    expect_caught_by 25-make-it-fast fours "$tiles if ($fours) tiles.y = height \/ 32;/"
    # Takes a tile for blank if every other row of it and of its halo is white.
    expect_caught_by 25-make-it-fast large 's/^    int left = blockIdx.x.*/& bool ink = false; \
        for (int i = t; i < 18 * 34; i += 256) \
            ink |= grey[min(max(top + i \/ 34 * 2 - 1, 0), height - 1) * width + \
                        min(max(left + i % 34 - 1, 0), width - 1)] < 255; \
        ink = __syncthreads_or(ink);/; s/= strength_at(/= !ink ? 0 : strength_at(/'
}

run_tests "$@"
