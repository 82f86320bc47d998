FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -ldflags '-s -w' -o /qserver ./cmd/qserver

# PostgreSQL's grammar is C, so the program needs the C library it was built with.
FROM debian:bookworm-slim
# Most PostgreSQL databases sort by en_US.UTF-8.
RUN apt-get update && apt-get install -y --no-install-recommends locales \
    && localedef -i en_US -f UTF-8 en_US.UTF-8 && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --user-group --no-create-home qserver \
    && install -d -o qserver -g qserver /var/lib/qserver
COPY --from=build /qserver /usr/local/bin/qserver
USER 10001:10001
# Listening beyond loopback needs a password: run with QSERVER_PASSWORD set.
ENV QSERVER_DATA=/var/lib/qserver QSERVER_LISTEN=0.0.0.0:7432
VOLUME /var/lib/qserver
EXPOSE 7432
ENTRYPOINT ["qserver"]
