# docs/deployment.md has the steps.
services:
  querytab:
    image: querytab
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    # For a proxy on this machine that ends TLS.
    ports: ["127.0.0.1:8080:8080"]
    env_file: secrets.env
    environment:
      QUERYTAB_CONFIG: /etc/querytab/config.yaml
      # On Compute Engine, drop this line and both "secrets" to use the machine's service account.
      GOOGLE_APPLICATION_CREDENTIALS: /run/secrets/google
    secrets: [google]
    volumes:
      - ./config.yaml:/etc/querytab/config.yaml:ro
      - data:/data
      # Uploads and a native library. A tmpfs would count as memory, and forbids loading code.
      - /tmp
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Querytab keeps within this. 1g is the least; for ten million jobs, give it 3g.
    mem_limit: 2g
    stop_grace_period: 1m

secrets:
  google:
    file: credentials.json

volumes:
  data:
