# Builds the plugin and the server, and installs them in a folder named after their sources.
# A finished installation never changes, so a rebuild does not disturb a running server.
# shellcheck shell=bash disable=SC2154

installations=$root/target/installations

sample_tables() {
    grep -v -e '^#' -e '^$' "$root/etc/sample-tables.txt"
}

source_fingerprint() (
    cd "$root" || exit
    {
        find pom.xml .mvn src/main bin/lib/install.sh etc/sample-tables.txt -type f -exec cksum {} +
        find reader-core trino-hudi-mor testing/local-server -maxdepth 1 -name pom.xml -exec cksum {} +
        find reader-core/src trino-hudi-mor/src testing/local-server/src -path '*/src/test' -prune -o -type f -exec cksum {} +
        sample_tables | while read -r _ source; do cksum "testing/corpus/tables/$source.zip"; done
    } | LC_ALL=C sort | cksum | tr ' ' -
)

# Sets $installation, and marks it as in use for as long as this process lives.
claim_installation() {
    local fingerprint
    fingerprint=$(source_fingerprint)
    installation=$installations/$fingerprint
    mkdir -p "$installations/users" 2>/dev/null || fail "cannot write to $installations"
    echo "$fingerprint" >"$installations/users/$$"
}

remove_unused_installations() {
    local path
    for path in "$installations"/users/*; do
        kill -0 "${path##*/}" 2>/dev/null || rm -f "$path"
    done
    for path in "$installations"/[0-9]*; do
        grep -qsxF "${path##*/}" "$installations"/users/* || rm -rf "$path"
    done
}

show_build_progress() {
    local line downloads=0
    while IFS= read -r line; do
        case $line in
            *'] Building '*'['*/*']') line=${line#*Building }; say "  ${line%% *}" ;;
            *'] Downloaded from '*) ((++downloads % 100)) || say "  downloaded $downloads files" ;;
        esac
    done
}

package_modules() {
    (maven package -DskipChecks -Dmaven.test.skip --projects trino-hudi-mor,testing/local-server --also-make) 2>&1 | tee "$1" | show_build_progress
}

unpack() {
    mkdir -p "$2" && cd "$2" && exec "$JAVA_HOME/bin/jar" --extract --file "$1"
}

build_into() {
    local destination=$1 log=$root/target/build.log name source
    say "building (the first build downloads its dependencies, which takes a few minutes)"
    rm -rf "$destination" "$root/testing/local-server/target/lib" "$root"/trino-hudi-mor/target/trino-hudi-mor-*.zip
    if ! run_child package_modules "$log"; then
        grep -m 20 '^\[ERROR\]' "$log" >&2 || tail -n 20 "$log" >&2
        fail "the build failed; see $log"
    fi
    run_child unpack "$root"/trino-hudi-mor/target/trino-hudi-mor-*.zip "$destination/plugin"
    mv "$root"/testing/local-server/target/{lib,trino-cli.jar} "$destination"
    cp "$root/testing/local-server/target/local-server.jar" "$destination"
    while read -r name source; do
        run_child unpack "$root/testing/corpus/tables/$source.zip" "$destination/warehouse/samples/$name"
    done < <(sample_tables)
}

install_if_changed() {
    local built
    claim_installation
    [[ -d $installation ]] && return
    lock_build
    claim_installation
    until [[ -d $installation ]]; do
        built=$installation
        remove_unused_installations
        build_into "$installations/partial"
        claim_installation
        # After an edit during the build, nothing says which sources went into it
        if [[ $installation == "$built" ]]; then
            mv "$installations/partial" "$installation"
        fi
    done
    unlock_build
}
