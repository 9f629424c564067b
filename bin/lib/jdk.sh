# Finds or fetches the JDK that Trino needs.
# shellcheck shell=bash

jdk_version=25
fetched_jdk=${XDG_CACHE_HOME:-${HOME:-$root/target}/.cache}/trino-hudi-mor/jdk-$jdk_version

use_jdk_if_right() {
    [[ -x $1/bin/javac ]] && grep -qs "^JAVA_VERSION=\"${jdk_version}[.\"]" "$1/release" || return 1
    JAVA_HOME=$(CDPATH='' cd -- "$1" && pwd)
    export JAVA_HOME
}

find_jdk() {
    local candidate javac home=${HOME:-}
    javac=$(readlink -f "$(command -v javac)" 2>/dev/null) || true
    for candidate in "${JAVA_HOME:-}" "${javac%/bin/javac}" \
        /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
        {"$home",}/Library/Java/JavaVirtualMachines/*/Contents/Home \
        {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        "$home"/{.sdkman/candidates/java,.jdks,.asdf/installs/java,.local/share/mise/installs/java}/* \
        "$fetched_jdk/lib/jvm"; do
        use_jdk_if_right "$candidate" && return
    done
    return 1
}

fetch_jdk() {
    local installer log=$root/target/jdk.log
    installer=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    lock_build
    if ! find_jdk; then
        say "no JDK $jdk_version found; fetching one into $fetched_jdk"
        rm -rf "$fetched_jdk"
        run_child "$installer" create --yes --prefix "$fetched_jdk" --override-channels --channel conda-forge "openjdk=$jdk_version" >"$log" 2>&1 ||
            say "that failed; see $log"
    fi
    unlock_build
    find_jdk
}

use_jdk() {
    find_jdk || fetch_jdk || fail "install JDK $jdk_version (Temurin $jdk_version, for example), or set JAVA_HOME to one"
}
