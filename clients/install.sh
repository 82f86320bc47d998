#!/bin/sh
# Installs the drivers that `make test-clients` needs, as root on Debian 12.
set -eu
cd "$(dirname "$0")"

set -- libpostgresql-jdbc-java odbc-postgresql unixodbc python3-pyodbc \
	python3-psycopg python3-psycopg2 python3-asyncpg python3-sqlalchemy \
	python3-django ruby-activerecord ruby-pg
command -v javac >/dev/null || set -- "$@" default-jdk-headless
command -v npm >/dev/null || set -- "$@" npm

apt-get -qq update
DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@"
npm ci --ignore-scripts --no-audit --no-fund
