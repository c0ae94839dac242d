# Every replica mounts this volume, so its storage class must offer ReadWriteMany.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: brume-assets
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 20Gi}
