#!/bin/sh
# Prints the manual page, made from each command's --help so that the two cannot differ.
#
#   manual_page.sh WARPREEL
set -eu
warpreel=$1

as_it_is() {
    echo .nf
    sed 's/\\/\\e/g; s/-/\\-/g; s/`/\\(ga/g; s/'\''/\\(aq/g; s/^\./\\\&./'
    echo .fi
}

cat <<EOF
.TH WARPREEL 1 "" "$("$warpreel" --version)" "User commands"
.SH NAME
warpreel \- trace, replay and grade CUDA programs, with no GPU needed
.SH DESCRIPTION
EOF
"$warpreel" --help | as_it_is
echo .SH COMMANDS
for command in $("$warpreel" --help | sed -n 's/^  \([a-z-]*\)  .*/\1/p'); do
    # A build with no viewer has no help for the viewer's commands.
    help=$("$warpreel" "$command" --help 2>/dev/null) || continue
    echo ".SS $command"
    printf '%s\n' "$help" | as_it_is
done
cat <<'EOF'
.SH EXIT STATUS
.TP
0
All is well.
.TP
1
The program failed, an error was found in it, or marks were lost.
.TP
2
warpreel could not do the job.
.SH FILES
.TP
.I ~/.cache/warpreel
Compiled programs. It may be deleted between runs.
.TP
.I PREFIX/share/warpreel
The manual, in docs; the labs; and the gallery, in kernels.
EOF
