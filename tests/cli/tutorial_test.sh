# The commands of docs/tutorial.md print what it shows.
source tests/support/check.sh
source tests/support/session.sh
run_session docs/tutorial.md 10
has range.html "<canvas" "shield"
