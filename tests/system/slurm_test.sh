#!/usr/bin/env bash
# warpreel class --slurm, against a real slurmctld and slurmd on loopback. Needs root.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

eventually() {
    for _ in {1..600}; do
        ! "$@" >/dev/null 2>&1 || return 0
        sleep 0.2
    done
    fail "never true: $*"
}

is_idle() {
    [[ $(sinfo -h -o %t) == idle ]]
}

is_running() {
    [[ $(squeue -h -t R -o %K) == *"$1"* ]]
}

stop_cluster() {
    scancel --name=warpreel 2>/dev/null || true
    kill "${DAEMONS[@]}" 2>/dev/null || true
    wait
}

# All of it lives in a folder of the test's, with a key and ports of its own.
start_cluster() {
    [[ $EUID == 0 ]] || skip "only root can run slurmd"
    # The path of a socket must be short.
    local cluster=$CASE/cluster port=$((20000 + RANDOM % 10000))
    mkdir -p "$cluster"/{state,spool}
    (umask 077 && head -c 1024 /dev/urandom >"$cluster/key")
    export SLURM_CONF=$cluster/slurm.conf
    cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=$cluster/munge
SlurmUser=root
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES State=UP
EOF
    DAEMONS=()
    trap stop_cluster EXIT
    munged --foreground --force --socket="$cluster/munge" --key-file="$cluster/key" \
        --pid-file="$cluster/munge.pid" --seed-file="$cluster/seed" &>"$cluster/munged.log" &
    DAEMONS+=($!)
    eventually test -S "$cluster/munge"
    slurmctld -D &>"$cluster/slurmctld.log" &
    DAEMONS+=($!)
    slurmd -D -N node &>"$cluster/slurmd.log" &
    DAEMONS+=($!)
    eventually is_idle
}

test_an_array_gives_a_local_runs_grades_even_when_a_task_is_killed() {
    start_cluster
    mixed_class in
    warpreel class "$SQUARES" in -o local >/dev/null
    expect_equal "$(scores_in local)" "$MIXED_SCORES"

    run warpreel class "$SQUARES" in -o 'whole run' --slurm --jobs 3
    expect_status 0
    cmp local/grades.csv 'whole run/grades.csv'
    diff -r local/results 'whole run/results'
    expect_equal "$(find 'whole run/slurm' -name '*.log' | wc -l)" 3 tasks

    "$WARPREEL" class "$SQUARES" in -o killed --slurm --jobs 2 >class.log 2>&1 &
    local grader=$!
    eventually is_running 1
    eventually test -e killed/results/bo.json
    scancel "$(squeue -h -t R -o %i | grep '_1$')"
    wait "$grader"
    expect_match class.log 'Submitting [1-3] students? again'
    cmp local/grades.csv killed/grades.csv
    diff -r local/results killed/results

    run warpreel class "$SQUARES" in -o refused --slurm --sbatch=--partition=none
    expect_status 2
    expect_stderr 'Slurm did not accept the job'
}

run_tests "$@"
