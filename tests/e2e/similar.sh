# shellcheck shell=bash
# What the test and the measurement of similar submissions share.

# disguise LEVEL <SOURCE. Level 1 changes the names, comments and layout. Level 2 also reverses the
# order of the functions, and adds an unused one. Level 3 also adds a dead statement after every
# third one, and level 4 after each. The result is only for comparing, and need not compile.
disguise() {
    LEVEL=$1 perl -0777 -pe '
        my ($level, $count, %names) = ($ENV{LEVEL}, 0);
        s{//.*}{}g;
        my $kept = qr/^(__|cuda|atomic|threadIdx|blockIdx|blockDim|gridDim|(if|else|for|while|do|
            break|continue|return|void|struct|template|sizeof|dim3|warpSize|const|constexpr|static|
            inline|volatile|auto|bool|char|short|int|long|unsigned|float|double|size_t|include|
            pragma|u?int\d+_t)$)/x;
        s{(?<![.\w])([A-Za-z_]\w*)}{
            my $word = $1; $word =~ $kept ? $word : ($names{$word} //= "v" . ++$count)}ge;
        $_ = join("", reverse split /(?<=^\}\n)/m) . "__device__ int spare(int p, int q) {\n" .
            join("", map { "p = (p ^ q) * $_ + (q >> $_);\n" } 1 .. 20) . "return p;\n}\n"
            if $level >= 2;
        my $period = $level == 3 ? 3 : 1;
        s{^( +.*;) *$}{++$count % $period ? $1 : "$1 int dead$count = $count;"}gme if $level >= 3;
        s/^ +/\t/gm;
        s/ ([-+*=<]) /$1/g;
        s/ \{$/ \/* mine *\/\n{/gm;
        s/\n\s*\n/\n/g;'
}

# compare LAB FOLDER OUT [OPTION...]: grades only an empty submission, so nothing is compiled.
compare() {
    : >"$2/nobody.cu"
    warpreel class "$1" "$2" -o "$3" --student nobody "${@:4}" >/dev/null 2>&1
}

# resemblances OUT: a line for each note, without its percentages or its advice.
resemblances() {
    sed -En 's/ \([0-9]+%\)//g; s/^([^,]*),[^,]*,similar,"?Resembles (.*)\. This is.*/\1: \2/p' \
        "$1/notes.csv"
}
