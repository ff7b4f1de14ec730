#!/bin/sh
# Stands in for tc, so that delays can be tested on any kernel. It notes what netem is asked to do,
# sets up a plain queue in its place, and calls that netem. The real tc does all the rest.
all=$*
case $all in
  *' netem '*)
    echo "$all" >>/run/home/netem.log
    # shellcheck disable=SC2086 # Several words.
    exec /run/home/real/tc ${all%% netem *} pfifo limit 1000
    ;;
  *' show '*) /run/home/real/tc "$@" | sed 's/^qdisc pfifo /qdisc netem /' ;;
  *) exec /run/home/real/tc "$@" ;;
esac
