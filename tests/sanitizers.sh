#!/usr/bin/env bash
# usage: sanitizers.sh [-t SECONDS] [GLOB...]
# Runs every kernel family under compute-sanitizer's four tools, from the folder that holds bdsolve_tests.
# The parts are named TOOL-WORK-TYPES, and the globs pick some. -t limits the run. Each part's output, with the
# kernels that it launched, goes to a file in $SANITIZER_LOGS (default: sanitizer-logs).
set -uf
limit=600
[[ ${1:-} == -t ]] && limit=$2 && shift 2
globs=("${@:-*}") logs=${SANITIZER_LOGS:-sanitizer-logs} parts=()
mkdir -p "$logs"
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 BDSOLVE_PROFILE=1

# Prints the command for WORK and TYPES. The shapes are the least that reach each family and its ragged edges.
work() {
  local type calls="bench/bdsolve_bench --no-vendor --once --type $2"
  case $1 in
    cholesky)
      echo "$calls potrf 37x3 37x7 --plan thread --uplo l,u + potrf 5x15 5x30 3x37 2x45 1x90 1x161 --plan all --uplo l,u"
      echo "+ potrf 2x270 --math default,fast + potrf 1x270 --portable"
      ;;
    solves)
      echo "$calls potrs 9x3 3x19 --plan lanes --nrhs 1,19 + potrs 1x150 --plan all --nrhs 1,19"
      echo "+ potrs 2x70..140/70 --plan packed --nrhs 19 --calls grouped"
      ;;
    small)
      echo "$calls syevd 37x3 37x9 --plan thread --jobz v,n + syevd 9x12 3x19 1x30 --plan columns --jobz v,n"
      echo "+ syevd 1x61 1x130 --plan columns"
      ;;
    graded) echo "./bdsolve_tests cuda --small --plan thread syevd/graded/$2" ;;
    pipeline) echo "$calls syevd 1x132 --plan pipeline + syevd 1x20 --plan pipeline --jobz n" ;;
    two_stages) echo "$calls syevd 1x165 --plan two_stage + syevd 1x70 --plan two_stage --portable" ;;
    portable) echo "$calls syevd 1x290 --portable" ;;
    vendor) echo "$calls syevd 3x19 --plan cusolver" ;;
    busy) echo "$calls potrf 67x140 --plan tiles1 + syevd 67x70 --plan pipeline" ;;
    clusters) echo "$calls syevd 40x200 8x300" ;;
    crowds) # Too slow for racecheck.
      echo "$calls syevd 133x30 133x38 133x60 133x68 133x90 40x200 8x300 1x1400 + syevd 133x70 --plan pipeline"
      echo "+ potrf 140x300 1x1400 --plan tiles1,tiles2 + potrf 900x70 1600x40 --plan strips"
      ;;
    fast) echo "$calls syevd 60x500 --plan pipeline --math fast + syevd 16x800 --plan pipeline --math fast --jobz n" ;; # Too slow for racecheck.
    composed)
      echo ./bdsolve_tests cuda --small --plan table
      for type in ${2//,/ }; do echo {posv,trtrs,potri,pologdet,potrfJitter,sygvd,sygvdx,sypow}"/sweep/$type/1-34" "posv/crowded/$type"; done
      ;;
    subsets_*) echo "./bdsolve_tests cuda --small syevdx/ranges/$2/${1#*_}" ;;
    classes) echo "$calls syevd 3x5..25/10 2x130..134/4 --calls grouped" ;;
    mixed_*)
      echo ./bdsolve_tests cuda --small --plan table
      echo "grouped/${1#*_}/"{tiny,medium,large,crowd}"/$2"
      ;;
    triangles)
      echo ./bdsolve_tests cuda --small
      for type in ${2//,/ }; do echo "trsm/sweep/$type/"{1-34,161-400} "potri/graded/$type/161-400"; done
      ;;
  esac
}

# start TOOL WORK TYPES...
start() {
  local tool=$1 kind=$2 types name glob command options=(--kernel-name kns=2bd4cuda)
  [[ $tool != initcheck ]] || options=() # It must see every write.
  # synccheck's table must be far larger than the number of barriers, or it ends the launch. The size that many
  # clusters need takes too much memory for the other kernels.
  case $tool-$kind in
    synccheck-clusters) options=(--kernel-name kns=ClusterExchange --num-cuda-barriers 65536) ;;
    synccheck-fast) options=(--kernel-name kns=latrd --num-cuda-barriers 65536) ;;
    synccheck-crowds) options+=(--kernel-name-exclude kns=ClusterExchange --num-cuda-barriers 4096) ;;
    synccheck-*) options+=(--num-cuda-barriers 4096) ;;
  esac
  for types in "${@:3}"; do
    name=$tool-$kind-${types//,/}
    for glob in "${globs[@]}"; do
      # shellcheck disable=SC2053  # It is a pattern.
      [[ $name == $glob ]] || continue
      parts+=("$name")
      while (($(jobs -rp | wc -l) >= 2 * $(nproc --all))); do wait -n; done
      read -d '' -ra command < <(work "$kind" "$types")
      {
        timeout -k 1 $((limit > SECONDS ? limit - SECONDS : 1)) compute-sanitizer --tool "$tool" --error-exitcode 99 "${options[@]}" "${command[@]}"
        echo "status $? after $SECONDS s"
      } >"$logs/$name.log" 2>&1 &
      break
    done
  done
}

# The slowest start first.
for tool in racecheck memcheck synccheck initcheck; do
  start "$tool" classes z
  for kind in mixed_{sypow,syevd,potrs,potrf} subsets_{35-160,1-34} composed triangles graded; do start "$tool" "$kind" z s; done
  for kind in portable busy vendor; do start "$tool" "$kind" s; done
  for kind in cholesky solves small pipeline two_stages; do
    if [[ $tool == racecheck ]]; then start "$tool" "$kind" s d c z; else start "$tool" "$kind" s,d,c,z; fi
  done
  [[ $tool != racecheck ]] || continue
  start "$tool" crowds s,z
  start "$tool" fast s
done
start synccheck clusters s,z
wait

((${#parts[@]})) || { echo "sanitizers.sh: no part matches ${globs[*]}" >&2 && exit 2; }
status=0
for name in "${parts[@]}"; do
  last=$(tail -1 "$logs/$name.log")
  echo "$name: $last; $(grep -o '[A-Z]* SUMMARY.*' "$logs/$name.log")"
  [[ $last == "status 0 "* ]] || status=1
done
exit $status
