# shellcheck shell=sh
# Starts Java for the berth command. The archive's launcher and the checkout's both read this.
#
#   JAVA_HOME         the Java to use, 17 or later (default: the java on PATH)
#   BERTH_JAVA_OPTS   more JVM options, split at spaces, such as "-Xmx4g"
#   BERTH_CLASSPATH   more jars, such as "/opt/confluent-serdes/*"

fail() {
    printf 'berth: %s\n' "$1" >&2
    exit 1
}

find_java() {
    java=${JAVA_HOME:+$JAVA_HOME/bin/}java
    # Unlike -version, this answers without starting a JVM.
    java_version=$("$java" -fullversion 2>&1) ||
        fail "cannot run $java. Install Java 17 or later, and put it on PATH or point JAVA_HOME at it."
    java_version=${java_version##*version \"}
    java_version=${java_version%%\"*}
    java_release=${java_version%%[!0-9]*}
    [ "$java_release" -ge 17 ] 2>/dev/null ||
        fail "$java is version $java_version, and Berth needs 17 or later. Point JAVA_HOME at a newer one."
}

# Sets class_data to a file in the folder $2 that suits only this Java and these very jars in $1.
name_class_data() {
    jars_place=$(printf '%s' "$1" | cksum)
    # Not the folder's listing, whose total of blocks changes as the disk settles.
    jars_state=$({ echo "$java $java_version" && LC_ALL=C TZ=UTC ls -lni "$1"/*; } | cksum)
    class_data=$2/${jars_place%% *}-${jars_state%% *}.jsa
}

# Saves the classes that a short command needs in a form that Java maps instead of loading. $1 has the jars.
# The claim stays behind after a failure, so that it is not tried at every command.
make_class_data() (
    exec </dev/null >/dev/null 2>&1
    umask 077
    claim=$class_data.making
    mkdir -p "${claim%/*}" || exit 0
    find "$claim" -prune -mmin +60 -exec rm -rf {} + || :
    mkdir "$claim" || exit 0
    quick="-XX:+UseSerialGC -XX:TieredStopAtLevel=1"
    unset JDK_JAVA_OPTIONS JAVA_TOOL_OPTIONS
    "$java" $quick -XX:DumpLoadedClassList="$claim/classes" -cp "$1/*" dev.berth.cli.WarmUp "$claim" || exit 0
    "$java" $quick -Xshare:dump -XX:SharedClassListFile="$claim/classes" -XX:SharedArchiveFile="$claim/data" \
        -cp "$1/*" || exit 0
    rm -f "${class_data%-*}"-*.jsa
    # Half a file would crash Java, so it gets its name only when it is whole.
    sync "$claim/data" || :
    mv "$claim/data" "$class_data" && rm -rf "$claim"
)

# Whether the command reads only small files, and so ends before the optimizing compiler would pay off.
# Kafka and standard input may have any amount.
has_little_to_read() {
    case " $* " in *" - "*) return 1 ;; " simulate "* | " import "* | *" --journal"[\ =]*) ;; *) return 1 ;; esac
    bytes=0
    for word in "$@"; do
        word=${word#--*=}
        [ ! -p "$word" ] || return 1
        [ ! -f "$word" ] || [ ! -r "$word" ] || bytes=$((bytes + $(wc -c <"$word")))
        [ "$bytes" -lt 32768 ] || return 1
    done
}

# Sets out_of_memory to a JVM option. The file that it makes tells the next start that no kill ended this one.
note_out_of_memory() {
    state=.berth/scheduler
    previous=
    for word in "$@"; do
        [ "$previous" != --state-dir ] || state=$word
        case $word in --state-dir=*) state=${word#*=} ;; esac
        previous=$word
    done
    export BERTH_OUT_OF_MEMORY_FILE="$state/out-of-memory"
    # shellcheck disable=SC2016
    out_of_memory='-XX:OnOutOfMemoryError=: >"$BERTH_OUT_OF_MEMORY_FILE"'
}

# launch JARS CACHE ARGUMENT...: becomes the berth command. The folder CACHE is made if need be, and may be ''.
launch() {
    jars=$1
    cache=$2
    shift 2
    case $jars in *:*) fail "Java cannot load jars from $jars, as the path has a colon. Move them." ;; esac

    brief=-XX:TieredStopAtLevel=1
    heap="-XX:NewRatio=1 -XX:InitialRAMPercentage=5"
    # With less inlining, the optimizing compiler takes a third of the time. It would else outlast the command.
    tuning="$heap -XX:MaxRecursiveInlineLevel=0 -XX:MaxInlineLevel=4"
    tuning="$tuning -XX:FreqInlineSize=60 -XX:InlineSmallCode=700"
    collector=-XX:+UseParallelGC
    lasting=
    out_of_memory=
    case ${1-} in
        # Somewhat less inlining costs a warm scheduler a tenth of its speed, and makes a new one half as fast again.
        scheduler)
            tuning="-XX:MaxRecursiveInlineLevel=0 -XX:MaxInlineLevel=9 -XX:FreqInlineSize=100 -XX:InlineSmallCode=1000"
            collector='' tuning="$tuning -XX:+ExitOnOutOfMemoryError" lasting=yes && note_out_of_memory "$@" ;;
        # These wait more than they compute. In dev, optimizing the broker costs as much as a large import does.
        dev | demo | agent | fencer | ingest | watch) tuning=$brief lasting=yes ;;
        # These read from a checkpoint, and end before the optimizing compiler would pay off.
        why | status | groups | diff | get)
            if has_little_to_read "$@"; then tuning=$brief; else tuning="$brief $heap"; fi ;;
        simulate | import | verify | history | usage | what-if | report | export)
            if has_little_to_read "$@"; then tuning=$brief; fi ;;
        minimize | rebuild | archive | checkpoint) ;;
        wait | rollout | scale | remove | cancel | cordon | drain | activate | broken | mended) tuning="$brief $heap" ;;
        apply) case " $* " in *" --dry-run"* | *" --wait"* | *" --prune"*) tuning="$brief $heap" ;; *) tuning=$brief ;; esac ;;
        *) tuning=$brief ;;
    esac
    if [ "$tuning" = "$brief" ]; then
        collector=-XX:+UseSerialGC
    elif [ -d /sys/kernel/mm/transparent_hugepage ]; then
        tuning="$tuning -XX:+UseTransparentHugePages"
    fi
    # The JVM refuses to start with two collectors.
    case "${BERTH_JAVA_OPTS-} ${JDK_JAVA_OPTIONS-} ${JAVA_TOOL_OPTIONS-}" in *-XX:+Use*GC*) collector='' ;; esac

    # The JVM logs to standard output, and newer ones warn of what Kafka's libraries do.
    quiet="-Xlog:disable -XX:-PrintWarnings"
    [ "$java_release" -lt 22 ] || quiet="$quiet --enable-native-access=ALL-UNNAMED"
    [ "$java_release" -lt 23 ] || quiet="$quiet --sun-misc-unsafe-memory-access=allow"

    shared=
    if [ -n "$cache" ]; then
        name_class_data "$jars" "$cache"
        # It is code, so another user's is not run.
        if [ -O "$class_data" ]; then
            shared=-XX:SharedArchiveFile=$class_data
        elif [ -z "$lasting" ]; then
            # The caller may be waiting for the end of the output, so no shell that stays behind may hold it.
            (exec >/dev/null 2>&1 && make_class_data "$jars") &
        fi
    fi

    # With no locale, as under cron, Java 17 garbles arguments and file names that are not ASCII.
    case ${LC_ALL-} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
    case ${LC_CTYPE:-${LANG:-C}} in C | POSIX) export LC_CTYPE=C.UTF-8 ;; esac

    set -f
    exec "$java" $collector $tuning ${out_of_memory:+"$out_of_memory"} $quiet ${shared:+"$shared"} -Dfile.encoding=UTF-8 \
        -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8 -Dsun.stdout.encoding=UTF-8 -Dsun.stderr.encoding=UTF-8 \
        ${BERTH_JAVA_OPTS-} -cp "$jars/*${BERTH_CLASSPATH:+:$BERTH_CLASSPATH}" dev.berth.cli.Berth "$@"
}
