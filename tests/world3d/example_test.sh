# The 3D example does what its story says, on the shared library.
source tests/support/check.sh

exits 0 "$(dirname "$program")/examples/marble"
has "$out" "the hill is 3.25 m high" "the marble hits the tower" "the top block has fallen"
