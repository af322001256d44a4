apiVersion: v1
kind: ServiceAccount
metadata:
  name: querytab
  annotations:
    # Terraform's "service_account" output.
    iam.gke.io/gcp-service-account: querytab@my-project.iam.gserviceaccount.com
automountServiceAccountToken: false
