#!/usr/bin/env bash
# usage: installed.sh CASE. Installs BUILD_DIR in a temporary folder, moves it, and uses it as a user would.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
examples=$here/../../docs/examples
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$CMAKE" --install "$BUILD_DIR" --prefix "$work/before" >/dev/null
mv before prefix
lib=$work/prefix/$LIBDIR
export PKG_CONFIG_PATH=$lib/pkgconfig
read -ra flags <<<"$("$PKG_CONFIG" --cflags --libs bdsolve) -Wl,-rpath,$lib"

check_first() {
  [[ $(ldd "$1") == *"libbdsolve.so.${VERSION%%.*} => $lib/"* ]]
  diff <("$1") - <<<'info 0 0, L = [2 0; 1 3] and [3 0; -1 1]'
}

case_pkg_config() {
  "$PKG_CONFIG" --exact-version="$VERSION" bdsolve
  "$CC" -std=c99 -pedantic -Wall -Werror "$examples/first.c" "${flags[@]}" -o first
  check_first ./first
}

case_find_package() {
  cp "$here/consumer.cmake" CMakeLists.txt
  cp "$examples/first.c" .
  "$CMAKE" -B build -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix"
  "$CMAKE" --build build
  check_first build/first
}

case_runpath() {
  for library in "$lib/libbdsolve.so" "$BUILD_DIR/lib/libbdsolve.so"; do
    readelf -d "$library" | grep RUNPATH | grep -F "$CUDA_LIBRARY_DIR"
    # The library must load on a machine that has none of CUDA's.
    if readelf -d "$library" | grep -E 'NEEDED.*lib(cu|nv)'; then exit 1; fi
  done
}

"case_$1"
