#!/bin/sh
# Stands in for the Pacemaker tool by whose name it is called, as far as resource agents use that.
# It reads the files that the Berth agent keeps in $BERTH_CLUSTER, and adds each write to $BERTH_WRITES
# in the same form: section, owner, name and, unless it is deleted, value, with tabs between them.

tool=${0##*/}
tab='	'
newline='
'
# Pacemaker's exit codes.
USAGE=64 NOT_CONNECTED=102 NO_SUCH=105

fail() {
    printf '%s: %s\n' "$tool" "$2" >&2
    exit "$1"
}

unsupported() {
    fail $NOT_CONNECTED "not connected to Pacemaker, and Berth has no stand-in for: $*"
}

# Spells $node as the agent does. Pacemaker ignores its case.
find_node() {
    [ "$node" = "$BERTH_UNAME" ] && return
    found=$(NODE=$node awk '
        $2 "" == ENVIRON["NODE"] { found = $2; exit }
        tolower($2) == tolower(ENVIRON["NODE"]) { found = $2 }
        END { print found }' "$BERTH_CLUSTER/nodes")
    [ -n "$found" ] || fail $NO_SUCH "there is no node $node that has had an instance of a resource with peers"
    node=$found
}

# Prints the value, or fails. What this action has written comes last, and so counts.
look_up() {
    set -- "$BERTH_CLUSTER/attributes"
    [ ! -e "$BERTH_WRITES" ] || set -- "$@" "$BERTH_WRITES"
    SECTION=$section OWNER=$owner NAME=$name awk -F "$tab" '
        ($1 == "crm_config") == (ENVIRON["SECTION"] == "crm_config") &&
                $2 "" == ENVIRON["OWNER"] && $3 "" == ENVIRON["NAME"] {
            found = NF > 3
            value = substr($0, length($1 $2 $3) + 4)
        }
        END { if (found) print value; exit !found }' "$@"
}

write() {
    case $name in *"$tab"* | *"$newline"*) fail $USAGE "a name cannot have a tab or a line break" ;; esac
    case $value in *"$newline"*) fail $USAGE "a value cannot have a line break" ;; esac
    if [ ${#name} -gt 253 ] || [ ${#value} -gt 4096 ]; then
        fail $USAGE "a name may have 253 characters, and a value 4096"
    fi
    line=$section$tab$owner$tab$name
    [ "$command" = delete ] || line=$line$tab$value
    printf '%s\n' "$line" >>"$BERTH_WRITES"
}

# Gives an option's meaning in $key, and says whether it has a value.
option() {
    case $tool:$1 in
    *:-n | *:--name | *:--attr-name) key=name ;;
    *:-N | *:--node | crm_*:-U | *:--uname) key=node ;;
    *:-v | *:--update | *:--attr-value | attrd_updater:-[UB] | *:--update-both) key=update ;;
    crm_*:-l | crm_*:--lifetime | crm_*:-t | *:--type) key=section ;;
    crm_attribute:-d | *:--default) key=default ;;
    crm_master:-r | *:--resource) key=resource ;;
    *:-[ilsdS] | *:--id | *:--attr-id | *:--set | *:--set-name | *:--section | *:--delay | *:--lifetime) key=ignored ;;
    *)
        case $tool:$1 in
        *:-D | *:--delete | *:--delete-attr) key=delete ;;
        *:-G | *:--query | *:--get-value | attrd_updater:-Q) key=query ;;
        *:-[qQ] | *:--quiet) key=quiet ;;
        crm_attribute:-p | *:--promotion) key=promotion ;;
        *:-A | *:--all) key=all ;;
        *:-[YR] | *:--update-delay | *:--refresh) key=nothing ;;
        *:-[pV] | *:--private | *:--verbose) key=ignored ;;
        *) unsupported "$1" ;;
        esac
        return 1
        ;;
    esac
}

read_options() {
    command=query section='' node='' name='' value='' quiet='' all='' resource='' has_default='' promotion=''
    while [ $# -gt 0 ]; do
        word=$1 given='' attached=''
        shift
        case $word in
        --*=*) given=${word#*=} word=${word%%=*} attached=long ;;
        -[!-]?*) given=${word#-?} word=${word%"$given"} attached=short ;;
        esac
        if option "$word"; then
            if [ -z "$attached" ]; then
                [ $# -gt 0 ] || fail $USAGE "$word needs a value"
                given=$1
                shift
            fi
        elif [ "$attached" = short ]; then
            set -- "-$given" "$@"
            given=''
        elif [ $key = promotion ] && [ -z "$attached" ] && [ $# -gt 0 ] && [ "${1#-}" = "$1" ]; then
            given=$1
            shift
        fi
        case $key in
        name) name=$given ;;
        node) node=$given ;;
        section) section=$given ;;
        update) command=update value=$given ;;
        delete | query | nothing) command=$key ;;
        default) has_default=yes default=$given ;;
        promotion) promotion=yes resource=$given ;;
        resource) resource=$given ;;
        quiet) quiet=yes ;;
        all) all=yes ;;
        esac
    done
}

attribute() {
    read_options "$@"
    [ $command != nothing ] || return 0
    if [ "$tool" = crm_master ] || [ -n "$promotion" ]; then
        name=master-${resource:-$OCF_RESOURCE_INSTANCE}
    fi
    # A node has one score for a workload, whatever the instance.
    case $name in master-*:[0-9]*) name=${name%:*} ;; esac
    [ -n "$name" ] || fail $USAGE "give the attribute's name with --name"
    if [ -z "$section" ]; then
        section=crm_config
        [ -z "$node" ] && [ "$tool" != crm_master ] || section=nodes
        [ -z "$promotion" ] && [ "$tool" != attrd_updater ] || section=status
    fi
    case $section in
    reboot | status) section=status ;;
    forever | nodes) section=nodes ;;
    crm_config) owner=${OCF_RESOURCE_INSTANCE%%:*} ;;
    *) unsupported "the section $section" ;;
    esac
    if [ $section != crm_config ]; then
        node=${node:-$BERTH_UNAME}
        find_node
        owner=$node
    fi
    if [ $command != query ]; then
        write
    elif [ "$tool" = attrd_updater ]; then
        query_nodes
    else
        query
    fi
}

query() {
    if ! value=$(look_up); then
        if [ -z "$has_default" ]; then
            [ -n "$quiet" ] || printf 'scope=%s  name=%s value=(null)\n' $section "$name"
            fail $NO_SUCH "there is no attribute $name"
        fi
        value=$default
    fi
    [ -n "$quiet" ] || printf 'scope=%s  name=%s value=' $section "$name"
    printf '%s\n' "$value"
}

query_nodes() {
    [ -z "$all" ] || node=$(cut -d ' ' -f 2 "$BERTH_CLUSTER/nodes")
    found=''
    for owner in $node; do
        value=$(look_up) && found=yes && printf 'name="%s" host="%s" value="%s"\n' "$name" "$owner" "$value"
    done
    [ -n "$found" ] || fail $NO_SUCH "there is no attribute $name"
}

[ -n "$BERTH_CLUSTER" ] || fail $NOT_CONNECTED "this is for resource agents that Berth runs"

case $tool in
crm_attribute | crm_master | attrd_updater) attribute "$@" ;;
crm_node)
    case " $* " in
    " -n " | " --name ") echo "$BERTH_UNAME" ;;
    " -i " | " --cluster-id ") awk '$2 "" == ENVIRON["BERTH_UNAME"] { print $1 }' "$BERTH_CLUSTER/nodes" ;;
    *" -p "* | " --partition ") awk '$3 == "member" { printf "%s ", $2 } END { print "" }' "$BERTH_CLUSTER/nodes" ;;
    " -l " | " --list ") cat "$BERTH_CLUSTER/nodes" ;;
    # Only the scheduler gives orders, so no host acts for a minority.
    " -q " | " --quorum ") echo 1 ;;
    *) unsupported "$@" ;;
    esac
    ;;
crm_mon)
    case " $* " in
    *[=\ -]xml\ * | *" -X "* | *" -1X "*) cat "$BERTH_CLUSTER/status.xml" ;;
    *) unsupported "$@" ;;
    esac
    ;;
cibadmin)
    case $* in -Q | --query) ;; *) unsupported "$@" ;; esac
    awk 'BEGIN { print "<cib><configuration><nodes>" }
        { printf "<node id=\"%s\" uname=\"%s\"/>\n", $1, $2 }
        END { print "</nodes></configuration></cib>" }' "$BERTH_CLUSTER/nodes"
    ;;
pacemakerd)
    # ocf_local_nodename asks crm_node only if it finds a version here.
    case $* in '-$' | --version) echo "Pacemaker 2.1.5 (Berth's stand-in)" ;; *) unsupported "$@" ;; esac
    ;;
*) unsupported "$@" ;;
esac
