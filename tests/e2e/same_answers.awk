# awk -f same_answers.awk EXPECTED ACTUAL: compares the output of a semantics program with a GPU's,
# by the rules in tests/programs/semantics/common.h. Fails, naming the lines, if they differ.
function magnitude(number) { return number < 0 ? -number : number }

function is_near(expected, actual, relative, absolute) {
    if (expected "" == actual "")
        return 1
    if ((expected actual) ~ /nan|inf/ || ((expected actual) ~ /^-?0-?0$/ && absolute == 0))
        return 0
    return magnitude(expected - actual) <= relative * magnitude(expected) + absolute
}

function agrees(expected, actual,    sides, other, bounds, wanted, given, count, i) {
    if (expected == actual)
        return 1
    split(expected, sides, ": ")
    split(actual, other, ": ")
    if (sides[1] != other[1] || split(sides[1], bounds, /[~,]/) != 3)
        return 0
    count = split(sides[2], wanted, " ")
    if (split(other[2], given, " ") != count)
        return 0
    for (i = 1; i <= count; i++)
        if (!is_near(wanted[i], given[i], bounds[2] + 0, bounds[3] + 0)) {
            print "value " i - 1 " should be " wanted[i] ", and is " given[i]
            return 0
        }
    return 1
}

NR == FNR { lines[++total] = $0; next }
!agrees(lines[++seen], $0) { print "differs: " substr($0, 1, 70); failed = 1 }

END {
    if (seen != total)
        print "there are " seen + 0 " lines, and should be " total
    exit failed || seen != total
}
