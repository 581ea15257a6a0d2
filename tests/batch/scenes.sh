# Scenarios with known answers, for the tests of the commands that make many runs.

# A ball of radius 0.1 flies at a wall 0.1 thick whose face is 2.95 away. With no continuous
# collision it cannot pass at 6 m/s and 60 Hz (0.1 a step), and at 120 m/s (2 a step) it lands on 2
# and then on 4. $1, if given, is the wall's type.
shot_scene() {
    cat <<EOF
{"name": "shot", "parameters": {"speed": 120}, "hz": 60, "steps": 60, "gravity": [0, 0],
 "bodies": [
  {"name": "wall", "type": "${1:-static}", "position": [3, 0], "shapes": [{"type": "box", "size": [0.1, 4], "density": 100}]},
  {"name": "ball", "velocity": ["speed", 0], "shapes": [{"type": "circle", "radius": 0.1}]}]}
EOF
}

# At 40 m/s and 30 Hz it moves 1.333 in its first step, which is 0.833 past its stop.
drawer_scene() {
    cat <<EOF
{"name": "drawer", "hz": 30, "steps": 30, "gravity": [0, 0],
 "bodies": [{"name": "drawer", "velocity": [40, 0], "shapes": [{"type": "box", "size": [0.6, 0.3]}]}],
 "joints": [{"type": "prismatic", "b": "drawer", "axis": [1, 0], "limits": [0, 0.5]}],
 "expect": [{"metric": "limit_violations", "max": 0}, {"body": "drawer", "x": [0.495, 0.505]}]}
EOF
}

# The shot, with names that would do harm if they were not kept as text.
awkward_scene() {
    shot_scene static | jq '.name = "=1+1,\"</script><img src=x>\u001b[2J{{data}}" |
        .description = "<!--<script>" | .bodies[1].name = "<b>$(ball)</b>&|\u0007"'
}

# A whole sweep's rows, without their timing.
untimed() {
    physim merge "$@" --format jsonl | jq -c 'del(.step_ms, .step_ms_spread)'
}
