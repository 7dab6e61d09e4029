{{- $keyring := include "saltern.keyringSecret" . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "saltern.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  # gRPC clients look a name up at most every 30 seconds. A faster rollout could
  # leave them with only the addresses of pods that are gone.
  minReadySeconds: 35
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels:
      {{- include "saltern.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "saltern.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with .Values.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.drain.delaySeconds .Values.drain.timeoutSeconds 5 }}
      securityContext:
        runAsNonRoot: true
        {{- with .Values.userId }}
        runAsUser: {{ int . }}
        runAsGroup: {{ int . }}
        fsGroup: {{ int . }}
        {{- end }}
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: saltern
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --listen=0.0.0.0:50051
            - --health_listen=0.0.0.0:50052
            - --metrics_listen=0.0.0.0:9464
            - {{ printf "--policy=%s" .Values.policy | quote }}
            - --max_request_size=16KiB
            - --primitives=false
            - --log_format=json
            # Clients find the autoscaler's new pods when they reconnect.
            - --max_connection_age=1m
            - --drain_delay={{ .Values.drain.delaySeconds }}s
            - --drain_timeout={{ .Values.drain.timeoutSeconds }}s
            {{- if .Values.tls.enabled }}
            - --tls_cert=/run/saltern-tls/tls.crt
            - --tls_key=/run/saltern-tls/tls.key
            - --tls_client_ca=/run/saltern-tls/ca.crt
            {{- else }}
            - --allow_plaintext
            {{- end }}
            {{- if $keyring }}
            - --keyring=/run/saltern-keyring/keyring
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - name: grpc
              containerPort: 50051
            - name: metrics
              containerPort: 9464
          resources: {{ toJson .Values.resources }}
          # The kubelet has no client certificate, so probes have their own port.
          startupProbe:
            grpc:
              port: 50052
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            grpc:
              port: 50052
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            grpc:
              port: 50052
            timeoutSeconds: 5
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          # Whole volumes, because a subPath mount never sees a rotation.
          volumeMounts:
            {{- if .Values.tls.enabled }}
            - name: tls
              mountPath: /run/saltern-tls
              readOnly: true
            {{- end }}
            {{- if $keyring }}
            - name: keyring
              mountPath: /run/saltern-keyring
              readOnly: true
            {{- end }}
      volumes:
        {{- if .Values.tls.enabled }}
        - name: tls
          secret:
            secretName: {{ .Values.tls.secretName | default (printf "%s-tls" (include "saltern.name" .)) | quote }}
            defaultMode: 288  # 0440
        {{- end }}
        {{- if $keyring }}
        - name: keyring
          secret:
            secretName: {{ quote $keyring }}
            defaultMode: 288  # 0440
        {{- end }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "saltern.selector" $ | nindent 14 }}
        {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      {{- range $field := list "priorityClassName" "nodeSelector" "affinity" "tolerations" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
