#!/usr/bin/env bash
# A lab's leaderboard: who is ranked, under what name, and what the platforms are told.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

# sample_with FILTER: a copy of the sample in ./labs, with its rubric changed by jq.
sample_with() {
    cp -r "$DATA"/format-2/{labs,solutions} .
    jq "$1" "$SQUARES_2/rubric.json" >labs/squares/rubric.json
}

nickname() {
    printf '  //Nickname : %b\r\n' "$2" >>"$1"
}

# board OPTION...: grades ./in, and leaves the table without its figures in board.txt.
board() {
    run warpreel class labs/squares in -o out "$@"
    expect_status 0
    tail -n +2 out/leaderboard.csv | sed -E 's/,[0-9]+,[0-9.]*(,.*)?$//' >board.txt
}

test_the_figure_is_the_estimated_time_in_every_format() {
    solved mine.cu
    nickname mine.cu '\tWarp \e[2J\xe2\x80\xae Speed, and a name that goes on'
    sample_with '.criteria[2] |= (del(.reference, .per) | .full = 1e6 | .zero = 2e6)'
    grade_json squares mine.cu
    local time
    time=$(jq '.criteria[2].figure' "$STDOUT")
    expect_json "$STDOUT" .leaderboard \
        "{\"count\":\"time\",\"figure\":$time,\"nickname\":\"Warp [2J Speed, and a na\",\"reason\":\"\"}"
    expect_match "$STDOUT" "Leaderboard: ${time%???},${time: -3} ns, as "
    run warpreel grade squares mine.cu --format gradescope
    expect_json "$STDOUT" .leaderboard \
        "[{\"name\":\"Estimated time (ns)\",\"value\":$time,\"order\":\"asc\"}]"
    run warpreel grade squares mine.cu --format autolab
    expect_stdout "\"scoreboard\":[100,$time]"
}

test_errors_and_unestimated_work_are_not_ranked() {
    changed managed.cu 's/if (n > 0)/int *spare;\n    cudaMallocManaged(\&spare, 4 * n + 4);\n    &\
        square_each<<<(n + 255) \/ 256, 256>>>(in, spare, n);\n    &/'
    changed slack.cu 's/if (n > 0)/cudaMemset(out, 0, 4 * n + 4000);\n    &/'
    sample_with .
    grade_json squares slack.cu
    expect_json "$STDOUT" '[all(.cases[]; .right), .leaderboard.figure, .leaderboard.reason]' \
        '[true,null,"a case has an error"]'
    run warpreel grade squares managed.cu --format gradescope
    expect_json "$STDOUT" '[.tests[0, 1].status, .leaderboard]' '["passed","passed",[]]'
    expect_stdout 'not ranked, because kernels use managed or pinned memory'
}

# expect_feedback_names STUDENT ROW: their feedback has the name in that row of the board.
expect_feedback_names() {
    local name='s/^Leaderboard: [0-9,]* ns, as "\(.*\)"\.$/\1/p'
    expect_equal "$(sed -n "$name" "out/feedback/$1/feedback.txt")" \
        "$(sed -n "$2p" board.txt | cut -d , -f 2 | tr -d "\"'")" "the name of $1"
}

test_a_class_is_ranked_without_its_names() {
    sample_with .
    strided labs/squares/starter.cu
    solved in/annabel/lab.cu
    solved in/boris/lab.cu
    strided in/cyril/lab.cu
    strided in/dilys/lab.cu
    changed in/edgar/lab.cu 's/in\[i\] \* in\[i\]/0/'
    nickname in/annabel/lab.cu '=<script>&'
    nickname in/cyril/lab.cu 'the starter'
    nickname in/edgar/lab.cu 'Quick but wrong'
    board
    local pseudonym='[A-Z][a-z]+ [A-Z][a-z]+ [0-9]{2}'
    paste -s -d '|' board.txt >line.txt
    expect_match line.txt "^1,\"?'=<script>&\"?\|1,$pseudonym\|,The reference solution\|3,$pseudonym\|3,the starter \($pseudonym\)\|,The starter$"
    expect_equal "$(sed -n 2p out/leaderboard.csv | cut -d , -f 3)" \
        "$(jq .grade.leaderboard.figure out/results/annabel.json)" "the best figure"
    expect_match out/leaderboard.csv '^,The starter,[0-9]+,1.00$'
    expect_match out/leaderboard.html '4 of 5 submissions ranked'
    expect_match out/leaderboard.html '=&lt;script&gt;&amp;'
    ! grep -Ei 'annabel|boris|cyril|dilys|edgar|Quick|<script' out/leaderboard.html ||
        fail "the page shows too much"
    expect_feedback_names annabel 1
    expect_feedback_names boris 2
    expect_feedback_names cyril 5
    expect_match out/feedback/edgar/feedback.txt '^Leaderboard: not ranked'

    local boris
    boris=$(sed -n 2p board.txt)
    rm -r in/cyril in/dilys in/edgar solutions
    board --leaderboard pseudonyms
    expect_match board.txt "^$boris$"
    expect_not_in out/leaderboard.html script
    expect_not_in out/feedback/annabel/feedback.txt script
    expect_not_in board.txt reference
    board --leaderboard names --student boris --seed other
    expect_equal "$(paste -s -d '|' board.txt)" '1,boris|,The starter' "those with the same inputs"
}

test_mistakes_in_a_leaderboard_are_named() {
    local filter message
    while IFS='|' read -r filter message; do
        sample_with "$filter"
        run warpreel grade squares "$SOLUTION"
        expect_status 2
        expect_stderr "$message"
    done <<'END'
.leaderboard = true|"leaderboard" must be like {"case": "large"}
.leaderboard.case = "ragged"|"case" must be the name of a case that is not hidden
.leaderboard.count = "time / n"|"count" must be the name of one counter
.leaderboard.order = "asc"|"order" is not a valid key here
END
    run warpreel class "$SQUARES" . -o ../out --leaderboard names
    expect_status 2
    expect_stderr 'needs a lab whose rubric has a "leaderboard"'
}

test_only_the_first_missed_step_is_explained() {
    sample_with '.criteria |= .[0:2] + [.[2] | (.name = "A"),
        (.name = "B" | .needs = "A" | .full = 0.5 | .zero = 0.6),
        (.name = "C" | .needs = "B" | .full = 0.2 | .zero = 0.3)]'
    grade_json squares "$SOLUTION"
    expect_json "$STDOUT" '[.criteria[2:][] | [.score, .feedback != ""]]' \
        '[[25,false],[0,true],[0,false]]'
}

run_tests "$@"
