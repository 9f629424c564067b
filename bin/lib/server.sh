# The options that bin/server and bin/sql share, and the command that they lead to.
# shellcheck shell=bash disable=SC2154,SC2034

. "$root/bin/lib/common.sh"
. "$root/bin/lib/jdk.sh"
. "$root/bin/lib/install.sh"

warehouse=
heap=
port=
catalog_properties=()
other_arguments=()

server_options_help='  --warehouse DIR             a folder of schemas, a folder of tables or one table;
                              the last two appear in schema "default"
                              (default: sample tables in schema "samples");
                              or a location such as s3://bucket/lake, whose store
                              needs its properties in --catalog-property
  --heap SIZE                 the Java heap, such as 1G or 1500M
                              (default: a third of memory, from 1G to 8G)
  --catalog-property KEY=VAL  a property of catalog "hudi"; may be repeated
  -h, --help                  show this help

Environment:
  HUDI_MOR_JVM_OPTIONS        more flags for the JVM of the server, separated by spaces'

set_option() {
    case $1 in
        --warehouse)
            if [[ $2 =~ ^[a-z0-9]+:// ]]; then
                warehouse=$2
                return
            fi
            [[ -d $2 ]] || fail "the warehouse is not a folder: $2"
            [[ -r $2 && -x $2 ]] || fail "the warehouse is not readable: $2"
            [[ $2 == /* ]] && warehouse=$2 || warehouse=$PWD/$2
            ;;
        --heap)
            [[ $2 =~ ^[1-9][0-9]*[GgMm]$ ]] || usage_error "--heap needs a size such as 1G or 1500M, not '$2'"
            heap=$2
            ;;
        --port)
            [[ $2 =~ ^[1-9][0-9]{0,4}$ ]] && (($2 <= 65535)) || usage_error "--port needs a number from 1 to 65535, not '$2'"
            port=$2
            ;;
        --catalog-property)
            [[ $2 == [!=]*=* ]] || usage_error "--catalog-property needs KEY=VALUE"
            catalog_properties+=("$2")
            ;;
    esac
}

# Leaves what is not ours in $other_arguments.
parse_options() {
    while (($#)); do
        case $1 in
            -h | --help)
                usage
                exit
                ;;
            --warehouse=* | --heap=* | --port=* | --catalog-property=*) set_option "${1%%=*}" "${1#*=}" ;;
            --warehouse | --heap | --port | --catalog-property)
                (($# > 1)) || usage_error "$1 needs a value"
                set_option "$1" "$2"
                shift
                ;;
            *) other_arguments+=("$1") ;;
        esac
        shift
    done
}

default_heap() {
    local bytes limit megabytes
    bytes=$(sysctl -n hw.memsize 2>/dev/null) || bytes=$(($(getconf _PHYS_PAGES) * $(getconf PAGE_SIZE)))
    limit=$(cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null) || true
    if [[ $limit =~ ^[0-9]+$ ]] && ((limit < bytes)); then
        bytes=$limit
    fi
    megabytes=$((bytes / 3 / 1024 / 1024))
    echo "$((megabytes < 1024 ? 1024 : megabytes > 8192 ? 8192 : megabytes))M"
}

# Builds if needed, and sets $server_command, which must run in $root: Trino looks for etc/ there.
prepare_server() {
    local extra_flags relative
    use_utf8_locale
    use_jdk
    install_if_changed
    read -r -d '' -a extra_flags <<<"${HUDI_MOR_JVM_OPTIONS:-}" || true
    # Trino splits plugin.dir at commas, which the checkout's own path may have
    relative=${installation#"$root"/}
    server_command=(
        "$JAVA_HOME/bin/java" @etc/jvm.config "-Xmx${heap:-$(default_heap)}"
        -Dconfig=etc/config.properties "-Dplugin.dir=$relative/plugin" ${port:+"-Dhttp-server.http.port=$port"}
        ${extra_flags[@]+"${extra_flags[@]}"}
        -cp "$relative/lib/*:$relative/local-server.jar" io.hudimor.server.LocalServer
        "${warehouse:-$installation/warehouse}" ${catalog_properties[@]+"${catalog_properties[@]}"}
    )
}
