# Levels as OBJ text. Each face has vertices of its own, as many exporters write them.

# quad X Y Z ... : four corners
quad() {
    printf 'v %s %s %s\n' "$@"
    echo 'f -4 -3 -2 -1'
}

# block X0 Y0 Z0 X1 Y1 Z1: half of its faces point in, and half out.
block() {
    local side
    for side in "$1" "$4"; do quad "$side" "$2" "$3" "$side" "$5" "$3" "$side" "$5" "$6" "$side" "$2" "$6"; done
    for side in "$2" "$5"; do quad "$1" "$side" "$3" "$4" "$side" "$3" "$4" "$side" "$6" "$1" "$side" "$6"; done
    for side in "$3" "$6"; do quad "$1" "$2" "$side" "$4" "$2" "$side" "$4" "$5" "$side" "$1" "$5" "$side"; done
}

# A room of 8 × 3 × 8 m round a pillar. Its floor has a T-junction, a sliver, a flipped face, a face
# with no area and a face that is there twice.
rough_room() {
    block 0 0 0 8 3 8 | sed 11,15d
    quad 0 0 0 4 0 0 4 0 8 0 0 8
    quad 4 0 0 4.0001 0 0 4.0001 0 8 4 0 8
    quad 4.0001 0 0 4.0001 0 3 8 0 3 8 0 0
    quad 4.0001 0 3 8 0 3 8 0 8 4.0001 0 8
    quad 4.0001 0 3 8 0 3 8 0 8 4.0001 0 8
    quad 0 0 0 1 0 0 2 0 0 3 0 0
    block 1 0 1 3.5 2.9 3.5
}
