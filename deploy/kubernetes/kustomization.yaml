# kubectl create secret generic brume --from-literal=token="$(openssl rand -hex 32)"
# kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, scaling.yaml, assets.yaml]
images:
  - name: brume
    newName: registry.example.com/brume
    newTag: 0.2.0
