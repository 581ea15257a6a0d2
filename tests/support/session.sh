# Runs the session that a page of the manual shows, in an empty folder.
# - A block that follows "Save this as `FILE`" is that file.
# - In a `console` block each line after "$ " is a command, which may exit with 0 or 1. The other
#   lines must be among those that it prints, in their order. "…" stands for any text.

save_files() {
    awk '/Save this as `/ { sub(/.*Save this as `/, ""); sub(/`.*/, ""); file = $0; next }
         file && /^```/ { if (inside) file = ""; inside = !inside; next }
         inside { system("mkdir -p $(dirname " file ")"); print > file }' "$1"
}

# run_session PAGE LEAST_COMMANDS [FOLDER]: the folder is one of the project that the page uses.
run_session() {
    local page=$PWD/$1 commands=0 status=0 seen=0 line last pattern found
    mkdir "$tmp/bin" "$tmp/project"
    ln -s "$program" "$tmp/bin/physim"
    [[ -z ${3:-} ]] || ln -s "$PWD/$3" "$tmp/project"
    export PATH=$tmp/bin:$PATH
    cd "$tmp/project"
    save_files "$page"
    while IFS= read -r line; do
        if [[ $line == '$ '* ]]; then
            last=$status status=0 seen=0
            bash -c "(exit $last); ${line#$ }" >"$out" 2>&1 </dev/null || status=$?
            ((status < 2)) || fail "status $status from: $line"
            commands=$((commands + 1))
        elif [[ $line != … ]]; then
            pattern=$(sed 's/[][\\.*^$]/\\&/g; s/…/.*/g' <<<"$line")
            found=$(tail -n +$((seen + 1)) "$out" | grep -nx -- "$pattern") || fail "not printed: $line"
            seen=$((seen + ${found%%:*}))
        fi
    done < <(sed -n '/^```console$/,/^```$/{/^```/d;p}' "$page")
    ((commands >= $2)) || fail "only $commands commands"
}
