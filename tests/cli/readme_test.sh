# The commands of the README print what it shows.
source tests/support/check.sh
source tests/support/session.sh
run_session README.md 2 scenarios
