# shellcheck shell=bash
# What the system tests share: a folder, checks, and a tmux of their own as the user's terminal.
set -euo pipefail
export LC_ALL=C.UTF-8
unset TMUX NO_COLOR

work=$(mktemp -d)
cleanups=()
# at_exit COMMAND
at_exit() { cleanups=("$1" "${cleanups[@]}"); }
clean_up() {
  local command
  for command in "${cleanups[@]}"; do eval "$command" 2>/dev/null || true; done
  rm -rf --one-file-system "$work"
}
trap clean_up EXIT

terminal() { tmux -u -f /dev/null -S "$work/terminal" "$@"; }
at_exit 'terminal kill-server'

# open_terminal COLUMNS ROWS COMMAND: replaces the last one. The screen stays when the command ends.
open_terminal() {
  terminal start-server \; set -s exit-empty off \; set -s escape-time 0 \; set -g status off \; \
    set -g default-terminal xterm-256color \; set -s set-clipboard on \; set -g default-shell /bin/bash
  terminal kill-session 2>/dev/null || true
  terminal new-session -d -x "$1" -y "$2" "$3; echo \"exit status \$?\"; sleep 600"
}

press() { terminal send-keys "$@"; }
# shellcheck disable=SC2120 # The tests pass flags.
screen_text() { terminal capture-pane -p "$@"; }
shows() { grep -qE -- "$1" <<<"$(screen_text)"; }
not() { ! "$@"; }

fail() {
  screen_text >&2 2>/dev/null || true
  echo "FAILED: $*" >&2
  exit 1
}

check() { "$@" || fail "$*"; }

# within SECONDS COMMAND...: fails unless the command succeeds in that time.
within() {
  local deadline=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < deadline)) || fail "${*:2}"
    sleep 0.1
  done
}
eventually() { within 60 "$@"; }

# prints PATTERN COMMAND...
prints() {
  local output
  output=$("${@:2}") && grep -qE -- "$1" <<<"$output"
}

# run_cases FUNCTION...: all of them, or those that match the pattern in ONLY.
run_cases() {
  local name
  for name in "$@"; do
    [[ $name =~ ${ONLY:-.} ]] || continue
    "$name"
    echo "ok: ${name//_/ }"
  done
}

# Opens the explorer with COMMAND, which names the demo trace, and drills into a slice.
explores() {
  open_terminal 100 30 "$1"
  eventually shows 'Summary\]'
  press 3
  eventually shows '^>.*█.*bindApplication'
  press Enter
  eventually shows 'filemap_fault'
  press q
  eventually shows 'exit status 0'
}
