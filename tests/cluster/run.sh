#!/usr/bin/env bash
# Runs one sweep through GNU parallel and through a real Slurm cluster of two nodes, and checks that
# both give the rows of one process. It is not part of the default tests, and needs root:
#   sudo tests/cluster/run.sh build/physim
# The daemons live in a network namespace that has only a loopback interface, with a key, a
# configuration and a state of their own, and stop when the script ends.
cd "$(dirname "$0")/../.." || exit
if [[ -z ${PHYSIM_CLUSTER_NAMESPACE:-} ]]; then
    for command in parallel slurmctld slurmd sbatch munged ip jq; do
        command -v "$command" >/dev/null || {
            echo "needs: apt-get install parallel slurmctld slurmd slurm-client munge iproute2 jq" >&2
            exit 2
        }
    done
    PHYSIM_CLUSTER_NAMESPACE=1 exec unshare --net --uts bash tests/cluster/run.sh \
        "$(cd "$OLDPWD" && realpath "${1:?usage: tests/cluster/run.sh PHYSIM}")"
fi
source tests/support/check.sh
source tests/batch/scenes.sh
recipe=$(sed -n '/^seq 16 | parallel/,/^physim merge/p' docs/batch.md)
array_script=$PWD/scripts/sweep.sbatch
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null || true; wait; rm -rf "$tmp"' EXIT

eventually() {
    local deadline=$((SECONDS + 60))
    while ((SECONDS < deadline)); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.2
    done
    tail -n 20 "$tmp"/*.log >&2
    fail "never true: $*"
}

nodes_are_idle() {
    [[ $(sinfo --noheader --Node --states=idle | wc -l) == 2 ]]
}

start_slurm() {
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, getaddrinfo() takes IPv4 to be absent
    hostname localhost
    export SLURM_CONF=$tmp/slurm.conf
    cat >"$SLURM_CONF" <<EOF
ClusterName=physim
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$tmp/munge.socket
StateSaveLocation=$tmp/state
SlurmdSpoolDir=$tmp/spool-%n
SlurmctldPidFile=$tmp/slurmctld.pid
SlurmdPidFile=$tmp/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 Port=6821 CPUs=1
NodeName=two NodeHostname=localhost NodeAddr=127.0.0.1 Port=6822 CPUs=1
PartitionName=all Nodes=one,two Default=YES State=UP
EOF
    mkdir "$tmp"/{state,spool-one,spool-two}
    chmod 755 "$tmp" # munged wants its socket within everyone's reach
    mungekey --create --keyfile="$tmp/munge.key"
    munged --foreground --key-file="$tmp/munge.key" --socket="$tmp/munge.socket" \
        --pid-file="$tmp/munge.pid" --seed-file="$tmp/munge.seed" 2>"$tmp/munge.log" &
    daemons+=($!)
    eventually test -S "$tmp/munge.socket"
    slurmctld -D >"$tmp/slurmctld.log" 2>&1 &
    daemons+=($!)
    for node in one two; do
        slurmd -D -N "$node" >"$tmp/slurmd-$node.log" 2>&1 &
        daemons+=($!)
    done
    eventually nodes_are_idle
}

cd "$tmp"
mkdir bin
ln -s "$program" bin/physim
export PATH=$tmp/bin:$PATH PARALLEL_HOME=$tmp
shot_scene >shot.json
sweep=(shot.json --methods 'discrete,toi,clamp' --vary 'hz=30,60,120' --vary speed=1..500:200:log)
physim sweep "${sweep[@]}" -o whole.csv

[[ -n $recipe ]] || fail "docs/batch.md has no recipe for GNU parallel"
mkdir shards
bash -euo pipefail -c "$recipe"
same "$(untimed sweep.csv)" "$(untimed whole.csv)"
echo "GNU parallel: 16 shards gave the $(($(wc -l <sweep.csv) - 1)) rows of one process"

start_slurm
submit() {
    timeout 300 sbatch --quiet --wait --array="$1" --output='task-%a.log' "$array_script" 6 array "${sweep[@]}"
}
submit 1-6
has slurmd-one.log "Launching batch job"
has slurmd-two.log "Launching batch job"
truncate --size=-5000 array/shard-4.csv # as if its node had gone down
refuses "is missing" merge array/*.csv
submit 4
physim merge array/*.csv -o array.csv
same "$(untimed array.csv)" "$(untimed whole.csv)"
echo "Slurm: 6 tasks on 2 nodes, one of them resumed, gave the same rows"
