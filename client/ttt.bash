# Bash completion for ttt and ttt-server. Commands and options are read from --help.

# _ttt_reply COMPGEN_ARGUMENT...
_ttt_reply() { mapfile -t COMPREPLY < <(compgen "$@"); }

# _ttt_paths COMPGEN_ARGUMENT...
_ttt_paths() {
  compopt -o filenames 2>/dev/null
  _ttt_reply "$@"
}

_ttt() {
  local program=${1/#\~\//$HOME/} word=$2 previous=$3 command=() help
  local levels='random casual careful best'
  COMPREPLY=()
  # Bash splits --option=value into three words.
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word == = ]] && word=
  [[ $program != *ttt-server ]] && ((COMP_CWORD > 1)) && command=("${COMP_WORDS[1]}")
  help=$("$program" "${command[@]}" --help 2>/dev/null) || return 0
  help=${help%%Examples:*}

  case $previous in
  --variant) _ttt_reply -W 'classic ultimate ultimate-majority' -- "$word" ;;
  --first) _ttt_reply -W 'x alternate' -- "$word" ;;
  --as) _ttt_reply -W 'x o' -- "$word" ;;
  --format) _ttt_reply -W 'rounds arena' -- "$word" ;;
  --style) _ttt_reply -W 'letters grid' -- "$word" ;;
  --level) _ttt_reply -W "$levels" -- "$word" ;;
  --vs | --against)
    # Files would bury the levels, so they are offered once something is typed.
    if [[ $word && ${command[0]} =~ ^(local|arena)$ ]]; then
      _ttt_paths -f -W "$levels" -- "$word"
    elif [[ ${command[0]} != standings ]]; then
      _ttt_reply -W "$levels" -- "$word"
    fi
    ;;
  --log-level) _ttt_reply -W 'debug info warn error off' -- "$word" ;;
  --db | --csv | --gradebook | --record | --file | --exec | --main | --with) _ttt_paths -f -- "$word" ;;
  --report) _ttt_paths -d -- "$word" ;;
  *)
    if [[ $previous == --* && $help == *"  $previous "[[:upper:]]* ]]; then
      return 0 # A number or a name comes next.
    elif [[ $word == -* || $program == *ttt-server ]]; then
      _ttt_reply -W "$(sed -nE 's/^ +(-h, *)?(--[a-z-]+).*/\2/p' <<<"$help")" -- "$word"
    elif ((COMP_CWORD == 1)); then
      _ttt_reply -W "$(sed -nE 's/^  ([a-z]+)  .*/\1/p' <<<"$help")" -- "$word"
    elif [[ ${command[0]} == check || $3 == = ]]; then
      _ttt_paths -f -- "$word"
    elif [[ ${command[0]} == class ]]; then
      _ttt_paths -d -- "$word"
    elif [[ ${command[0]} == arena ]]; then
      _ttt_paths -f -W "$levels" -- "$word"
    elif [[ $help == *HOST* ]]; then
      _ttt_reply -A hostname -- "$word"
    fi
    ;;
  esac
  return 0
}

complete -F _ttt ttt ttt-server
