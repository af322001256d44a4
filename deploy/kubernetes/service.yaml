apiVersion: v1
kind: Service
metadata:
  name: querytab
spec:
  selector: {app.kubernetes.io/name: querytab}
  ports:
    - {name: http, port: 8080, targetPort: http}
