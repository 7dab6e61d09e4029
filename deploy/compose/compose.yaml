# Saltern, Prometheus and Grafana on one machine, for trying things out:
#   docker compose --file deploy/compose/compose.yaml up
# Nothing here authenticates, so every port is published on loopback only.
name: saltern

services:
  saltern:
    build: ../..
    image: saltern:0.1.1
    pull_policy: build
    command:
      - --listen=0.0.0.0:50051
      - --allow_plaintext
      - --metrics_listen=0.0.0.0:9464
      - --max_request_size=16KiB
      - --primitives=false
    ports: ["127.0.0.1:50051:50051"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Equal limits mean no swap, where passwords could end up.
    mem_limit: 1280m
    memswap_limit: 1280m
    stop_grace_period: 30s

  prometheus:
    image: docker.io/prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../helm/saltern/monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro

  grafana:
    image: docker.io/grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/saltern.json
    volumes:
      - ./grafana/datasource.yml:/etc/grafana/provisioning/datasources/saltern.yml:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/saltern.yml:ro
      - ../helm/saltern/monitoring/dashboard.json:/etc/grafana/dashboards/saltern.json:ro
