#!/usr/bin/env bash
# One sweep as a Slurm job array, with a shard for each task:
#   sbatch --array=1-16 scripts/sweep.sbatch 16 FOLDER SCENARIO --vary ...
#   physim merge FOLDER/*.csv -o sweep.csv
# A task that is cut short goes on from its rows, so submit the array again, or only the tasks that
# failed, with the same arguments. $PHYSIM names the program if it is not on the nodes' PATH.
#SBATCH --job-name=physim-sweep
#SBATCH --ntasks=1
#SBATCH --requeue
set -euo pipefail

if (($# < 3)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "usage: sbatch --array=1-N sweep.sbatch N FOLDER SCENARIO [OPTION...]" >&2
    exit 2
fi
mkdir -p -- "$2"
exec "${PHYSIM:-physim}" sweep --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/$1" -o "$2/shard-$SLURM_ARRAY_TASK_ID.csv" "${@:3}"
