# Bash completion for tenure-opt and tenure. It reads the words from the tools' own help, so it
# cannot fall behind. Where it offers nothing, Bash offers file names.

# The first column of the lists in a command's help: "check", "--all", "--format=text|sarif".
_tenure_listed() {
    "$@" --help 2>/dev/null | sed -n 's/^  \([^ ]\{1,\}\).*/\1/p'
}

_tenure() {
    local command=("${1/#\~\//$HOME/}") typed=$2 previous=$3 words
    if [[ ${1##*/} == tenure ]] && ((COMP_CWORD > 1)); then
        command+=("${COMP_WORDS[1]}")
    fi

    if [[ ${1##*/} == tenure ]] && ((COMP_CWORD == 1)); then
        words=$(_tenure_listed "${command[@]}")
        [[ $typed != -* ]] || words="--help --version"
    elif [[ $typed == -* ]]; then
        words=$(_tenure_listed "${command[@]}" | sed 's/\[.*//; s/=.*/=/')
    else
        # Bash makes a word of the "=" in a flag. Values in small letters are meant as they stand.
        [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
        words=$(_tenure_listed "${command[@]}" | while IFS='=' read -r flag values; do
            [[ $flag != "$previous" || $values == *[[:upper:]]* ]] || echo "${values//|/ }"
        done)
    fi

    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
    if [[ ${COMPREPLY[*]} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
    return 0
}

complete -o default -F _tenure tenure tenure-opt
