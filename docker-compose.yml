services:
  qserver:
    build: .
    environment:
      QSERVER_PASSWORD: ${QSERVER_PASSWORD:-qserver}
      QSERVER_HTTP: 0.0.0.0:7433
    ports:
      - 127.0.0.1:7432:7432
      - 127.0.0.1:7433:7433
    healthcheck:
      test: [CMD, qserver, health]
      interval: 10s
      start_period: 1m
    volumes:
      - data:/var/lib/qserver

  # The PostgreSQL that the conformance suite compares with. It keeps nothing.
  oracle:
    image: postgres:17
    command: [postgres, -c, fsync=off, -c, jit=off]
    environment:
      POSTGRES_PASSWORD: oracle
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C.UTF-8
    ports:
      - 127.0.0.1::5432
    tmpfs:
      - /var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image first runs a temporary server on its socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]
      interval: 1s
      retries: 60

volumes:
  data:
