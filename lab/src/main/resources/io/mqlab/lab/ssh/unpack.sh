# Unpacks a tar archive of uploads from standard input. Each gets its name only when all are whole.
umask 077
mkdir -p "$cache/uploads" && partial=$(mktemp -d "$cache/uploads/.partial-XXXXXX") || exit
trap 'rm -rf "$partial"' EXIT
trap 'exit 1' HUP TERM PIPE
tar -xmof - -C "$partial" || exit
# An archive that was cut off between two files looks whole to tar, so its last file is a mark.
[ -f "$partial/.whole" ] || { echo "the upload was cut short" >&2 && exit 1; }
for upload in "$partial"/*; do
  # Another run may have been quicker.
  mv "$upload" "$cache/uploads/" 2>/dev/null || [ -d "$cache/uploads/${upload##*/}" ] || exit
done
