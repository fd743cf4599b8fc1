#!/usr/bin/env bash
# usage: exports.sh LIBRARY INCLUDE_FOLDER. The library exports what the headers declare, and nothing else.
set -euo pipefail
declared=$(cat "$2"/bdsolve/*.h | tr '\n' ' ' | grep -oP 'BD_API [^#(;]*\b\Kbd\w+(?=\()' | sort)
[[ $declared == *bdCreate* ]]
diff <(echo "$declared") <(nm -D --defined-only "$1" | awk '{ print $3 }' | sort)
