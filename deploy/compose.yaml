# docker compose -f deploy/compose.yaml up --build
# Without BRUME_TOKEN in the environment, the service makes a token and prints it.
services:
  brume:
    image: brume
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    ports: ["127.0.0.1:8080:8080"]
    environment: [BRUME_TOKEN]
    volumes: ["data:/data"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 4g
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  data: {}
