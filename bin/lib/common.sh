# Errors, child processes and the build lock. The script that loads this has set $root.
# shellcheck shell=bash disable=SC2154

program=${0##*/}

say() {
    printf '%s: %s\n' "$program" "$*" >&2
}

fail() {
    say "$@"
    exit 1
}

usage_error() {
    say "$* (see --help)"
    exit 2
}

# Java takes the encoding of file names and arguments from the locale, and no flag overrides it.
use_utf8_locale() {
    local candidate
    [[ $(locale charmap 2>&1) == UTF-8 ]] && return
    for candidate in C.UTF-8 en_US.UTF-8 $(locale -a 2>/dev/null | grep -i 'utf-*8'); do
        if [[ $(LC_ALL=$candidate locale charmap 2>&1) == UTF-8 ]]; then
            export LC_ALL=$candidate
            return
        fi
    done
    export LC_ALL=C.UTF-8
}

descendants() {
    local pid
    for pid in $(ps -A -o pid= -o ppid= | awk -v parent="$1" '$2 == parent { print $1 }'); do
        echo "$pid"
        descendants "$pid"
    done
}

stop_child_and_exit() {
    trap '' HUP INT TERM
    if [[ -n ${child:-} ]]; then
        # shellcheck disable=SC2046
        kill -TERM "$child" $(descendants "$child") 2>/dev/null || true
        wait "$child" 2>/dev/null || true
    fi
    exit "$1"
}

trap 'stop_child_and_exit 129' HUP
trap 'stop_child_and_exit 130' INT
trap 'stop_child_and_exit 143' TERM

# Runs a long command in the background, because bash holds traps back during a foreground one.
run_child() {
    local status=0
    "$@" 9>&- &
    child=$!
    wait "$child" || status=$?
    child=
    return "$status"
}

try_lock() {
    if command -v flock >/dev/null; then
        flock -n 9
    else
        perl -MFcntl=:flock -e 'exit !flock(STDIN, LOCK_EX | LOCK_NB)' <&9
    fi
}

# Two builds in one checkout would overwrite each other's files. The lock dies with its holder.
lock_build() {
    command -v flock >/dev/null || command -v perl >/dev/null || fail "install flock (util-linux) or perl"
    mkdir -p "$root/target" 2>/dev/null && [[ -w $root/target ]] || fail "cannot write to $root/target"
    exec 9>>"$root/target/build.lock"
    try_lock && return
    say "waiting for another build in this checkout"
    until try_lock; do
        run_child sleep 1
    done
}

unlock_build() {
    exec 9>&-
}

maven() {
    cd "$root" && exec ./mvnw --batch-mode "$@"
}
