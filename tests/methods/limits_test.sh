# What each treatment of joint limits, and each solver, does about an error of position.
source tests/support/check.sh

# The drawer covers 4/3 m a step, and its stop is at 0.5 m.
for solver in baumgarte ngs soft; do
    exits 1 physim run scenarios/drawer.json --json --method "discrete+solver=$solver"
    holds '.metrics.max_limit_linear - (40 / 30 - 0.5) | fabs < 0.001'
    exits 0 physim run scenarios/drawer.json --json --method "discrete+solver=$solver+limits=predictive"
    holds '.metrics.max_limit_linear < 0.001'
done

# The same for every other joint that has limits, with a little less than 1 m or rad a step.
cat >"$tmp/stops.json" <<'END'
{"steps": 30, "gravity": [0, 0],
 "bodies": [{"name": "dial", "angular_velocity": 54, "inertia": 1}, {"name": "wheel", "velocity": [-54, 0]},
            {"name": "bob", "position": [6.5, 0], "velocity": [54, 0]}],
 "joints": [{"type": "revolute", "b": "dial", "limits": [-1, 6.5]}, {"type": "wheel", "b": "wheel", "limits": [-1, 0]},
            {"type": "distance", "b": "bob", "limits": [0, 7]}],
 "expect": [{"metric": "limit_violations", "max": 0}]}
END
for solver in baumgarte ngs soft; do
    exits 1 physim run "$tmp/stops.json" --json --method "discrete+solver=$solver"
    holds '.metrics | (.max_limit_angular - 0.7 | fabs < 0.001) and (.max_limit_linear - 0.8 | fabs < 0.001)'
    holds '[.incidents[] | select(.kind == "limit_violation").joint] | unique == [0, 1, 2]'
    exits 0 physim run "$tmp/stops.json" --method "discrete+solver=$solver+limits=predictive"
done

# A joint that starts outside its limit is brought back by ngs with no energy, and not by baumgarte.
cat >"$tmp/outside.json" <<'END'
{"steps": 30, "gravity": [0, 0], "bodies": [{"name": "drawer"}],
 "joints": [{"type": "prismatic", "b": "drawer", "limits": [0.5, 9]}],
 "expect": [{"metric": "energy_gain", "max": 0}, {"body": "drawer", "x": [0.495, 0.505]}]}
END
exits 0 physim run "$tmp/outside.json" --method predictive
exits 1 physim run "$tmp/outside.json" --json --method predictive+solver=baumgarte
holds '.metrics.energy_gain > 1'

# Out of an overlap, baumgarte throws bodies at a fifth of the depth a step.
exits 0 physim run scenarios/overlap-recovery.json
exits 1 physim run scenarios/overlap-recovery.json --json --method lite
holds '.metrics.energy_gain > 0.9 * (0.2 * 0.395 * 60 | . * .)'

# The block solver stands a tower up at once, and warm starting is what holds it.
cat >"$tmp/tower.json" <<'END'
{"steps": 120, "sleep": false,
 "bodies": [{"type": "static", "shapes": [{"type": "segment", "a": [-9, 0], "b": [9, 0]}]},
            {"name": "box", "repeat": {"count": 8, "spacing": [0, 1]}, "position": [0, 0.5], "shapes": [{"type": "box", "size": [1, 1]}]}],
 "expect": [{"body": "box7", "step": "all", "x": [-0.001, 0.001]}, {"body": "box7", "speed": [0, 0.001]}]}
END
exits 0 physim run "$tmp/tower.json" --method discrete
exits 1 physim run "$tmp/tower.json" --method discrete+block_solver=false
exits 1 physim run "$tmp/tower.json" --method discrete+warm_start=false

# Nothing is capped unless the method says so.
cat >"$tmp/fast.json" <<'END'
{"steps": 1, "gravity": [0, 0], "parameters": {"speed": 5000, "spin": 600},
 "bodies": [{"velocity": [3000, 4000], "angular_velocity": 600, "inertia": 1}],
 "expect": [{"body": 0, "vy": ["0.799 * speed", "0.801 * speed"], "angle": ["spin / 61", "spin / 59"]}]}
END
for preset in lite toi clamp guarded; do
    exits 0 physim run "$tmp/fast.json" --method "$preset"
    exits 0 physim run "$tmp/fast.json" --method "$preset+max_speed=50+max_rotation=0.5" --set speed=50 --set spin=30
done
