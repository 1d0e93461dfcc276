#!/usr/bin/env bash
# Runs a sequence on a one-node Slurm of its own, kills and requeues a task, and compares the frames with a local run.
# Usage: tests/farm.sh BUILD_FOLDER. `./dev test-farm` installs what it needs.
set -euo pipefail
tonemill=$1/tonemill
scratch=$(mktemp -d)
chmod 755 "$scratch"
daemons=()
export SLURM_CONF=$scratch/slurm.conf PATH=$PATH:/usr/sbin

clean_up() {
  local status=$?
  ((status == 0)) || tail -n 20 "$scratch"/*.log "$scratch"/*/job/*.log >&2 || true
  timeout 10 scancel --user="$(id -un)" 2>/dev/null || true
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$scratch"
}
trap clean_up EXIT

start() {
  "$@" >"$scratch/$1.log" 2>&1 &
  daemons+=($!)
}

wait_for() {
  for _ in $(seq 1200); do
    "$@" && return
    sleep 0.1
  done
  echo "timed out: $*" >&2
  return 1
}

port=$((20000 + RANDOM % 10000))
mkdir "$scratch/state" "$scratch/spool"
cat >"$SLURM_CONF" <<END
ClusterName=tonemill
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=$scratch/munge.socket,cred_expire=5
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES State=UP
END
mungekey --create --keyfile="$scratch/munge.key"
start munged --foreground --force --socket="$scratch/munge.socket" --key-file="$scratch/munge.key" \
  --pid-file="$scratch/munged.pid" --seed-file="$scratch/munged.seed"
wait_for test -S "$scratch/munge.socket"
start slurmctld -D
start slurmd -D -N node
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
wait_for node_is_idle

work="$scratch/it's 100%j \"a\" \$(shot)"
frames=$'é `touch x` \r\n#SBATCH --hold; in'
mkdir -p "$work/$frames"
cd "$work"
"$1/make-scene" scene.exr 1920
for frame in $(seq 1001 1048); do
  "$tonemill" render scene.exr --stage "exposure ev100=$((10 + frame % 7))" --depth 16 -o "$frames/shot.$frame.exr" 2>/dev/null
done
look=(--look elden-ring --exposure auto --fps 30)
"$tonemill" render "$frames" "${look[@]}" -o local 2>/dev/null
"$tonemill" submit "$frames" "${look[@]}" -o farm --shards 2 --encode shot.mp4 --job-folder job | tee ids

# Stopped first, so that it cannot finish between the kill and the requeue.
task=$(sed -n 's/^render //p' ids)_2
wait_for test -e farm/shot.1002.png
scancel --batch --signal=STOP "$task"
[[ ! -e farm/shot.1048.png ]] || { echo "the task finished before it could be killed" >&2 && exit 1; }
scontrol requeue "$task"
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
wait_for queue_is_empty

grep -q 'DUE TO JOB REQUEUE' job/render-2.log
grep 'up to date' job/render-2.log
diff --recursive --exclude='.*' local farm
[[ $(ffprobe -v error -count_frames -of csv=p=0 -show_entries stream=nb_read_frames shot.mp4) == 48 && ! -e x ]]
echo "The farm's 48 frames equal the local run's."
