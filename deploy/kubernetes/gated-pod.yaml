apiVersion: v1
kind: Pod
metadata:
  name: gated
spec:
  initContainers:
    # Ask for as many GPUs as the workload does: the kubelet then hands it the same ones.
    - name: cudaprobe
      image: cudaprobe:1.1.0
      command: [cudaprobe, doctor, --expect-gpus, "1"]
      terminationMessagePolicy: FallbackToLogsOnError
      resources:
        limits:
          nvidia.com/gpu: 1
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop: [ALL]
        readOnlyRootFilesystem: true
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
  containers:
    # Stands for your workload.
    - name: workload
      image: cudaprobe:1.1.0
      command: [cudaprobe, query]
      resources:
        limits:
          nvidia.com/gpu: 1
  restartPolicy: OnFailure
