# A pellet that is aimed between the particles of a soft body is stopped only by a sweep.
source tests/support/check.sh

# The gallery's balloon is 2D. In 3D it is an octahedron, which is hit in the middle of a face.
jq '.soft_bodies = [{type: "balloon", position: [0, -0.3, 0], spacing: 1,
    vertices: [[0.5, 0, 0], [-0.5, 0, 0], [0, 0.5, 0], [0, -0.5, 0], [0, 0, 0.5], [0, 0, -0.5]],
    triangles: [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]],
    pinned: [[0.5, 0, 0], [-0.5, 0, 0], [0, 0, 0.5]]}]
    | .bodies[0] += {position: [4.2, 3.9, 4.2], velocity: [-173, -173, -173]}
    | .expect = [{metric: "tunneling", max: 0}, {body: "pellet", step: "all", x: [0, null]}]' \
    scenarios/3d/pellet-and-cloth.json >"$tmp/octahedron.json"

for scene in scenarios/{,3d/}pellet-and-*.json "$tmp/octahedron.json"; do
    for method in clamp toi speculative guarded; do
        exits 0 physim run "$scene" --method $method
    done
    for method in {clamp,toi}+{ccd=none,ccd_substeps=0}; do
        exits 1 physim run "$scene" --method "$method" --json
        holds '.metrics.tunneling >= 1'
    done
done
