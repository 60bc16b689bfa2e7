#!/bin/sh
# Logs its points. It hangs at point number HANG_AT, if that is set.
while read -r x y; do
  echo "$x $y" >>calls
  [ "$(wc -l <calls)" != "${HANG_AT-}" ] || sleep 600
  awk -v x="$x" -v y="$y" 'BEGIN { printf "%.17g\n", (x - 1) ^ 2 + 10 * (y - 2) ^ 2 }'
done
