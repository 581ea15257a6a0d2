# A ball is shot at a wall, over hills, beside one body of each other shape.
space_scene() {
    jq "${1:-.}" <<'END'
{"dimensions": 3, "name": "yard", "steps": 60, "gravity": [0, 0, 0], "bodies": [
  {"name": "<b>ball</b>", "velocity": [120, 0, 0], "shapes": [{"type": "sphere", "radius": 0.2}]},
  {"name": "wall", "type": "static", "position": [3, 0, 0], "shapes": [{"type": "box", "size": [0.1, 2, 2]}]},
  {"name": "hills", "type": "static", "shapes": [
    {"type": "heightfield", "origin": [-1, -2, -2], "spacing": [2, 4], "heights": [[0, 0.2, 0, 0.3], [0.1, 0, 0.2, 0]]}]},
  {"name": "plank", "position": [0, 2, 0], "angular_velocity": [0, 0, 3.141592653589793], "color": "#00c000",
   "shapes": [{"type": "box", "size": [1.6, 0.2, 0.2]}]},
  {"name": "junk", "position": [1, 0, -3], "shapes": [
    {"type": "capsule", "a": [0, 0, 0], "b": [0, 0.5, 0], "radius": 0.1},
    {"type": "cylinder", "a": [1, 0, 0], "b": [1, 0.5, 0], "radius": 0.1},
    {"type": "hull", "vertices": [[2, 0, 0], [2.3, 0, 0], [2, 0.3, 0], [2, 0, 0.3]], "radius": 0.05},
    {"type": "box", "size": [0.2, 0.2, 0.2], "center": [-1, 0, 0], "sensor": true}]}],
 "joints": [{"type": "spherical", "b": "junk", "cone": 0.5}, {"type": "distance", "b": "junk", "anchor_a": [1, 2, -3]}]}
END
}
