apiVersion: apps/v1
kind: Deployment
metadata:
  name: brume
spec:
  selector:
    matchLabels: {app: brume}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {app: brume}
    spec:
      automountServiceAccountToken: false
      # A Service named brume would otherwise set BRUME_PORT to a URL.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: brume
          image: brume
          ports:
            - {name: http, containerPort: 8080}
          env:
            - {name: BRUME_CACHE_DIR, value: /cache}
            - name: BRUME_TOKEN
              valueFrom:
                secretKeyRef: {name: brume, key: token}
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {cpu: "2", memory: 4Gi}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # Keeps serving until every node has taken the pod out of the Service.
            preStop:
              exec:
                command: [sleep, "5"]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: assets, mountPath: /data}
            - {name: cache, mountPath: /cache}
      volumes:
        - name: cache
          emptyDir: {}
        - name: assets
          persistentVolumeClaim: {claimName: brume-assets}
