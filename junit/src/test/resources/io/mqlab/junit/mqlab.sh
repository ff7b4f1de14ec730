#!/bin/sh
# Stands in for mqlab, and notes its calls in a file beside itself.
calls=${0%/*}/calls
case $* in
  'up wrong '*) echo "mqlab: unknown target 'wrong'." >&2 && exit 2 ;;
  'up stuck '*) echo "Starting 3 nodes" >&2 && echo $$ >"$calls" && exec sleep 300 ;;
  'fault -- kill n9') echo "mqlab: unknown node 'n9'." >&2 && exit 2 ;;
  fault*)
    printf '%s' "$MQLAB_LAB" >>"$calls" && printf '|%s' "$@" >>"$calls" && echo >>"$calls"
    echo "Done."
    exit
    ;;
esac
target=$2
while [ "$1" != --out ]; do printf '%s|' "$1" >>"$calls" && shift; done
echo "${2##*/}" >>"$calls"
shift 3
echo "[warning] A JVM may print this on standard output."
MQLAB_BOOTSTRAP=a:1,b:2 MQLAB_URL='amqp://user:secret@a:1/?x=y' MQLAB_LAB=lab AMQP_URL='two
lines' "$@"
echo stopped >>"$calls"
[ "$target" != fragile ] || { echo "Warning: the disk is full." >&2 && exit 143; }
