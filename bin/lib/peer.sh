# Builds a module that uses Hudi's own libraries if needed, and runs one of its commands.
# shellcheck shell=bash disable=SC2154

. "$root/bin/lib/common.sh"
. "$root/bin/lib/jdk.sh"

module_is_built() {
    local module=$root/$1
    local jars=("$module"/target/*.jar)
    [[ -f ${jars[0]} && -f $module/target/built ]] &&
        [[ -z $(find "$root/pom.xml" {"$module","$root"/testing/{child-process,hudi-peer}}/{pom.xml,src} -newer "$module/target/built") ]]
}

build_module() {
    lock_build
    if ! module_is_built "$1"; then
        say "building $1"
        run_child maven --quiet package -DskipChecks -Dmaven.test.skip --projects "$1" --also-make >&2 || fail "the build failed"
        touch "$root/$1/target/built"
    fi
    unlock_build
}

# Takes the module's folder, flags for the JVM, a main class and its arguments.
run_module() {
    local module=$1 jars
    shift
    use_utf8_locale
    use_jdk
    module_is_built "$module" || build_module "$module"
    jars=("$root/$module"/target/*.jar)
    exec "$JAVA_HOME/bin/java" "@$root/testing/hudi-peer/jvm.config" "-Dserver.command=$root/bin/server" -cp "${jars[0]}:$(<"$root/$module/target/classpath")" "$@"
}
