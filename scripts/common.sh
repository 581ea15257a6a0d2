# What the scripts share: the packages that they need, and building. Source it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=$(nproc)

# COMMAND=PACKAGE stands for a package that is needed only if the command is not there.
libraries=(libcjson-dev libexpat1-dev libzstd-dev zlib1g-dev)
build_packages=(cc=gcc make=make cmake=cmake libc6-dev libxxhash-dev libassimp-dev libjs-three
    "${libraries[@]}")

# Each release of LLVM lays code out in its own way and finds new things, so only one can be the
# rule for the lint. CI has it. Another, such as a newer system's, only advises.
# shellcheck disable=SC2034
ruling_llvm=14

say() {
    echo "== $*" >&2
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

is_present() {
    if [[ $1 == *=* ]]; then
        command -v "${1%=*}" >/dev/null
    else
        dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
    fi
}

# Installs those of the packages that are missing. Without apt, the build says what it lacks.
need() {
    command -v apt-get >/dev/null || return 0
    local package missing=() apt=(apt-get -qq -o DPkg::Lock::Timeout=600)
    for package; do
        is_present "$package" || missing+=("${package#*=}")
    done
    ((${#missing[@]} > 0)) || return 0
    say "Installing with apt-get: ${missing[*]}"
    # Standard input and output may be the caller's scenario and results.
    as_root "${apt[@]}" update </dev/null >&2 || say "Going on with the package lists as they are"
    as_root env DEBIAN_FRONTEND=noninteractive "${apt[@]}" install -y --no-install-recommends \
        "${missing[@]}" </dev/null >&2
}

# Runs a command, and shows what it printed only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || {
        echo "$output" >&2
        return 1
    }
}

# build FOLDER TARGET [CMAKE OPTION...]
build() {
    quietly cmake -S "$root" -B "$root/$1" "${@:3}" &&
        quietly cmake --build "$root/$1" --target "$2" --parallel "$jobs"
}

build_program() {
    need "${build_packages[@]}"
    if [[ -x $root/build/physim ]]; then
        quietly cmake --build "$root/build" --target physim_cli --parallel "$jobs"
    else
        say "Building physim in build/"
        build build physim_cli -DCMAKE_BUILD_TYPE=Release
    fi
}
