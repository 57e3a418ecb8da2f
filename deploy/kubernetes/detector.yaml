apiVersion: v1
kind: ServiceAccount
metadata:
  name: cudaprobe-detector
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cudaprobe-detector
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:node-problem-detector
subjects:
  - kind: ServiceAccount
    name: cudaprobe-detector
    namespace: kube-system
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: cudaprobe-detector
  namespace: kube-system
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: cudaprobe-detector
  template:
    metadata:
      labels:
        app.kubernetes.io/name: cudaprobe-detector
    spec:
      serviceAccountName: cudaprobe-detector
      runtimeClassName: nvidia
      nodeSelector:
        nvidia.com/gpu.present: "true"
      # It must outlast any taint that its own condition leads to.
      tolerations:
        - operator: Exists
      containers:
        - name: detector
          image: cudaprobe-detector:1.1.0
          command:
            - /node-problem-detector
            - --config.custom-plugin-monitor=/etc/cudaprobe/detector-monitor.json
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            - name: NVIDIA_VISIBLE_DEVICES
              value: all
          resources:
            requests:
              cpu: 10m
              memory: 96Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
