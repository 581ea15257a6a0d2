# Runs the session in docs/ci.md. In a `console` block each line after "$ " is a command, and each
# other line must be among what that command prints; "…" stands for any text.
source tests/support/check.sh
page=$PWD/docs/ci.md
mkdir "$tmp/bin" "$tmp/project"
ln -s "$program" "$tmp/bin/physim"
export PATH=$tmp/bin:$PATH
cd "$tmp/project"

# A block that follows "Save this as `FILE`" is that file.
awk '/^Save this as `/ { split($0, parts, "`"); file = parts[2]; next }
     file && /^```/ { if (inside) file = ""; inside = !inside; next }
     inside { system("mkdir -p $(dirname " file ")"); print > file }' "$page"

commands=0
while IFS= read -r line; do
    if [[ $line == '$ '* ]]; then
        last=${status-0} status=0
        bash -c "(exit $last); ${line#$ }" >"$out" 2>&1 </dev/null || status=$?
        ((status < 2)) || fail "status $status from: $line"
        commands=$((commands + 1))
    else
        pattern=$(sed 's/[][\\.*^$]/\\&/g; s/…/.*/g' <<<"$line")
        grep -qx -- "$pattern" "$out" || fail "not printed: $line"
    fi
done < <(sed -n '/^```console$/,/^```$/{/^```/d;p}' "$page")
((commands >= 8)) || fail "only $commands commands"
