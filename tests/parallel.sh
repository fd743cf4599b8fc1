#!/usr/bin/env bash
# usage: parallel.sh [-j PROCESSES] [-t SECONDS] [-w 'WRAPPER'] [bdsolve_tests options] [GLOB...]
# Runs the CUDA tests of ./bdsolve_tests (or $PROGRAM) in a few processes that share a queue, which saves CTest's
# start of CUDA for each test. Prints the failures, the slowest tests and a count. -t limits the whole run, and
# -w names a program such as compute-sanitizer to run them under. $SUITE_LOG names a file for the whole output,
# and BACKEND=host runs the host tests instead.
set -uf
processes=8 limit=600 wrapper=()
while [[ ${1:-} == -[jtw] ]]; do
  case $1 in
    -j) processes=$2 ;;
    -t) limit=$2 ;;
    -w) read -ra wrapper <<<"$2" ;;
  esac
  shift 2
done
program=("${PROGRAM:-./bdsolve_tests}" "${BACKEND:-cuda}")
names=$("${program[@]}" --list "$@") || exit
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/queue"
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

# Returns whether the process was cut short by one test, so that another should take its place.
run() {
  local log=$1 status
  ((SECONDS < limit)) || return 1
  timeout -k 1 -s ALRM $((limit - SECONDS)) "${wrapper[@]}" "${program[@]}" "${@:2}" >"$log.last" 2>&1
  status=$?
  cat "$log.last" >>"$log"
  ((status == 0 || status == 77)) && return 1
  echo "FAILURE: a process ended with status $status" >>"$log"
  grep -q '^\[ RUN' "$log.last"
}

shared=$(grep -vc '^exclusive/' <<<"$names")
for ((i = 0; i < processes && i < shared; ++i)); do
  while run "$work/$i.log" --queue "$work/queue" --except exclusive "$@"; do :; done &
done
wait
mapfile -t exclusive < <(grep '^exclusive/' <<<"$names")
((${#exclusive[@]} == 0)) || [[ $* == *--small* ]] || run "$work/exclusive.log" "${exclusive[@]}"

find "$work" -name '*.log' -exec cat {} + >"$work/all"
[[ -z ${SUITE_LOG:-} ]] || cp "$work/all" "$SUITE_LOG"
grep -vE '^(\[|RESULT |SKIPPED )|COMPUTE-SANITIZER$|SUMMARY: 0 |^ *$|SKIPPED TEST' "$work/all" | cut -c1-330 | head -"${SUITE_LINES:-60}"
grep '^RESULT' "$work/all" | sort -rnk3 | awk 'NR <= 4 { printf "%s %s s, ", $4, $3 } END { print "are the slowest" }'
grep '^RESULT failed' "$work/all" | cut -d' ' -f4 | sort | xargs -r echo failed:
passed=$(grep -c '^RESULT passed' "$work/all")
skipped=$(grep -c '^RESULT skipped' "$work/all")
echo "$passed passed and $skipped skipped of $(wc -l <<<"$names") in $SECONDS s"
! grep -qE '^FAILURE|SUMMARY: [1-9]' "$work/all"
