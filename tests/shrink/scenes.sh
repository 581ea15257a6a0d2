# Failing scenes, each with more in it than its fault needs.

# A block ploughs into a sleeping field of boxes.
field_scene() {
    cat <<'END'
{"steps": 60, "gravity": [0, 0], "method": "clamp", "bodies": [
  {"position": [-9.03, 0], "velocity": [40, 0], "shapes": [{"type": "box", "size": [2, 2], "density": 8}]},
  {"awake": false, "repeat": {"grid": [12, 10], "spacing": [0.4, 0.4], "align": [0, 0.5]},
   "shapes": [{"type": "box", "size": [0.4, 0.4]}]}]}
END
}

# shot_scene FILTER: an event at step 20 shoots a ball through a thin wall. jq changes the scene.
shot_scene() {
    jq "$1" <<'END'
{"name": "shot", "steps": 40, "gravity": [0, 0], "method": "discrete", "bodies": [
  {"name": "crate", "position": [0, 9], "velocity": [1, 0], "shapes": [{"type": "box", "size": [1, 1]}]},
  {"name": "wall", "type": "static", "shapes": [
    {"type": "box", "size": [0.05, 2], "center": [5.123456, 0]}, {"type": "circle", "radius": 1, "center": [0, -5]}]},
  {"name": "ball", "position": [0.31234, 0.01], "color": "red", "shapes": [{"type": "circle", "radius": 0.1}]}],
 "joints": [{"type": "distance", "b": "crate", "anchor_a": [0, 12]}],
 "events": [{"step": 20, "body": "ball", "velocity": [87.654321, 0]}, {"step": 5, "body": "crate", "impulse": [1, 0]}]}
END
}

# shrinks SCENE OPTION...: into small.json, which must fail, and pass under the control. The summary
# is left in summary.json.
shrinks() {
    exits 0 physim shrink "$@" --json -o small.json
    cp "$out" summary.json
    exits 1 physim run small.json
    [[ ! -s $err ]] || fail "the result earns a warning"
    holds '.expect | length == 1' small.json
    if [[ $(jq -r .control summary.json) == guarded ]]; then
        exits 0 physim run small.json --method guarded
    fi
}

has_bodies() {
    same "$(jq -r '[.bodies[].name] | join(" ")' small.json)" "$*"
}
