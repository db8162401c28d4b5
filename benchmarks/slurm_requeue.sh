#!/bin/bash
# Runs configs/train.sbatch under a real one-machine SLURM, on two CPU ranks. SLURM's own warning
# of the time limit stops the job; it must requeue itself, resume and finish.
#
# Needs root, Debian's slurm-wlm and munge, `centrosum` on the PATH, and MiniLM in the cache.
# The daemons get their own folder, key and network namespace, so they listen on loopback only
# and leave any installed SLURM alone. Takes about five minutes, mostly waiting.
set -euo pipefail

if [ "${1:-}" != isolated ]; then
    exec unshare --net bash "$0" isolated
fi
python3 - <<'PYTHON'  # Bring loopback up, without needing iproute2.
import fcntl, socket, struct
SIOCSIFFLAGS, SIOCSIFADDR, IFF_UP = 0x8914, 0x8916, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
# SLURM's address look-ups fail on a machine whose only address is 127.0.0.1.
alias = struct.pack("16sH2x4s16x", b"lo:1", socket.AF_INET, socket.inet_aton("127.0.0.2"))
fcntl.ioctl(socket.socket(), SIOCSIFADDR, alias)
PYTHON

script=$(realpath "$(dirname "$0")/../configs/train.sbatch")
work=$(mktemp -d)
chmod 755 "$work"
cd "$work"
mkdir state spool
export SLURM_CONF=$work/slurm.conf CENTROSUM_CACHE=$work/cache GLOO_SOCKET_IFNAME=lo
export MASTER_ADDR=127.0.0.1
host=$(hostname -s)

cat >slurm.conf <<CONF
ClusterName=check
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=10
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=5
ReturnToService=2
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=$host Default=YES State=UP
CONF

daemons=()
stop() {
    [ -z "${job:-}" ] || scancel --quiet "$job" || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
}
trap stop EXIT
fail() {
    tail -n 20 ./*.log ./*.out || true
    echo "FAILED: $1 (files are in $work)"
    exit 1
}
wait_for() {
    local deadline=$((SECONDS + $1))
    while [ "$SECONDS" -lt "$deadline" ]; do
        "${@:2}" && return
        sleep 1
    done
    fail "timed out on: ${*:2}"
}
node_is_idle() { [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; }
job_has_ended() { [ -z "$(squeue --noheader --jobs "$job")" ]; }

mungekey --create --keyfile munge.key
munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" 2>munged.log &
daemons+=($!)
wait_for 10 test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D >slurmd.log 2>&1 &
daemons+=($!)
wait_for 60 node_is_idle

# SLURM looks every 30 s and may warn that much early. A run of 90 s outlasts the first warning.
job=$(sbatch --parsable --nodes=1 --ntasks-per-node=2 --gpus-per-node=0 --cpus-per-task=1 \
    --time=10 --signal=USR1@520 --output=job.out "$script" \
    --config smoke --max-steps 1000000 --max-minutes 1.5 --patience 0 --validate-every 1000 \
    --accelerator cpu --output run --overwrite)
wait_for 1200 job_has_ended

cat job.out
summary=$(scontrol show job "$job")
grep -q 'stopped by SIGUSR1' job.out || fail "the warning did not stop a training run"
grep -q 'resuming from step' job.out || fail "the run did not resume"
grep -q 'JobState=COMPLETED' <<<"$summary" || fail "the job did not complete"
grep -q 'Restarts=[1-9]' <<<"$summary" || fail "the job was not requeued"
[ -f run/model.safetensors ] || fail "no checkpoint was written"
echo "PASSED under $(sinfo --version): $(grep -o 'Restarts=[0-9]*' <<<"$summary")"
stop
trap - EXIT
rm -rf "$work"
