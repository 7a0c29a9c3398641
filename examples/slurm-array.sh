#!/bin/bash
# Checks a claims file as a Slurm job array. From a folder that all nodes share:
#
#     sbatch --wait slurm-array.sh [FILE]
#     tczero check [FILE] --results 'results/shard-*.jsonl'
#
# The second command gives the verdict, and decides whatever no shard did. After a
# time limit or a lost node, submit the whole array again: each shard goes on from its file.
# For more shards, pass --array=1-N to sbatch.
#
#SBATCH --job-name=tczero
#SBATCH --array=1-4
#SBATCH --cpus-per-task=2
#SBATCH --mem=8G
#SBATCH --time=01:00:00
#SBATCH --output=tczero-%A-%a.log
set -euo pipefail

shard=$SLURM_ARRAY_TASK_ID
mkdir -p results
exec "${TCZERO:-tczero}" check "${1:-tczero.yaml}" \
  --shard "$shard/$SLURM_ARRAY_TASK_MAX" \
  --results "results/shard-$shard.jsonl" \
  --jobs "${SLURM_CPUS_PER_TASK:-1}"
