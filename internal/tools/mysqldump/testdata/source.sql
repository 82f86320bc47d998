-- The database of which record.sh has MariaDB write the dumps in mariadb/.
SET NAMES utf8mb4;
SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO', time_zone = '+02:00';
DROP DATABASE IF EXISTS shop;
CREATE DATABASE shop CHARACTER SET utf8mb4;
USE shop;

CREATE TABLE numbers (
  id int PRIMARY KEY, t tinyint, tu tinyint unsigned, flag tinyint(1), s smallint, su smallint unsigned, m mediumint,
  mu mediumint unsigned, i int, iu int unsigned, b bigint, bu bigint unsigned, z int(6) zerofill, d decimal(10,2),
  wide decimal(65,30), f float, fd float(7,2), dbl double, one bit(1), bits bit(12), all_bits bit(64), y year
);
INSERT INTO numbers VALUES
  (1, -128, 0, 0, -32768, 0, -8388608, 0, -2147483648, 0, -9223372036854775808, 0, 42, -99999999.99,
   -0.000000000000000000000000000001, -1.5e-30, 12345.67, -1.7976931348623157e308, 0, 0, 0, 0),
  (2, 127, 255, 2, 32767, 65535, 8388607, 16777215, 2147483647, 4294967295, 9223372036854775807, 18446744073709551615, 1234567, 1.50,
   99999999999999999999999999999999999.999999999999999999999999999999, 3.40282e38, -0.5, 0.1, 1, b'101000100111', 18446744073709551615, 2155);
INSERT INTO numbers (id, bits, all_bits) VALUES (3, 92, x'5c270a0d1a00225c');

CREATE TABLE times (id int PRIMARY KEY, d date, t time, tf time(6), dt datetime, dtf datetime(3), ts timestamp NULL, tsf timestamp(6) NULL);
INSERT INTO times VALUES
  (1, '1000-01-01', '-838:59:59', '-00:00:00.000001', '1000-01-01 00:00:00', '2024-02-29 23:59:59.999', '1970-01-01 02:00:01', '2024-03-31 02:30:00.000001'),
  (2, '9999-12-31', '838:59:59', '24:00:00.5', '9999-12-31 23:59:59', '2024-01-01 00:00:00', '2038-01-19 05:14:07', '2024-06-01 12:00:00'),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL);

CREATE TABLE zero_dates (id int PRIMARY KEY, d date NOT NULL DEFAULT '0000-00-00', dt datetime, ts timestamp NOT NULL DEFAULT '0000-00-00 00:00:00');
INSERT INTO zero_dates VALUES (1, '0000-00-00', '0000-00-00 00:00:00', 0), (2, '2024-05-01', '2024-05-01 10:00:00', '2024-05-01 10:00:00');

CREATE TABLE strings (
  id int PRIMARY KEY, c char(5), v varchar(60), t text, western varchar(20) CHARACTER SET latin1, russian varchar(20) CHARACTER SET cp1251,
  bin binary(4), vb varbinary(300), bl blob, size enum('small', 'it''s', 'a\\b', 'Größe', ''), tags set('a', 'b', 'c d'), doc json,
  u uuid, ip inet6, ip4 inet4, place point, packed text COMPRESSED
);
INSERT INTO strings VALUES
  (1, 'ab', 'it''s "q" \\ \n\r\t\Z\b % _ \\% \\N ;', '😀 -- /* */ # `x` ),(', 'café €', 'привет', 'a', x'000102275c0a0d1a22fffe80', '', 'it''s', 'a,c d',
   '{"b": 1.50, "a": ["\\"", "é"]}', '123e4567-e89b-12d3-a456-426614174000', '2001:db8::1', '10.0.0.1', POINT(1, 2), 'squeezed'),
  (2, '', 'NULL', '\\.', '', '', x'ffffffff', '', x'c3a9', 'a\\b', '', 'null', NULL, NULL, NULL, NULL, NULL),
  (3, NULL, ' padded ', 'DELIMITER ;;\n-- Dump completed', NULL, NULL, NULL, NULL, NULL, 'Größe', NULL, NULL, NULL, NULL, NULL, NULL, NULL);

CREATE TABLE Customers (
  CustomerID int unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY COMMENT 'the customer''s number',
  email varchar(100) NOT NULL, `First Name` varchar(30) DEFAULT 'n/a', `order` int DEFAULT -1, bio text,
  token char(36) DEFAULT uuid(), total decimal(8,2) NOT NULL DEFAULT (1 + 2), born date DEFAULT curdate(), active bit(1) DEFAULT b'1',
  created timestamp NOT NULL DEFAULT current_timestamp, changed datetime(6) DEFAULT current_timestamp(6) ON UPDATE current_timestamp(6),
  UNIQUE KEY email (email), KEY name (`First Name`, `order` DESC), UNIQUE KEY bio (bio(10)), FULLTEXT KEY words (bio)
) COMMENT 'People; who buy';
INSERT INTO Customers (CustomerID, email, token, born, created, changed) VALUES
  (0, 'zero@example.com', 'a', '2000-01-01', '2024-01-01', '2024-01-01'), (7, 'seven@example.com', 'b', '2000-01-02', '2024-01-02', '2024-01-02'),
  (41, 'gone@example.com', 'c', '2000-01-03', '2024-01-03', '2024-01-03');
DELETE FROM Customers WHERE CustomerID = 41;

CREATE TABLE a_orders (
  id bigint unsigned AUTO_INCREMENT PRIMARY KEY, customer int unsigned NOT NULL, parent bigint unsigned,
  price decimal(8,2) CHECK (price >= 0), quantity int NOT NULL DEFAULT 1, note varchar(20),
  total decimal(12,2) AS (price * quantity) STORED, label varchar(40) AS (concat(upper(note), '-', quantity)) VIRTUAL,
  half decimal(10,4) AS (quantity / 2) STORED, hashed bigint AS (crc32(note)) STORED, secret int INVISIBLE DEFAULT 5,
  KEY name (note), CONSTRAINT sane CHECK (quantity BETWEEN 1 AND 100 AND note <> 'bad'), CONSTRAINT odd CHECK (soundex(note) <> 'X'),
  CONSTRAINT buyer FOREIGN KEY (customer) REFERENCES Customers (CustomerID) ON DELETE CASCADE, FOREIGN KEY (parent) REFERENCES a_orders (id)
);
INSERT INTO a_orders (id, customer, parent, price, quantity, note) VALUES (2, 7, NULL, 1.50, 3, 'tea'), (1, 0, 2, NULL, 1, NULL);

CREATE TABLE by_year (id int, d date) PARTITION BY RANGE (year(d))
  (PARTITION old VALUES LESS THAN (2020), PARTITION p2020 VALUES LESS THAN (2021), PARTITION rest VALUES LESS THAN MAXVALUE);
INSERT INTO by_year VALUES (1, NULL), (2, '2019-12-31'), (3, '2020-01-01'), (4, '2021-01-01');
CREATE TABLE by_days (id int AUTO_INCREMENT, at datetime NOT NULL, PRIMARY KEY (id, at)) PARTITION BY RANGE (to_days(at))
  (PARTITION jan VALUES LESS THAN (to_days('2024-02-01')), PARTITION feb VALUES LESS THAN (to_days('2024-03-01')));
INSERT INTO by_days VALUES (1, '2024-01-31 23:59:59'), (2, '2024-02-01 00:00:00');
CREATE TABLE by_epoch (id int, at timestamp NOT NULL) PARTITION BY RANGE (unix_timestamp(at))
  (PARTITION early VALUES LESS THAN (1704067200), PARTITION late VALUES LESS THAN MAXVALUE);
INSERT INTO by_epoch VALUES (1, '2024-01-01 01:59:59'), (2, '2024-01-01 02:00:00');
CREATE TABLE by_range (id int, n int) PARTITION BY RANGE (n) (PARTITION low VALUES LESS THAN (-5), PARTITION high VALUES LESS THAN (10));
INSERT INTO by_range VALUES (1, NULL), (2, -6), (3, -5);
CREATE TABLE by_pair (id int, a int NOT NULL, b date NOT NULL) PARTITION BY RANGE COLUMNS (a, b)
  (PARTITION p0 VALUES LESS THAN (5, '2024-01-01'), PARTITION p1 VALUES LESS THAN (5, MAXVALUE), PARTITION p2 VALUES LESS THAN (MAXVALUE, MAXVALUE));
INSERT INTO by_pair VALUES (1, 5, '2023-12-31'), (2, 5, '2024-01-01'), (3, 6, '2000-01-01');
CREATE TABLE by_list (id int, n int) PARTITION BY LIST (n) (PARTITION few VALUES IN (1, 2, NULL), PARTITION other DEFAULT);
INSERT INTO by_list VALUES (1, 1), (2, NULL), (3, 9);
CREATE TABLE by_region (id int, region varchar(5)) PARTITION BY LIST COLUMNS (region)
  (PARTITION north VALUES IN ('no', 'se'), PARTITION south VALUES IN ('it', 'o''x'));
INSERT INTO by_region VALUES (1, 'no'), (2, 'o''x'), (3, 'SE');
CREATE TABLE by_month (id int, d date) PARTITION BY LIST (month(d)) (PARTITION winter VALUES IN (12, 1, 2), PARTITION spring VALUES IN (3, 4, 5));
INSERT INTO by_month VALUES (1, '2024-01-05'), (2, '2024-04-05');
CREATE TABLE by_hash (id int PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 3;
INSERT INTO by_hash VALUES (1), (2), (3), (4);
CREATE TABLE by_key (id int PRIMARY KEY) PARTITION BY KEY () PARTITIONS 2;
INSERT INTO by_key VALUES (1), (2), (3);

CREATE TABLE `odd ``"name"; --` (id int, `a'b` int, `Größe` int) ENGINE = Aria;
INSERT INTO `odd ``"name"; --` VALUES (1, 2, 3);
CREATE TABLE empty (id int);

CREATE SEQUENCE tickets START WITH 100 INCREMENT BY 5 NOCACHE;
DO nextval(tickets);
CREATE VIEW big_orders AS SELECT id FROM a_orders WHERE total > 100;
DELIMITER //
CREATE TRIGGER stamp BEFORE INSERT ON a_orders FOR EACH ROW BEGIN SET NEW.note = ';'; INSERT INTO empty VALUES (1); END//
CREATE PROCEDURE tidy() BEGIN /* it's */ DELETE FROM empty; DROP TABLE numbers; END//
CREATE FUNCTION twice(n int) RETURNS int DETERMINISTIC RETURN n * 2//
CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY STARTS '2030-01-01' DO DELETE FROM empty//
