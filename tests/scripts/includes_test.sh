#!/usr/bin/env bash
# Includes go one way: a layer of src/ uses only those that stand before it here.
source tests/support/check.sh

engine=(common math rigid geometry scene collision joints soft solver ccd guard world)
tool=(tool/{support,scenario,import,trace,referee,run,batch,verify,shrink,report,cli} loader)
# All that the tool and the loader may use of the engine, besides its public headers.
shared='^engine/(common/|[23]d/math/|2d/geometry/outline\.h$)'

# Prints each include that goes the wrong way, and each file that is in no layer. Within the engine
# none names a dimension, so that generic code cannot depend on one.
wrong_includes() {
    (cd "$1" && find . -name '*.[ch]' | sed 's,^\./,,' | sort | xargs awk -v shared="$shared" \
        -v layers="${engine[*]} ${tool[*]}" '
        function layer(path, parts) {
            sub("^engine/(generic/|2d/|3d/)?", "", path)
            split(path, parts, "/")
            return parts[1] == "tool" ? "tool/" parts[2] : parts[1]
        }
        BEGIN { for (i = split(layers, names); i > 0; i--) rank[names[i]] = i }
        FNR == 1 && !(layer(FILENAME) in rank) { print FILENAME " is in no layer" }
        split($0, parts, "\"") > 1 && /^#include "/ && layer(parts[2]) in rank {
            backwards = rank[layer(parts[2])] > rank[layer(FILENAME)]
            inside = FILENAME !~ /^engine/ && parts[2] !~ /^(tool|loader)/ && parts[2] !~ shared
            flat = FILENAME ~ /^engine/ && parts[2] ~ /^engine\/[23]d/
            beyond = FILENAME ~ /^loader/ && parts[2] ~ /^tool/ && parts[2] !~ /^tool\/(support|scenario|run)\//
            if (backwards || inside || flat || beyond) print FILENAME " includes " parts[2]
        }')
}

wrong_includes src >"$out"
[[ ! -s $out ]] || fail "includes go the wrong way"

# The tool calls the engine from these files alone, so another engine needs only others like them.
grep -rlE 'WORLD_(CALL|ASK)\(built|physim3?_(world|body|shapes?|joint)_(create|step|set_[a-z_]+|state|events|flag)\(' src/tool | sort >"$out"
same "$(xargs <"$out")" "$(echo src/tool/run/{build.c,build.h,build_queries.c,simulation.c} src/tool/scenario/{particle_count,particles}.c)"

mkdir -p "$tmp"/{engine/{common,generic/rigid},tool/referee,loader,elsewhere}
echo '#include "scene/scene.h"' >"$tmp/engine/common/up.c"
echo '#include "engine/2d/math/vec.h"' >"$tmp/engine/generic/rigid/flat.c"
echo '#include "geometry/sweep.h"' >"$tmp/tool/referee/inside.c"
echo '#include "engine/common/sort.h"' | tee "$tmp/tool/referee/fine.c" >"$tmp/elsewhere/lost.c"
echo '#include "tool/import/open.h"' >"$tmp/loader/beyond.c"
wrong_includes "$tmp" >"$out"
has "$out" up.c flat.c inside.c beyond.c "lost.c is in no layer"
lacks "$out" fine.c
