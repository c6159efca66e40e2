# Three Belfry nodes and their schema migration, on a PostgreSQL that you provide.
# docs/operations.md#kubernetes has the image and the two Secrets that this file needs.
apiVersion: batch/v1
kind: Job
metadata:
  name: belfry-migrate
  labels:
    app.kubernetes.io/name: belfry
spec:
  backoffLimit: 6
  # A Job cannot be changed, so it is deleted once it ends, and the next apply creates it again.
  ttlSecondsAfterFinished: 300
  template:
    metadata:
      labels:
        app.kubernetes.io/name: belfry
        app.kubernetes.io/component: migration
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: migrate
          image: belfry:0.2.0
          args: [migrate, --runtime-role, belfry_app]
          envFrom:
            - secretRef: {name: belfry-owner}
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: belfry
  labels:
    app.kubernetes.io/name: belfry
spec:
  replicas: 3
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: belfry
      app.kubernetes.io/component: node
  template:
    metadata:
      labels:
        app.kubernetes.io/name: belfry
        app.kubernetes.io/component: node
    spec:
      # It must exceed the preStop delay plus --drain, or running jobs are killed.
      terminationGracePeriodSeconds: 330
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The JVM is then not process 1, and the pod's init reaps the orphans of command jobs.
      shareProcessNamespace: true
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: belfry
              app.kubernetes.io/component: node
      containers:
        - name: belfry
          image: belfry:0.2.0
          # --plain-http assumes that an ingress or a service mesh provides TLS.
          args: [serve, --name, $(POD_NAME), --host, 0.0.0.0, --plain-http, --drain, 5m]
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - {name: BELFRY_LOG_FORMAT, value: json}
          envFrom:
            - secretRef: {name: belfry}
          ports:
            - {name: http, containerPort: 7700}
          startupProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 2
            failureThreshold: 60
          # Not /health: a restart does not help while the database is down.
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # The Service stops routing to the pod before an idle node exits.
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: belfry
  labels:
    app.kubernetes.io/name: belfry
spec:
  selector:
    app.kubernetes.io/name: belfry
    app.kubernetes.io/component: node
  ports:
    - {name: http, port: 7700, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: belfry
  labels:
    app.kubernetes.io/name: belfry
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: belfry
      app.kubernetes.io/component: node
