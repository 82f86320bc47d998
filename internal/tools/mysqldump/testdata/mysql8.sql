-- MySQL dump 10.13  Distrib 8.0.36, for Linux (x86_64)
--
-- No MySQL wrote this file. It is modelled on the dialect that mysqldump and SHOW CREATE TABLE have in MySQL 8.
-- ------------------------------------------------------

/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!50503 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
SET @MYSQLDUMP_TEMP_LOG_BIN = @@SESSION.SQL_LOG_BIN;
SET @@SESSION.SQL_LOG_BIN= 0;
SET @@GLOBAL.GTID_PURGED=/*!80000 '+'*/ '3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5';
CHANGE REPLICATION SOURCE TO SOURCE_LOG_FILE='binlog.000002', SOURCE_LOG_POS=157;

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `mysql` /*!40100 DEFAULT CHARACTER SET utf8mb4 */ /*!80016 DEFAULT ENCRYPTION='N' */;
USE `mysql`;
CREATE TABLE `user` (`User` char(32) NOT NULL) /*!50100 TABLESPACE `mysql` */ ENGINE=InnoDB;
INSERT INTO `user` VALUES ('root');

/*!40000 DROP DATABASE IF EXISTS `App`*/;
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `App` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */;
USE `App`;

DROP TABLE IF EXISTS `items`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `items` (
  `my_row_id` bigint unsigned NOT NULL AUTO_INCREMENT /*!80023 INVISIBLE */,
  `price` decimal(6,2) NOT NULL DEFAULT '0.00',
  `stock` int DEFAULT '7',
  `state` varchar(8) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci DEFAULT _utf8mb4'new',
  `doc` json DEFAULT (json_object()),
  `colour` varchar(10) GENERATED ALWAYS AS (json_unquote(json_extract(`doc`,_utf8mb4'$.look.colour'))) VIRTUAL,
  `worth` decimal(10,2) GENERATED ALWAYS AS ((`price` * `stock`)) STORED NOT NULL,
  `doubled` decimal(10,2) GENERATED ALWAYS AS ((`worth` * 2)) VIRTUAL,
  `sound` varchar(9) GENERATED ALWAYS AS (soundex(`state`)) VIRTUAL NOT NULL,
  `sold` bit(1) NOT NULL DEFAULT b'0',
  `mask` bit(9) DEFAULT NULL,
  `key` binary(2) DEFAULT (uuid_to_bin(uuid())),
  `raw` blob,
  `area` geomcollection /*!80003 SRID 4326 */ DEFAULT NULL,
  `made` timestamp(3) NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
  `due` date DEFAULT ((curdate() + interval 1 year)),
  PRIMARY KEY (`my_row_id`) USING BTREE,
  KEY `by_price` (`price` DESC) COMMENT 'cheapest last' /*!80000 INVISIBLE */,
  KEY `by_lower` ((lower(`state`))),
  FULLTEXT KEY `words` (`state`) /*!50100 WITH PARSER `ngram` */ ,
  CONSTRAINT `items_chk_1` CHECK ((`state` in (_utf8mb4'new',_utf8mb4'old'))),
  CONSTRAINT `items_chk_2` CHECK ((`stock` > 100)) /*!80016 NOT ENFORCED */
) /*!50100 TABLESPACE `innodb_system` */ ENGINE=InnoDB AUTO_INCREMENT=10 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci STATS_PERSISTENT=0 ROW_FORMAT=DYNAMIC /*!80016 ENCRYPTION='N' */;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `items` WRITE;
/*!40000 ALTER TABLE `items` DISABLE KEYS */;
INSERT INTO `items` (`my_row_id`, `price`, `stock`, `state`, `doc`, `sold`, `mask`, `key`, `raw`, `area`, `made`, `due`) VALUES (1,1.50,2,'NEW','{\"look\": {\"colour\": \"red\"}}',_binary '\0',_binary '\01',_binary 'ab',_binary '',NULL,'2024-05-01 10:00:00.120',NULL),(2,0.00,0,'old','{\"look\": {\"colour\": null}}',0x01,0x0100,0x0001,0xFF,NULL,NULL,NULL);
/*!40000 ALTER TABLE `items` ENABLE KEYS */;
UNLOCK TABLES;

CREATE TABLE `log` (
  `id` int NOT NULL,
  `at` date NOT NULL,
  PRIMARY KEY (`id`,`at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci
/*!50100 PARTITION BY RANGE (year(`at`))
SUBPARTITION BY HASH (to_days(`at`))
SUBPARTITIONS 2
(PARTITION p0 VALUES LESS THAN (2024) ENGINE = InnoDB,
 PARTITION p1 VALUES LESS THAN MAXVALUE ENGINE = InnoDB) */;
INSERT INTO `log` VALUES (1,'2023-12-31'),(2,'2024-01-01');

CREATE TABLE `days` (`at` datetime NOT NULL) ENGINE=InnoDB
/*!50500 PARTITION BY RANGE  COLUMNS(`at`)
(PARTITION old VALUES LESS THAN ('2024-01-01') ENGINE = InnoDB,
 PARTITION future VALUES LESS THAN (MAXVALUE) ENGINE = InnoDB) */;
INSERT INTO `days` VALUES ('2024-01-01 00:00:00');

/*!50001 DROP VIEW IF EXISTS `cheap`*/;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`%` SQL SECURITY DEFINER */
/*!50001 VIEW `cheap` AS select `items`.`price` AS `price` from `items` where (`items`.`price` < 1) */;
SET @@SESSION.SQL_LOG_BIN = @MYSQLDUMP_TEMP_LOG_BIN;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;
/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;

-- Dump completed on 2024-05-01 10:00:00
