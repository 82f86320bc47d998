-- Generated columns, for record_mysql.sh.
DROP DATABASE IF EXISTS computed;
CREATE DATABASE computed;
USE computed;
SET sql_mode = '', time_zone = '+00:00';
CREATE TABLE numbers (id int PRIMARY KEY, n int, p decimal(8,2), q decimal(12,5), r decimal(40,28), big bigint,
  g0 decimal(65,30) AS (n/3*3) STORED,
  g1 decimal(65,30) AS (n/3/3/3) STORED,
  g2 decimal(65,30) AS (p/3) STORED,
  g3 decimal(65,30) AS (p/0.7) STORED,
  g4 decimal(65,30) AS (q/3*3) STORED,
  g5 decimal(65,30) AS (q/p) STORED,
  g6 decimal(65,30) AS (q/7) STORED,
  g7 decimal(65,30) AS (r/3) STORED,
  g8 decimal(65,30) AS (n/p) STORED,
  g9 decimal(65,30) AS (big/7) STORED,
  g10 decimal(65,30) AS (if(n>0,n,p)/3*3) STORED,
  g11 decimal(65,30) AS (coalesce(n,p)/7) STORED,
  g12 decimal(65,30) AS (round(p,1)/7) STORED,
  g13 decimal(65,30) AS (round(n/3,7)) STORED,
  g14 decimal(65,30) AS (truncate(n/3*3,2)) STORED,
  g15 decimal(65,30) AS (floor(n/3*3)) STORED,
  g16 decimal(65,30) AS (n/3%1) STORED,
  g17 decimal(65,30) AS (abs(-n/3)/7) STORED,
  g18 decimal(65,30) AS (p*q/9) STORED,
  g19 decimal(65,30) AS (n div 3) STORED,
  g20 decimal(65,30) AS (n/3*3=n) STORED,
  g21 decimal(65,30) AS (mod(p,3)/7) STORED,
  g22 decimal(65,30) AS (-n/7) STORED,
  g23 decimal(65,30) AS (greatest(n/3,p)) STORED,
  g24 decimal(65,30) AS (nullif(n,7)/3) STORED,
  g25 decimal(65,30) AS (n/20000) STORED,
  whole int AS (n/2) STORED,
  inexact double AS (n/3) STORED,
  printed varchar(99) AS (concat(n/3,' ',p*q,' ',p+q)) VIRTUAL,
  twice decimal(20,6) AS (whole/3) VIRTUAL);
INSERT INTO numbers (id, n, p, q, r, big) VALUES (1, 7, 2, 2, 2, 9223372036854775807), (2, -5, 0.07, -1.00001, 0.5, -1),
  (3, 1, 0, 99999.99999, 1, 0), (4, NULL, 3.33, NULL, NULL, NULL);
CREATE TABLE general (id int PRIMARY KEY, s varchar(20), e enum('Open', 'shut'), j json,
  g0 varchar(20) AS (nullif(s, 'N/A')) STORED,
  g1 varchar(20) AS (s = 'cafe') STORED,
  g2 varchar(20) AS (s IN ('Open', 'été')) STORED,
  g3 varchar(20) AS (CASE s WHEN 'open' THEN 'o' WHEN 'n/a' THEN 'n' END) STORED,
  g4 varchar(20) AS (s LIKE 'caf_') STORED,
  g5 varchar(20) AS (s NOT LIKE 'N%') STORED,
  g6 varchar(20) AS (s <=> 'OPEN ') STORED,
  g7 varchar(20) AS (upper(s) = s) STORED,
  g8 varchar(20) AS (lower(s)) STORED,
  g9 varchar(20) AS (concat(e) = 'OPEN') STORED,
  g10 varchar(20) AS (e = 'open') STORED,
  g11 varchar(20) AS (s = e) STORED,
  g12 varchar(20) AS (json_unquote(json_extract(j, '$.a')) = 'x') STORED,
  stripped char(20) AS (s) STORED) COLLATE utf8mb4_general_ci;
INSERT INTO general (id, s, e, j) VALUES (1, 'N/A', 'Open', '{"a": "x"}'), (2, 'n/a', 'shut', '{"a": "X"}'),
  (3, 'n/a  ', NULL, '{"a": "x "}'), (4, 'Café', 'Open', NULL), (5, 'OPEN', 'Open', NULL), (6, 'ETE', 'shut', NULL),
  (7, 'Straße', 'shut', NULL), (8, 'Привет', 'shut', NULL), (9, NULL, NULL, NULL), (10, 'ñ/á', 'Open', NULL);
CREATE TABLE modern LIKE general;
ALTER TABLE modern CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
INSERT INTO modern (id, s, e, j) SELECT id, s, e, j FROM general;
CREATE TABLE accents LIKE general;
ALTER TABLE accents CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_as_ci;
INSERT INTO accents (id, s, e, j) SELECT id, s, e, j FROM general;
CREATE TABLE exact LIKE general;
ALTER TABLE exact CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
INSERT INTO exact (id, s, e, j) SELECT id, s, e, j FROM general;
CREATE TABLE older LIKE general;
ALTER TABLE older CONVERT TO CHARACTER SET utf8mb3 COLLATE utf8mb3_unicode_ci;
INSERT INTO older (id, s, e, j) SELECT id, s, e, j FROM general;
CREATE TABLE times (id int PRIMARY KEY, d date, at datetime, g0 int AS (d = '2024-01-01 10:00') STORED,
  g1 int AS (d < '2024-01-01 10:00') STORED, g2 date AS (at + INTERVAL 1 MONTH) STORED);
INSERT INTO times (id, d, at) VALUES (1, '2024-01-01', '2024-01-31 23:59:59');
