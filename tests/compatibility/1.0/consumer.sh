#!/usr/bin/env bash
# A script that was written for release 1.0 of the command line, which is $CLI. Never edit it to
# make a test pass: a failure here means that users' scripts break too.
set -euo pipefail

# exits STATUS TEXT MACHINE COMMAND [OPTION...]
exits() {
  local expected=$1 text=$2 output status=0
  export FAKE_MACHINE=$PWD/machines/$3
  output=$("${CLI:?}" "${@:4}" 2>&1) || status=$?
  [[ $status == "$expected" && $output == *"$text"* ]] && return
  printf '%s\n' "$output" "cudaprobe ${*:4} exited with $status; expected $expected and: $text" >&2
  exit 1
}

# probe STATUS TEXT MACHINE COMMAND [OPTION...]
probe() { exits "$@" --root "machines/$3/root"; }

probe 0 '"verdict": "usable"' h100 doctor --json
probe 0 '"best_device": "GPU-' eight-gpus --expect-gpus 8 --min-free-memory 20G --format json
probe 1 '"cause": "needs.capability"' h100 doctor --min-capability 10.0 --json
probe 1 '"cause": "machine.no-gpu"' no-gpu doctor --json
probe 3 '"verdict": "unknown"' h100 doctor --depth passive --json
probe 0 'Result = PASS' h100 query --device 0 --timeout 120
probe 0 '"total_memory_bytes": 8' h100 list --details --json
probe 0 '"wrong_elements": 0' h100 vector-add --elements 7 --route ptx --json
probe 0 '"wrong_rows": 0' h100 matrix-multiply --m 2 --n 3 --k 4 --json
probe 0 'verdict="usable"' small health --format prometheus
CUDA_DEVICE_ORDER=pci probe 1 '"trial": "passed"' h100 doctor --json
CUDA_LAUNCH_BLOCKING=1 probe 0 env.debugging h100 environment
CUDA_LAUNCH_BLOCKING=1 probe 1 env.debugging h100 doctor --fail-on warning
CUDA_LAUNCH_BLOCKING=1 probe 0 '' h100 doctor --fail-on warning --ignore env.debugging
FAKE_FAULT=cuMemAlloc_v2=2 probe 3 '"verdict": "busy"' h100 vector-add --json
FAKE_FAULT=kernel=wrong probe 1 compute.wrong-result h100 vector-add

exits 0 '"coverage": "all"' no-gpu inspect ampere.fatbin --arch sm_86 --driver 535 --json
exits 1 binary.no-kernel-image no-gpu inspect ampere.fatbin --arch sm_90
exits 0 '"architecture": "sm_80"' no-gpu jit - --arch sm_80 --nvrtc nvrtc --json <<<'// nothing'
exits 0 CUDA_ERROR_NO_DEVICE no-gpu explain 100
exits 2 '' no-gpu no-such-command
exits 42 '' h100 profile --print-gpu-trace --csv sh -c 'exit 42'
exits 125 ncu h100 profile --metrics ipc true
exits 127 '' h100 profile ./no-such-program
