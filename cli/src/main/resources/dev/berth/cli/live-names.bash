
# Completes the names of a live pool's workloads, nodes and pools, and leaves the rest to the function above.
function _berth_kind_of_name() {
  local previous=${COMP_WORDS[COMP_CWORD-1]} command=${COMP_WORDS[1]}
  case $previous in
    --pool) echo pools; return ;;
    --node | --not) [[ $command == agent || $command == ingest ]] || echo nodes; return ;;
    --to) [[ $command != move ]] || echo nodes; return ;;
    --after) echo workloads --kind job; return ;;
    --workload) echo workloads; return ;;
    --json | --wait | --no-wait | --dry-run) ;;
    -* | =) return ;;
  esac
  [[ $COMP_CWORD -gt 1 && ${COMP_WORDS[COMP_CWORD]} != -* ]] || return
  case $command in
    cordon | drain | activate | fence | fenced) echo nodes ;;
    broken | mended) [[ $COMP_CWORD -ne 2 ]] || echo nodes ;;
    stop | start | clear | remove | why | history | minimize) echo workloads ;;
    wait | cancel) echo workloads --kind job ;;
    scale) [[ $COMP_CWORD -ne 2 ]] || echo workloads ;;
    move) if [[ $COMP_CWORD -eq 2 ]]; then echo workloads; else echo nodes; fi ;;
    rollout) [[ $COMP_CWORD -eq 2 ]] || echo workloads ;;
    get)
      case $COMP_CWORD:${COMP_WORDS[2]} in
        2:*) echo kinds ;;
        *:workload | *:workloads | *:instances) echo workloads ;;
        *:node | *:nodes | *:devices) echo nodes ;;
      esac ;;
  esac
}

function _berth_names() {
  local -a options=()
  local i value
  for ((i = 2; i < ${#COMP_WORDS[@]} - 1; i++)); do
    case ${COMP_WORDS[i]} in
      --pool | --bootstrap-server | --schema-registry | --command-config | --topic-prefix | --journal)
        [[ $((i + 1)) -ne $COMP_CWORD ]] || continue
        options+=("${COMP_WORDS[i]}")
        [[ ${COMP_WORDS[i+1]} != = ]] || i=$((i + 1))
        i=$((i + 1))
        value=${COMP_WORDS[i]}
        # Bash cuts an address at its colons.
        while [[ ${COMP_WORDS[i+1]-} == : ]]; do
          value+=:${COMP_WORDS[i+2]-}
          i=$((i + 2))
        done
        options+=("$value") ;;
    esac
  done
  "${COMP_WORDS[0]}" get "$@" --output name "${options[@]}" 2>/dev/null
}

function _complete_berth_live() {
  local kind name
  kind=$(_berth_kind_of_name)
  COMPREPLY=()
  if [[ -z $kind ]]; then
    _complete_berth
  elif [[ $kind == kinds ]]; then
    COMPREPLY=($(compgen -W "workloads workload instances nodes node devices pools policy all" -- "${COMP_WORDS[COMP_CWORD]}"))
  else
    # A name is a user's text, so it goes through no compgen, which would expand it.
    while IFS= read -r name; do
      name=$(printf %q "$name")
      [[ $name != "${COMP_WORDS[COMP_CWORD]}"* ]] || COMPREPLY+=("$name")
    done < <(_berth_names $kind)
  fi
}

complete -F _complete_berth_live -o default berth
