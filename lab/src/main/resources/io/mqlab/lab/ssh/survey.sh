# Prints NAME=VALUE lines about this host. Arguments: a data folder or '', programs to look for, and
# then commands to try as root. A program with a + after it must also take the options that are used.
data=$1 programs=$2
shift 2
echo "system=$(uname -s)"
echo "processor=$(uname -m)"
echo "user=$(id -u)"
echo "group=$(id -g)"
echo "connection=$SSH_CONNECTION"
echo "cache=$cache"
"${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:-UsePerfData -XshowSettings:properties -version 2>&1 |
  sed -nE 's/^ *(java\.home|java\.specification\.version|java\.version) = /\1=/p'
# BusyBox has programs of these names, without all their options.
unfit() {
  case $1 in
    tar) tar -cf - /dev/null | tar -tmof - || echo "-m and -o" >&3 ;;
    flock) flock --close --timeout 5 --shared / true || echo "--close and --timeout" >&3 ;;
    setsid) setsid -w true || echo "-w" >&3 ;;
    xargs) xargs -0 true </dev/null || echo "-0" >&3 ;;
    setpriv) setpriv --help 2>&1 | grep -q -e --init-groups || echo "--init-groups" >&3 ;;
  esac 3>&1 >/dev/null 2>&1
}
for program in $programs; do
  name=${program%+}
  if ! command -v "$name" >/dev/null; then
    echo "missing=$name"
  elif [ "$name" != "$program" ]; then
    unfit "$name" | sed "s/^/unfit='$name' lacks /"
  fi
done
for trial; do
  # shellcheck disable=SC2086 # Several words.
  if command -v "${trial%% *}" >/dev/null && ! complaint=$($as_root $trial 2>&1); then
    echo "refused=${trial%% *} ($(echo "$complaint" | tail -n 1))"
  fi
done
nearest=$cache
while [ ! -e "$nearest" ]; do nearest=$(dirname "$nearest"); done
for folder in "$nearest" ${data:+"$data"}; do
  [ -d "$folder" ] && [ -w "$folder" ] || echo "unwritable=$folder"
done
echo "free=$(df -Pk "${data:-$nearest}" 2>/dev/null | awk 'NR == 2 { print $4 }')"
cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | awk '$4 == "0A" { sub(/.*:/, "", $2); print "listening=" $2 }'
for upload in "$cache"/uploads/*/; do
  upload=${upload%/}
  echo "upload=${upload##*/}"
done
