apiVersion: v1
kind: Service
metadata:
  name: brume
spec:
  selector: {app: brume}
  ports:
    - {name: http, port: 80, targetPort: http}
