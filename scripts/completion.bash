# shellcheck shell=bash
# Completion for warpreel. Commands, options and their choices are read from its --help.

_warpreel_choices() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]}
    if ((COMP_CWORD == 1)); then
        "$program" --help | sed -n 's/^  \([a-z-]*\)  .*/\1/p'
        echo --help --version
    elif [[ $word == -* ]]; then
        "$program" "$command" --help | grep -oE '(^|[ [])--?[a-z][a-z-]*' | tr -d ' ['
        echo --help
    elif [[ $previous == -* ]]; then
        "$program" "$command" --help | grep -oE -- "$previous [a-z0-9-]+(\|[a-z0-9-]+)+" |
            cut -d ' ' -f 2 | tr '|' ' '
    elif [[ $command == exec ]]; then
        echo make cmake nvcc
    elif [[ $command == quiz ]]; then
        "$program" quiz --list | awk '{ print $1 }'
    elif [[ $command == demo ]]; then
        "$program" demo --list | cut -d ' ' -f 1
    elif [[ $command =~ ^(kit|check-lab)$ || ($command =~ ^(grade|starter|bundle|class)$ && $COMP_CWORD == 2) ]]; then
        "$program" grade --list | cut -d ' ' -f 1
    fi
}

_warpreel() {
    local choices
    choices=$(_warpreel_choices "$@" 2>/dev/null)
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$2" | sort -u)
}

# Where nothing fits, bash offers files.
complete -o default -F _warpreel warpreel
