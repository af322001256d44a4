# docs/deployment.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: querytab
resources:
  - kubernetes/namespace.yaml
  - kubernetes/account.yaml
  - kubernetes/server.yaml
  - kubernetes/service.yaml
images:
  - name: querytab
    newName: querytab # where you pushed the image
    newTag: latest
# Their names carry a hash of the content, so that a change restarts the server.
configMapGenerator:
  - name: querytab
    files: [config.yaml]
secretGenerator:
  - name: querytab
    envs: [secrets.env]
