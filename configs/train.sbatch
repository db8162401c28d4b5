#!/bin/bash
# sbatch configs/train.sbatch --corpus PATH --output DIR [other flags of `centrosum train`]
#
# Submit it with centrosum's environment active. DIR and CENTROSUM_CACHE belong on shared storage.
# Options given to sbatch override these:
#SBATCH --job-name=centrosum
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append

export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}

# --wait ends the other ranks if one dies, but leaves the first time to write the checkpoint.
srun --wait=120 centrosum train --config cluster \
    --nodes "$SLURM_JOB_NUM_NODES" --devices "$SLURM_NTASKS_PER_NODE" "$@"
status=$?

# The warning of the time limit ends a run with 128 + SIGUSR1, whether it is encoding or training.
if [ "$status" -eq $((128 + $(kill -l USR1))) ]; then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
