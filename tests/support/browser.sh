# in_browser PAGE: opens a file in headless Chromium, with no network, and prints what its scripts log.
# Chromium keeps its profile beside the page.
in_browser() {
    local sandbox=()
    ((EUID != 0)) || sandbox=(--no-sandbox) # it does not start for root, which CI often is
    DBUS_SYSTEM_BUS_ADDRESS=disabled: DBUS_SESSION_BUS_ADDRESS=disabled: \
        chromium --headless "${sandbox[@]}" --disable-gpu --enable-unsafe-swiftshader \
        --user-data-dir="$1.profile" \
        --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
        --window-size=1200,900 --enable-logging=stderr --dump-dom "file://$1" 2>&1 >/dev/null |
        sed -n '/GL Driver Message/d; s/^.*:CONSOLE[^]]*\] "\(.*\)", source: .*/\1/p'
}

# add_scripts PAGE FILE...
add_scripts() {
    {
        echo '<script>'
        cat "${@:2}"
        echo '</script>'
    } >>"$1"
}
