# A StatefulSet, because it never runs two copies at once, and one process owns the store.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: querytab
spec:
  replicas: 1
  serviceName: querytab
  selector:
    matchLabels: {app.kubernetes.io/name: querytab}
  template:
    metadata:
      labels: {app.kubernetes.io/name: querytab}
    spec:
      serviceAccountName: querytab
      # Otherwise the Service's address arrives in variables that begin with QUERYTAB_, as settings do.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: querytab
          image: querytab
          ports:
            - {name: http, containerPort: 8080}
          env:
            - {name: QUERYTAB_CONFIG, value: /etc/querytab/config.yaml}
          envFrom:
            - secretRef: {name: querytab}
          resources:
            requests: {cpu: "1", memory: 2Gi, ephemeral-storage: 4Gi}
            # Querytab keeps within this. 1Gi is the least; for ten million jobs, give it 3Gi.
            limits: {memory: 2Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            # An hour, since a store is upgraded before the server answers.
            failureThreshold: 720
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 10
            timeoutSeconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: config, mountPath: /etc/querytab, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: querytab}
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
