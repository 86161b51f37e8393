# shellcheck shell=bash
# The part of ./dev that tries the product as it is shipped and used: ./dev check NAME.
: "${root:?}" "${shared:?}" "${jobs:?}"

check_ssh() {
  if [[ ! -x /usr/sbin/sshd ]]; then
    echo "Install openssh-server first. That is left to you, since it starts a service." >&2
    exit 1
  fi
  need openssh-client tmux screen netcat-openbsd pv python3
  build
  "$root/tests/system/ssh" "$root/build/tracedig"
}

check_install() {
  need tmux man-db zsh
  deb
  "$root/tests/system/install" "$root/build" "$root"/dist/*.deb
}

# check_device [CPU]
check_device() {
  local cpu=${1:-aarch64}
  need qemu-user-static bubblewrap tmux python3
  dist "$cpu"
  "$root/tests/system/device" "$cpu" "$root/dist/tracedig-$cpu" "$shared"
  compile "build-dist/$cpu" all
  env -i "$(command -v ctest)" --test-dir "$root/build-dist/$cpu" -j "$jobs" --output-on-failure \
    --no-tests=error
}

check_fresh() {
  need debootstrap tmux git
  deb
  "$root/tests/system/fresh" "$root" "$root"/dist/*.deb
}
