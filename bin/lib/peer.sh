# Builds hudi-peer if needed, and runs one of its commands.
# shellcheck shell=bash disable=SC2154

. "$root/bin/lib/common.sh"
. "$root/bin/lib/jdk.sh"

peer=$root/hudi-peer

peer_is_built() {
    local jars=("$peer"/target/hudi-peer-*.jar)
    [[ -f ${jars[0]} && -f $peer/target/built ]] &&
        [[ -z $(find "$root/pom.xml" "$peer/pom.xml" "$peer/src" -newer "$peer/target/built") ]]
}

build_peer() {
    lock_build
    if ! peer_is_built; then
        say "building hudi-peer"
        run_child maven --quiet package -DskipChecks --projects hudi-peer >&2 || fail "the build failed"
        touch "$peer/target/built"
    fi
    unlock_build
}

# Takes flags for the JVM, a main class and its arguments.
run_peer() {
    local jars
    use_utf8_locale
    use_jdk
    peer_is_built || build_peer
    jars=("$peer"/target/hudi-peer-*.jar)
    exec "$JAVA_HOME/bin/java" "@$peer/jvm.config" "-Dserver.command=$root/bin/server" -cp "${jars[0]}:$(<"$peer/target/classpath")" "$@"
}
