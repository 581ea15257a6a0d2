# The commands of docs/ci.md print what it shows.
source tests/support/check.sh
source tests/support/session.sh
run_session docs/ci.md 8
