# One soft body of each kind, at rest. At step 30 the rope loses its middle particle.
soft_scene() {
    jq "${1:-.}" <<'END'
{"steps": 60, "gravity": [0, 0],
 "bodies": [{"name": "weight", "position": [2, 3], "shapes": [{"type": "circle", "radius": 0.1}]}],
 "soft_bodies": [
  {"type": "rope", "name": "<b>rope</b>", "position": [0, 2], "vertices": [[-2, 0], [2, 0]], "spacing": 0.5,
   "radius": 0.1, "pinned": [[-2, 0]], "color": "#00c000"},
  {"type": "jelly", "name": "jelly", "position": [-2, 0], "vertices": [[0, 0], [1, 0], [1, 1], [0, 1]]},
  {"type": "balloon", "name": "balloon", "position": [1, 0], "vertices": [[0, 0], [1, 0], [1, 1], [0, 1]]}],
 "joints": [{"type": "distance", "a": "weight", "b": "<b>rope</b>/8"}],
 "events": [{"step": 30, "body": "<b>rope</b>/4", "enabled": false}]}
END
}

# A cloth that faces along z, a rope above it, and a jelly that drifts.
soft_space_scene() {
    jq "${1:-.}" <<'END'
{"dimensions": 3, "steps": 60, "gravity": [0, 0, 0],
 "soft_bodies": [
  {"type": "cloth", "name": "sheet", "size": [2, 2], "spacing": 0.5, "rotation": [1, 0, 0, 1], "color": "#00c000"},
  {"type": "rope", "name": "rope", "vertices": [[-1, 2, 0], [1, 2, 0]], "spacing": 0.5, "radius": 0.1},
  {"type": "jelly", "name": "jelly", "position": [2, -1, 0], "velocity": [0, 2, 0], "spacing": 1,
   "vertices": [{"repeat": 8, "value": ["i % 2", "floor(i / 2) % 2", "floor(i / 4)"]}]}]}
END
}
