apiVersion: v1
kind: Namespace
metadata:
  name: querytab
  labels:
    pod-security.kubernetes.io/enforce: restricted
