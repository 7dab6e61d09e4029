# Saltern as a native sidecar (Kubernetes 1.29 or later). Copy the parts marked
# "Saltern" into your own pod.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
        # Saltern: sidecar-monitor.yaml selects this.
        saltern-sidecar: "true"
    spec:
      securityContext:
        # Saltern: the socket takes this group, and every container joins it.
        # If your pod already has an fsGroup, keep that one.
        fsGroup: 65532

      # Saltern: it is serving before the app starts, and stops after the app.
      initContainers:
        - name: saltern
          image: saltern:0.1.1
          restartPolicy: Always
          args:
            - --listen=unix:/run/saltern/saltern.sock
            - --health_listen=0.0.0.0:50052
            - --metrics_listen=0.0.0.0:9464
            - --max_request_size=16KiB
            - --primitives=false
            - --log_format=json
            # The app is gone by then, so nobody waits for an answer.
            - --drain_timeout=1s
          ports:
            - name: saltern-metrics
              containerPort: 9464
          # Workers and arenas follow the limits, and all the memory is touched
          # at start-up. 512Mi runs six default hashes at once.
          resources:
            requests:
              cpu: 500m
              memory: 512Mi
            limits:
              cpu: "2"
              memory: 512Mi
          # No readiness probe: its failure would take the app out of service.
          startupProbe:
            grpc:
              port: 50052
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            grpc:
              port: 50052
            timeoutSeconds: 5
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            seccompProfile:
              type: RuntimeDefault
          volumeMounts:
            - name: saltern
              mountPath: /run/saltern

      containers:
        - name: web
          image: example.com/web:1
          # Saltern: where the clients connect.
          env:
            - name: SALTERN_ADDRESS
              value: unix:/run/saltern/saltern.sock
          volumeMounts:
            - name: saltern
              mountPath: /run/saltern
              readOnly: true
          securityContext:
            runAsNonRoot: true
            runAsUser: 1000
            runAsGroup: 1000
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            seccompProfile:
              type: RuntimeDefault

      # Saltern: the socket's folder.
      volumes:
        - name: saltern
          emptyDir:
            medium: Memory
            sizeLimit: 1Mi
