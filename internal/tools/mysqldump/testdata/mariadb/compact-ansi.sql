/*M!999999\- enable the sandbox mode */ 
CREATE SEQUENCE "tickets" start with 100 minvalue 1 maxvalue 9223372036854775806 increment by 5 nocache nocycle;
DO SETVAL("tickets", 105, 0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "Customers" (
  "CustomerID" int(10) unsigned NOT NULL AUTO_INCREMENT COMMENT 'the customer''s number',
  "email" varchar(100) NOT NULL,
  "First Name" varchar(30) DEFAULT 'n/a',
  "order" int(11) DEFAULT -1,
  "bio" text DEFAULT NULL,
  "token" char(36) DEFAULT uuid(),
  "total" decimal(8,2) NOT NULL DEFAULT (1 + 2),
  "born" date DEFAULT curdate(),
  "active" bit(1) DEFAULT b'1',
  "created" timestamp NOT NULL DEFAULT current_timestamp(),
  "changed" datetime(6) DEFAULT current_timestamp(6) ON UPDATE current_timestamp(6),
  PRIMARY KEY ("CustomerID"),
  UNIQUE KEY "email" ("email"),
  UNIQUE KEY "bio" ("bio"(10)),
  KEY "name" ("First Name","order" DESC),
  FULLTEXT KEY "words" ("bio")
);
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "Customers" VALUES
(0,'zero@example.com','n/a',-1,NULL,'a',3.00,'2000-01-01','','2023-12-31 22:00:00','2024-01-01 00:00:00.000000'),
(7,'seven@example.com','n/a',-1,NULL,'b',3.00,'2000-01-02','','2024-01-01 22:00:00','2024-01-02 00:00:00.000000');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "a_orders" (
  "id" bigint(20) unsigned NOT NULL AUTO_INCREMENT,
  "customer" int(10) unsigned NOT NULL,
  "parent" bigint(20) unsigned DEFAULT NULL,
  "price" decimal(8,2) DEFAULT NULL CHECK ("price" >= 0),
  "quantity" int(11) NOT NULL DEFAULT 1,
  "note" varchar(20) DEFAULT NULL,
  "total" decimal(12,2) GENERATED ALWAYS AS ("price" * "quantity") STORED,
  "label" varchar(40) GENERATED ALWAYS AS (concat(ucase("note"),'-',"quantity")) VIRTUAL,
  "half" decimal(10,4) GENERATED ALWAYS AS ("quantity" / 2) STORED,
  "hashed" bigint(20) GENERATED ALWAYS AS (crc32("note")) STORED,
  "secret" int(11) INVISIBLE DEFAULT 5,
  PRIMARY KEY ("id"),
  KEY "name" ("note"),
  KEY "buyer" ("customer"),
  KEY "parent" ("parent"),
  CONSTRAINT "a_orders_ibfk_1" FOREIGN KEY ("parent") REFERENCES "a_orders" ("id"),
  CONSTRAINT "buyer" FOREIGN KEY ("customer") REFERENCES "Customers" ("CustomerID") ON DELETE CASCADE,
  CONSTRAINT "sane" CHECK ("quantity" between 1 and 100 and "note" <> 'bad'),
  CONSTRAINT "odd" CHECK (soundex("note") <> 'X')
);
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "a_orders" ("id", "customer", "parent", "price", "quantity", "note", "total", "label", "half", "hashed", "secret") VALUES (1,0,2,NULL,1,NULL,NULL,NULL,0.5000,NULL,5),
(2,7,NULL,1.50,3,'tea',4.50,'TEA-3',1.5000,2391201714,5);
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'NO_AUTO_VALUE_ON_ZERO' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER stamp BEFORE INSERT ON a_orders FOR EACH ROW BEGIN SET NEW.note = ';'; INSERT INTO empty VALUES (1); END 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW "big_orders" AS SELECT
 NULL AS "id" */;
SET character_set_client = @saved_cs_client;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "by_days" (
  "id" int(11) NOT NULL AUTO_INCREMENT,
  "at" datetime NOT NULL,
  PRIMARY KEY ("id","at")
)
 PARTITION BY RANGE (to_days("at"))
(PARTITION "jan" VALUES LESS THAN (739282),
 PARTITION "feb" VALUES LESS THAN (739311));
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "by_days" VALUES
(1,'2024-01-31 23:59:59'),
(2,'2024-02-01 00:00:00');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "by_epoch" (
  "id" int(11) DEFAULT NULL,
  "at" timestamp NOT NULL
)
 PARTITION BY RANGE (unix_timestamp("at"))
(PARTITION "early" VALUES LESS THAN (1704067200),
 PARTITION "late" VALUES LESS THAN MAXVALUE);
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "by_epoch" VALUES
(1,'2023-12-31 23:59:59'),
(2,'2024-01-01 00:00:00');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "by_hash" (
  "id" int(11) NOT NULL,
  PRIMARY KEY ("id")
)
 PARTITION BY HASH ("id")
PARTITIONS 3;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "by_hash" VALUES
(1),
(2),
(3),
(4);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "by_key" (
  "id" int(11) NOT NULL,
  PRIMARY KEY ("id")
)
 PARTITION BY KEY ()
PARTITIONS 2;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "by_key" VALUES
(1),
(2),
(3);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "by_list" (
  "id" int(11) DEFAULT NULL,
  "n" int(11) DEFAULT NULL
)
 PARTITION BY LIST ("n")
(PARTITION "few" VALUES IN (NULL,1,2),
 PARTITION "other" DEFAULT);
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "by_list" VALUES
(1,1),
(2,NULL),
(3,9);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "by_month" (
  "id" int(11) DEFAULT NULL,
  "d" date DEFAULT NULL
)
 PARTITION BY LIST (month("d"))
(PARTITION "winter" VALUES IN (12,1,2),
 PARTITION "spring" VALUES IN (3,4,5));
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "by_month" VALUES
(1,'2024-01-05'),
(2,'2024-04-05');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "by_pair" (
  "id" int(11) DEFAULT NULL,
  "a" int(11) NOT NULL,
  "b" date NOT NULL
)
 PARTITION BY RANGE  COLUMNS("a","b")
(PARTITION "p0" VALUES LESS THAN (5,'2024-01-01'),
 PARTITION "p1" VALUES LESS THAN (5,MAXVALUE),
 PARTITION "p2" VALUES LESS THAN (MAXVALUE,MAXVALUE));
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "by_pair" VALUES
(1,5,'2023-12-31'),
(2,5,'2024-01-01'),
(3,6,'2000-01-01');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "by_range" (
  "id" int(11) DEFAULT NULL,
  "n" int(11) DEFAULT NULL
)
 PARTITION BY RANGE ("n")
(PARTITION "low" VALUES LESS THAN (-5),
 PARTITION "high" VALUES LESS THAN (10));
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "by_range" VALUES
(1,NULL),
(2,-6),
(3,-5);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "by_region" (
  "id" int(11) DEFAULT NULL,
  "region" varchar(5) DEFAULT NULL
)
 PARTITION BY LIST  COLUMNS("region")
(PARTITION "north" VALUES IN ('no','se'),
 PARTITION "south" VALUES IN ('it','o''x'));
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "by_region" VALUES
(1,'no'),
(3,'SE'),
(2,'o\'x');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "by_year" (
  "id" int(11) DEFAULT NULL,
  "d" date DEFAULT NULL
)
 PARTITION BY RANGE (year("d"))
(PARTITION "old" VALUES LESS THAN (2020),
 PARTITION "p2020" VALUES LESS THAN (2021),
 PARTITION "rest" VALUES LESS THAN MAXVALUE);
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "by_year" VALUES
(1,NULL),
(2,'2019-12-31'),
(3,'2020-01-01'),
(4,'2021-01-01');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "empty" (
  "id" int(11) DEFAULT NULL
);
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "numbers" (
  "id" int(11) NOT NULL,
  "t" tinyint(4) DEFAULT NULL,
  "tu" tinyint(3) unsigned DEFAULT NULL,
  "flag" tinyint(1) DEFAULT NULL,
  "s" smallint(6) DEFAULT NULL,
  "su" smallint(5) unsigned DEFAULT NULL,
  "m" mediumint(9) DEFAULT NULL,
  "mu" mediumint(8) unsigned DEFAULT NULL,
  "i" int(11) DEFAULT NULL,
  "iu" int(10) unsigned DEFAULT NULL,
  "b" bigint(20) DEFAULT NULL,
  "bu" bigint(20) unsigned DEFAULT NULL,
  "z" int(6) unsigned zerofill DEFAULT NULL,
  "d" decimal(10,2) DEFAULT NULL,
  "wide" decimal(65,30) DEFAULT NULL,
  "f" float DEFAULT NULL,
  "fd" float(7,2) DEFAULT NULL,
  "dbl" double DEFAULT NULL,
  "one" bit(1) DEFAULT NULL,
  "bits" bit(12) DEFAULT NULL,
  "all_bits" bit(64) DEFAULT NULL,
  "y" year(4) DEFAULT NULL,
  PRIMARY KEY ("id")
);
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "numbers" VALUES
(1,-128,0,0,-32768,0,-8388608,0,-2147483648,0,-9223372036854775808,0,000042,-99999999.99,-0.000000000000000000000000000001,-1.5e-30,12345.67,-1.7976931348623157e308,'\0','\0\0','\0\0\0\0\0\0\0\0',0000),
(2,127,255,2,32767,65535,8388607,16777215,2147483647,4294967295,9223372036854775807,18446744073709551615,1234567,1.50,99999999999999999999999999999999999.999999999999999999999999999999,3.40282e38,-0.50,0.1,'','\n\'','ÿÿÿÿÿÿÿÿ',2155),
(3,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'\0\\','\\\'\n\r\Z\0\"\\',NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "odd `""name""; --" (
  "id" int(11) DEFAULT NULL,
  "a'b" int(11) DEFAULT NULL,
  "GrÃ¶ÃŸe" int(11) DEFAULT NULL
);
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "odd `""name""; --" VALUES
(1,2,3);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "strings" (
  "id" int(11) NOT NULL,
  "c" char(5) DEFAULT NULL,
  "v" varchar(60) DEFAULT NULL,
  "t" text DEFAULT NULL,
  "western" varchar(20) CHARACTER SET latin1 COLLATE latin1_swedish_ci DEFAULT NULL,
  "russian" varchar(20) CHARACTER SET cp1251 COLLATE cp1251_general_ci DEFAULT NULL,
  "bin" binary(4) DEFAULT NULL,
  "vb" varbinary(300) DEFAULT NULL,
  "bl" blob DEFAULT NULL,
  "size" enum('small','it''s','a\\b','GrÃ¶ÃŸe','') DEFAULT NULL,
  "tags" set('a','b','c d') DEFAULT NULL,
  "doc" longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL CHECK (json_valid("doc")),
  "u" uuid DEFAULT NULL,
  "ip" inet6 DEFAULT NULL,
  "ip4" inet4 DEFAULT NULL,
  "place" point DEFAULT NULL,
  "packed" text /*M!100301 COMPRESSED*/ DEFAULT NULL,
  PRIMARY KEY ("id")
);
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "strings" VALUES
(1,'ab','it\'s \"q\" \\ \n\r	\Z % _ \\% \\N ;','ðŸ˜€ -- /* */ # `x` ),(','cafÃ© â‚¬','Ð¿Ñ€Ð¸Ð²ÐµÑ‚','a\0\0\0','\0\'\\\n\r\Z\"ÿþ€','','it\'s','a,c d','{\"b\": 1.50, \"a\": [\"\\\"\", \"Ã©\"]}','123e4567-e89b-12d3-a456-426614174000','2001:db8::1','10.0.0.1','\0\0\0\0\0\0\0\0\0\0\0\0\0ð?\0\0\0\0\0\0\0@','squeezed'),
(2,'','NULL','\\.','','','ÿÿÿÿ','','Ã©','a\\b','','null',NULL,NULL,NULL,NULL,NULL),
(3,NULL,' padded ','DELIMITER ;;\n-- Dump completed',NULL,NULL,NULL,NULL,NULL,'GrÃ¶ÃŸe',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "times" (
  "id" int(11) NOT NULL,
  "d" date DEFAULT NULL,
  "t" time DEFAULT NULL,
  "tf" time(6) DEFAULT NULL,
  "dt" datetime DEFAULT NULL,
  "dtf" datetime(3) DEFAULT NULL,
  "ts" timestamp NULL DEFAULT NULL,
  "tsf" timestamp(6) NULL DEFAULT NULL,
  PRIMARY KEY ("id")
);
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "times" VALUES
(1,'1000-01-01','-838:59:59','-00:00:00.000001','1000-01-01 00:00:00','2024-02-29 23:59:59.999','1970-01-01 00:00:01','2024-03-31 00:30:00.000001'),
(2,'9999-12-31','838:59:59','24:00:00.500000','9999-12-31 23:59:59','2024-01-01 00:00:00.000','2038-01-19 03:14:07','2024-06-01 10:00:00.000000'),
(3,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE "zero_dates" (
  "id" int(11) NOT NULL,
  "d" date NOT NULL DEFAULT '0000-00-00',
  "dt" datetime DEFAULT NULL,
  "ts" timestamp NOT NULL DEFAULT '0000-00-00 00:00:00',
  PRIMARY KEY ("id")
);
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT IGNORE INTO "zero_dates" VALUES
(1,'0000-00-00','0000-00-00 00:00:00','0000-00-00 00:00:00'),
(2,'2024-05-01','2024-05-01 10:00:00','2024-05-01 08:00:00');
/*!50001 DROP VIEW IF EXISTS "big_orders"*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE VIEW "big_orders" AS select "a_orders"."id" AS "id" from "a_orders" where "a_orders"."total" > 100 */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
