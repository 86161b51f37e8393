# shellcheck shell=bash
# The part of ./dev that builds what is shipped: dist/ gets the static binaries and the .deb.
: "${root:?}"

cpus=(x86_64 aarch64)
most_bytes=5000000
static_libraries=(libprotobuf-c-dev libncurses-dev libsqlite3-dev zlib1g-dev libzstd-dev libpcre2-dev
  libxxhash-dev libiberty-dev libisal-dev libunistring-dev libjsmn-dev
  libarchive-dev nettle-dev liblzma-dev libbz2-dev)
# The first two hold the copyright files of their -dev packages; the rest are for tests.
sysroot_extras=(libtinfo6 libbz2-1.0 libcmocka-dev libcmocka0 libvterm-dev)

# The package of the C library that the compiler for a CPU links.
c_library() {
  case $1 in
    "$(uname -m)") echo libc6-dev ;;
    x86_64) echo libc6-dev-amd64-cross ;;
    aarch64) echo libc6-dev-arm64-cross ;;
  esac
}

# configure_static CPU
configure_static() {
  local cpu=$1 sysroot=$root/build-dist/sysroot-$1 compiler=gcc-${1/_/-}-linux-gnu
  [[ $cpu != "$(uname -m)" ]] || compiler=gcc
  need "$compiler" "$(c_library "$cpu")" cmake ninja-build pkg-config protobuf-c-compiler \
    make nasm dpkg-dev
  "$root/packaging/sysroot" "$cpu" "$sysroot" "${static_libraries[@]}" "${sysroot_extras[@]}"
  configure "build-dist/$cpu" --toolchain "$root/packaging/toolchain.cmake" --no-warn-unused-cli \
    -DTRACEDIG_CPU="$cpu" -DTRACEDIG_SYSROOT="$sysroot" -DTRACEDIG_STATIC=ON -DTRACEDIG_LIBDW=OFF \
    -DTRACEDIG_TESTS=ON
}

# build_static CPU
build_static() {
  local cpu=$1 out=$root/dist/tracedig-$1 bytes
  configure_static "$cpu"
  compile "build-dist/$cpu" tracedig
  mkdir -p "$root/dist"
  "$cpu-linux-gnu-strip" -o "$out" "$root/build-dist/$cpu/tracedig"
  "$root/packaging/notices" "$root/build-dist/sysroot-$cpu" "${static_libraries[@]}" \
    "$(c_library "$cpu")" "gcc-$("$cpu-linux-gnu-gcc" -dumpversion)-base" >"$out.NOTICES.txt"
  bytes=$(stat -c %s "$out")
  echo "dist/tracedig-$cpu: $bytes bytes"
  ((bytes < most_bytes)) || { echo "That is over the limit of $most_bytes." >&2 && exit 1; }
}

# dist [CPU...]
dist() {
  local cpu
  (($#)) || set -- "${cpus[@]}"
  for cpu in "$@"; do
    [[ " ${cpus[*]} " == *" $cpu "* ]] || wrong_usage
    build_static "$cpu"
  done
}

deb() {
  need dpkg-dev file
  build
  mkdir -p "$root/dist"
  rm -f "$root"/dist/*.deb "$root"/build/*.deb
  (cd "$root/build" && umask 022 && cpack >&2)
  mv "$root"/build/*.deb "$root/dist"
  (cd "$root" && echo dist/*.deb)
}
