# Fogs a folder of photos on eight pods. It is not part of kustomization.yaml: set the image, the
# claim and the flags, then `kubectl apply -f` it. A pod that is restarted resumes its shard.
apiVersion: batch/v1
kind: Job
metadata:
  name: brume-dataset
spec:
  completionMode: Indexed
  # The N of --shard must equal completions.
  completions: 8
  parallelism: 8
  # Each shard has retries of its own, so that a bad one leaves the others to finish. This needs
  # Kubernetes 1.29.
  backoffLimitPerIndex: 2
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      # A wrong flag is wrong in every shard.
      - action: FailJob
        onExitCodes: {operator: In, values: [2]}
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: brume
          image: registry.example.com/brume:0.2.0
          args:
            - dataset
            - /photos/clear
            - --output=/photos/foggy
            - --visibility=150,300,600
            - --shard=$(JOB_COMPLETION_INDEX)/8
          env:
            - {name: BRUME_CACHE_DIR, value: /cache}
          resources:
            requests: {cpu: "4", memory: 4Gi}
            limits: {cpu: "4", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: photos, mountPath: /photos}
            - {name: cache, mountPath: /cache}
      volumes:
        - name: photos
          persistentVolumeClaim: {claimName: photos}
        - name: cache
          emptyDir: {}
