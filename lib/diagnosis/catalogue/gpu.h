// The findings about a GPU's own state, and about how it is shared.
#pragma once

#include "lib/diagnosis/catalogue/finding_kind.h"

namespace cudaprobe::findings {

inline constexpr FindingKind kGpuFindings[] = {
    {"device.lost", Severity::kError, Verdict::kUnusable, Action::kInspectHardware,
     "The GPU has fallen off the PCI bus.",
     "Turn the machine off and on. Then check the card's power, seating and cooling; the kernel "
     "log (dmesg) has Xid 79."},
    {"device.needs-reset", Severity::kError, Verdict::kUnusable, Action::kReboot,
     "The driver will not use the GPU until it is reset.",
     "Stop its users and run `sudo nvidia-smi --gpu-reset`, or reboot."},
    {"device.no-power", Severity::kError, Verdict::kUnusable, Action::kInspectHardware,
     "The GPU lacks its external power.",
     "Turn the machine off, and connect all of the card's power cables."},
    {"device.prohibited", Severity::kError, Verdict::kUnusable, Action::kConfigureSystem,
     "The GPU's compute mode prohibits every process from using it.",
     "Run `sudo nvidia-smi --compute-mode=DEFAULT`, or select another GPU."},
    {"device.unlicensed", Severity::kError, Verdict::kUnusable, Action::kConfigureSystem,
     "This virtual GPU has no licence. It may work at first, and is then slowed or refused.",
     "Start nvidia-gridd, and check its client token and /etc/nvidia/gridd.conf."},
    {"device.ecc-error", Severity::kError, Verdict::kUnusable, Action::kReboot,
     "The GPU's memory has had an error that ECC could not correct.",
     "Reset the GPU or reboot. Replace the card if the error returns."},
    {"device.memory-repair-pending", Severity::kWarning, Verdict::kDegraded, Action::kReboot,
     "The GPU has faulty memory that it will take out of use at its next reset.",
     "Stop its users and run `sudo nvidia-smi --gpu-reset`, or reboot."},
    {"device.memory-repair-failed", Severity::kWarning, Verdict::kDegraded,
     Action::kInspectHardware, "The GPU has faulty memory that it could not take out of use.",
     "Stop using this GPU, and have it replaced."},
    {"fabric.not-ready", Severity::kError, Verdict::kUnusable, Action::kConfigureSystem,
     "The NVLink fabric is not ready, and CUDA does not start without it.",
     "On the host, install the nvidia-fabricmanager of exactly the driver's version, and run `sudo "
     "systemctl enable --now nvidia-fabricmanager`."},
    {"mig.no-instances", Severity::kError, Verdict::kUnusable, Action::kConfigureSystem,
     "The GPU is in MIG mode, and has no instance that this process can use.",
     "Create one with `sudo nvidia-smi mig -cgi PROFILE -C`, or turn MIG off with `sudo nvidia-smi "
     "-mig 0`. A container must be given an instance, not the whole GPU."},
    {"mps.unreachable", Severity::kError, Verdict::kUnusable, Action::kConfigureSystem,
     "CUDA tries to work through MPS, and cannot connect to it.",
     "Read control.log in MPS's log folder, and restart the daemon. If MPS is not meant for this "
     "process, set CUDA_MPS_PIPE_DIRECTORY to a folder with no daemon."},
    {"mps.server-failing", Severity::kError, Verdict::kUnusable, Action::kConfigureSystem,
     "The MPS server does not serve this process.",
     "Read server.log in MPS's log folder. End the server's other clients, and restart it."},
    {"mps.full", Severity::kError, Verdict::kBusy, Action::kWait,
     "The MPS server has no room for another client.",
     "Wait for other clients to end, or give each of them a lower CUDA_DEVICE_MAX_CONNECTIONS."},
};

}  // namespace cudaprobe::findings
