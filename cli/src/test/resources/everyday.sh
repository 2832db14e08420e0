#!/usr/bin/env bash
# A day's work on the guides' practice pool, judged by exit codes alone. It needs berth on the PATH.
set -euo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR

fails() {
    local code=0
    "$@" || code=$?
    [[ $code == 1 ]]
}

berth apply --wait - <<'END'
workloads:
  - {name: pair, instances: 2, spread: node, minReady: 1s, demand: {cpu: 1}, run: {command: [sleep, "901"]}}
  - {name: single, maxSurge: 1, minReady: 1s, demand: {cpu: 1}, run: {command: [sleep, "902"]}}
END
touch services-are-up

for node in a b c; do
    berth drain $node --wait --timeout 1m --note 'kernel upgrade'
    berth activate $node
done

for service in pair single; do
    fails berth apply --wait --timeout 1m - <<<"patch: [{name: $service, run: {command: [ls, /no/such/version]}}]"
    fails berth rollout status $service
    berth rollout undo $service
    berth rollout status $service --timeout 1m
done

first=$(berth submit --demand cpu=1 -- echo first)
second=$(berth submit --after "$first" -- ls /no/such/input)
third=$(berth submit --after "$second" -- echo third)
fails berth wait "$third" --timeout 1m
fails berth wait "$second"
berth wait "$first"

rm services-are-up
berth remove pair single "$second" "$third" --wait
