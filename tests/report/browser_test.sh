# Opens a report from disk in headless Chromium, with no network, and works its controls.
source tests/support/check.sh
source tests/batch/scenes.sh
command -v chromium >/dev/null || exit 77

awkward_scene >"$tmp/shot.json"
physim sweep "$tmp/shot.json" --methods discrete,toi --vary hz=60,120 --vary speed=3,6,120 -o "$tmp/sweep.csv"
physim report "$tmp/shot.json" --methods discrete,toi --sweep "$tmp/sweep.csv" -o "$tmp/page.html"
{
    echo '<script>'
    cat tests/report/browser.js
    echo '</script>'
} >>"$tmp/page.html"

# Chromium's sandbox does not start for root, which CI often is.
sandbox=()
((EUID != 0)) || sandbox=(--no-sandbox)
export DBUS_SYSTEM_BUS_ADDRESS=disabled: DBUS_SESSION_BUS_ADDRESS=disabled:
exits 0 chromium --headless "${sandbox[@]}" --disable-gpu --user-data-dir="$tmp/profile" \
    --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
    --window-size=1200,900 --enable-logging=stderr --dump-dom "file://$tmp/page.html"
grep -F ':CONSOLE' "$err" >"$tmp/console" || true
grep -o 'data-verdict="[^"]*"' "$out" >"$tmp/verdict" || true
truncate --size=0 "$out" "$err"
same "$(cat "$tmp/console" "$tmp/verdict")" 'data-verdict="passed"'
