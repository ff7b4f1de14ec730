# shellcheck shell=bash disable=SC2154
# Sourced by the scripts that set mqlab against a peer on one broker. Such a script first sets $rows,
# $peer and $more_usage. It then defines start_broker, which sets $broker to a process id, and
# run_row, and calls run_rows.
export LC_ALL=C

usage() {
  cat <<END
Usage: benchmarks/${0##*/} [--repeat N] [--scale FRACTION] [--prepare] [ROW...]

  ROW        A row's name or its start; all rows by default:$(awk 'NF { printf " %s", $1 }' <<<"$rows")
  --repeat   Runs of each contender (3)
  --scale    Multiplies the number of records (1)
  --prepare  Only build mqlab and fetch $peer

$more_usage
END
}

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

root=$(cd "$(dirname "$0")/.." && pwd)
mqlab=$root/mqlab
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
cache=${MQLAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/mqlab}

repeat=3 scale=1 prepare_only='' wanted=()
while [ $# -gt 0 ]; do
  case $1 in
    --repeat) repeat=${2:-} && shift ;;
    --scale) scale=${2:-} && shift ;;
    --prepare) prepare_only=yes ;;
    -h | --help) usage && exit ;;
    *) [[ $rows == *$'\n'"$1"* ]] || fail "no row starts with '$1'. See --help."; wanted+=("$1") ;;
  esac
  shift || true
done
[[ $repeat =~ ^[1-9][0-9]*$ ]] || fail "--repeat needs a whole number above 0."
[[ $scale =~ ^[0-9]*\.?[0-9]+$ ]] || fail "--scale needs a number, such as 0.1."

mkdir -p "$cache/data" "$cache/benchmarks"
work=$(mktemp -d "$cache/data/benchmark.XXXXXX")
broker=
clean_up() {
  if [ -n "$broker" ]; then
    kill -KILL "$broker" || true
    wait "$broker" || true
  fi 2>/dev/null
  rm -rf "$work"
}
trap clean_up EXIT

# Runs a command, and keeps the CPU seconds of it and all its children in $work/cpu.
timed() {
  local TIMEFORMAT='%U %S'
  { time "$@" </dev/null >"$work/out" 2>"$work/err"; } 2>"$work/cpu" ||
    fail "this failed: $* $(tail -n 20 "$work/out" "$work/err")"
}

# fetch FOLDER GROUP:ARTIFACT:VERSION... puts the jars, and all that they need, into the folder.
fetch() {
  local folder=$1 coordinates group artifact release
  shift
  [ ! -d "$folder" ] || return 0
  {
    echo '<project><modelVersion>4.0.0</modelVersion><groupId>io.mqlab</groupId>'
    echo '<artifactId>peer</artifactId><version>0</version><dependencies>'
    for coordinates; do
      IFS=: read -r group artifact release <<<"$coordinates"
      echo "<dependency><groupId>$group</groupId><artifactId>$artifact</artifactId>"
      echo "<version>$release</version></dependency>"
    done
    echo '</dependencies></project>'
  } >"$work/pom.xml"
  (cd "$root" && timed ./mvnw --batch-mode --quiet -f "$work/pom.xml" -DoutputDirectory="$work/jars" \
    org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies)
  mv "$work/jars" "$folder"
}

# Appends "records a CPU second, records a second" to the contender's file.
measure() {
  local rate cpu
  rate=$("$1")
  [ -n "$rate" ] || fail "$1 did not report $records records: $(tail "$work/out" "$work/err")"
  cpu=$(awk '{ sum += $1 + $2 } END { print sum }' "$work/cpu")
  printf '%s, %s: %.2f CPU s, %.0f records/s\n' "$topic" "$1" "$cpu" "$rate" >&2
  awk -v n="$records" -v cpu="$cpu" -v rate="$rate" 'BEGIN { printf "%f %f\n", n / cpu, rate }' \
    >>"$work/$topic.$1"
}

median() {
  cut -d ' ' -f "$2" "$work/$topic.$1" | sort -n |
    awk '{ v[NR] = $1 } END { printf "%f\n", (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

take_turns() {
  local theirs=$1 ours=$2 run
  for ((run = 0; run < repeat; run++)); do
    # Whichever goes second meets a warmer broker, so they take turns at it.
    if ((run % 2)); then measure "$ours"; measure "$theirs"; else measure "$theirs"; measure "$ours"; fi
  done
}

print_row() {
  local theirs=$1 ours=$2 column
  printf '| %s | %d |' "$topic" "$records"
  for column in 1 2; do
    awk -v theirs="$(median "$theirs" $column)" -v ours="$(median "$ours" $column)" \
      'BEGIN { printf " %.0f | %.0f | %.2f |", theirs, ours, ours / theirs }'
  done
  echo
}

is_wanted() {
  local start
  for start in "${wanted[@]:-}"; do [[ $1 != "$start"* ]] || return 0; done
  return 1
}

run_rows() {
  "$mqlab" --version >&2
  # A release does not look for changed sources at each start.
  export MQLAB_NO_BUILD=1
  [ -z "$prepare_only" ] || exit 0
  start_broker
  while read -r topic records size role theirs ours; do
    if [ -n "$topic" ] && is_wanted "$topic"; then
      records=$(awk -v n="$records" -v scale="$scale" 'BEGIN { printf "%.0f", n * scale }')
      run_row "$role" "$theirs" "$ours" >>"$work/table"
    fi
  done <<<"$rows"
  echo "| Row | Records | Per CPU second: $peer | mqlab | Ratio | Per second: $peer | mqlab | Ratio |"
  echo '|---|--:|--:|--:|--:|--:|--:|--:|'
  cat "$work/table"
}
