#!/bin/bash
# Grades a class as a Slurm job array, and merges the shards once they have all ended.
#
#   grade.sh SHARDS OUT CLASS -p PROBLEM [more flags of `judge grade`]
#
# CLASS, the problem and OUT must be on a file system that the nodes share. Choose the partition
# and the time limit with Slurm's own variables (SBATCH_PARTITION, SBATCH_TIMELIMIT), and the cores
# of each shard with CORES. Running the same command again repeats only what is not yet graded.
set -euo pipefail

if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 SHARDS OUT CLASS -p PROBLEM [more flags of judge grade]" >&2
  exit 2
fi
shards=$1 out=$2
shift 2
judge=$(command -v judge)
mkdir -p "$out/logs"

# The gradebook is filled by the merge, which sees every student.
merge_flags=()
arguments=("$@")
for at in "${!arguments[@]}"; do
  case ${arguments[at]} in
    --gradebook | --gradebook-column) merge_flags+=("${arguments[@]:at:2}") ;;
    --gradebook=* | --gradebook-column=*) merge_flags+=("${arguments[at]}") ;;
  esac
done
if [[ -f $out/corrections.csv && " $* " != *" --corrections"* ]]; then
  arguments+=(--corrections "$out/corrections.csv")
fi

# A record from an earlier run must not stand in for a shard that fails in this one.
folders=()
for ((shard = 1; shard <= shards; shard++)); do
  folders+=("$out/shards/$shard")
  rm -f "$out/shards/$shard/results.json"
done

array=$(
  sbatch --parsable --job-name=grade --array="1-$shards" --cpus-per-task="${CORES:-2}" --requeue \
    --output="$out/logs/shard-%a.log" /dev/stdin "$judge" "$shards" "$out" "${arguments[@]}" <<'JOB'
#!/bin/bash
judge=$1 shards=$2 out=$3
shift 3
exec "$judge" grade "$@" -j "$SLURM_CPUS_PER_TASK" \
  --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$out/shards/$SLURM_ARRAY_TASK_ID"
JOB
)

# `afterany`: a shard with a blank mark exits with 3 and is still worth merging, and the merge
# itself names any shard that did not finish.
sbatch --job-name=merge --dependency="afterany:${array%%;*}" --output="$out/logs/merge.log" \
  /dev/stdin "$judge" merge "${folders[@]}" --out "$out" "${merge_flags[@]}" <<'JOB'
#!/bin/bash
exec "$@"
JOB
