/*M!999999\- enable the sandbox mode */ 

/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!40101 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;
DROP SEQUENCE IF EXISTS `tickets`;
CREATE SEQUENCE `tickets` start with 100 minvalue 1 maxvalue 9223372036854775806 increment by 5 nocache nocycle ENGINE=InnoDB;
DO SETVAL(`tickets`, 105, 0);
DROP TABLE IF EXISTS `Customers`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `Customers` (
  `CustomerID` int(10) unsigned NOT NULL AUTO_INCREMENT COMMENT 'the customer''s number',
  `email` varchar(100) NOT NULL,
  `First Name` varchar(30) DEFAULT 'n/a',
  `order` int(11) DEFAULT -1,
  `bio` text DEFAULT NULL,
  `token` char(36) DEFAULT uuid(),
  `total` decimal(8,2) NOT NULL DEFAULT (1 + 2),
  `born` date DEFAULT curdate(),
  `active` bit(1) DEFAULT b'1',
  `created` timestamp NOT NULL DEFAULT current_timestamp(),
  `changed` datetime(6) DEFAULT current_timestamp(6) ON UPDATE current_timestamp(6),
  PRIMARY KEY (`CustomerID`),
  UNIQUE KEY `email` (`email`),
  UNIQUE KEY `bio` (`bio`(10)),
  KEY `name` (`First Name`,`order` DESC),
  FULLTEXT KEY `words` (`bio`)
) ENGINE=InnoDB AUTO_INCREMENT=42 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci COMMENT='People; who buy';
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `a_orders`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `a_orders` (
  `id` bigint(20) unsigned NOT NULL AUTO_INCREMENT,
  `customer` int(10) unsigned NOT NULL,
  `parent` bigint(20) unsigned DEFAULT NULL,
  `price` decimal(8,2) DEFAULT NULL CHECK (`price` >= 0),
  `quantity` int(11) NOT NULL DEFAULT 1,
  `note` varchar(20) DEFAULT NULL,
  `total` decimal(12,2) GENERATED ALWAYS AS (`price` * `quantity`) STORED,
  `label` varchar(40) GENERATED ALWAYS AS (concat(ucase(`note`),'-',`quantity`)) VIRTUAL,
  `half` decimal(10,4) GENERATED ALWAYS AS (`quantity` / 2) STORED,
  `hashed` bigint(20) GENERATED ALWAYS AS (crc32(`note`)) STORED,
  `secret` int(11) INVISIBLE DEFAULT 5,
  PRIMARY KEY (`id`),
  KEY `name` (`note`),
  KEY `buyer` (`customer`),
  KEY `parent` (`parent`),
  CONSTRAINT `a_orders_ibfk_1` FOREIGN KEY (`parent`) REFERENCES `a_orders` (`id`),
  CONSTRAINT `buyer` FOREIGN KEY (`customer`) REFERENCES `Customers` (`CustomerID`) ON DELETE CASCADE,
  CONSTRAINT `sane` CHECK (`quantity` between 1 and 100 and `note` <> 'bad'),
  CONSTRAINT `odd` CHECK (soundex(`note`) <> 'X')
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `big_orders`;
/*!50001 DROP VIEW IF EXISTS `big_orders`*/;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `big_orders` AS SELECT
 NULL AS `id` */;
SET character_set_client = @saved_cs_client;
DROP TABLE IF EXISTS `by_days`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `by_days` (
  `id` int(11) NOT NULL AUTO_INCREMENT,
  `at` datetime NOT NULL,
  PRIMARY KEY (`id`,`at`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
 PARTITION BY RANGE (to_days(`at`))
(PARTITION `jan` VALUES LESS THAN (739282) ENGINE = InnoDB,
 PARTITION `feb` VALUES LESS THAN (739311) ENGINE = InnoDB);
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `by_epoch`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `by_epoch` (
  `id` int(11) DEFAULT NULL,
  `at` timestamp NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
 PARTITION BY RANGE (unix_timestamp(`at`))
(PARTITION `early` VALUES LESS THAN (1704067200) ENGINE = InnoDB,
 PARTITION `late` VALUES LESS THAN MAXVALUE ENGINE = InnoDB);
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `by_hash`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `by_hash` (
  `id` int(11) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
 PARTITION BY HASH (`id`)
PARTITIONS 3;
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `by_key`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `by_key` (
  `id` int(11) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
 PARTITION BY KEY ()
PARTITIONS 2;
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `by_list`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `by_list` (
  `id` int(11) DEFAULT NULL,
  `n` int(11) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
 PARTITION BY LIST (`n`)
(PARTITION `few` VALUES IN (NULL,1,2) ENGINE = InnoDB,
 PARTITION `other` DEFAULT ENGINE = InnoDB);
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `by_month`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `by_month` (
  `id` int(11) DEFAULT NULL,
  `d` date DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
 PARTITION BY LIST (month(`d`))
(PARTITION `winter` VALUES IN (12,1,2) ENGINE = InnoDB,
 PARTITION `spring` VALUES IN (3,4,5) ENGINE = InnoDB);
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `by_pair`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `by_pair` (
  `id` int(11) DEFAULT NULL,
  `a` int(11) NOT NULL,
  `b` date NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
 PARTITION BY RANGE  COLUMNS(`a`,`b`)
(PARTITION `p0` VALUES LESS THAN (5,'2024-01-01') ENGINE = InnoDB,
 PARTITION `p1` VALUES LESS THAN (5,MAXVALUE) ENGINE = InnoDB,
 PARTITION `p2` VALUES LESS THAN (MAXVALUE,MAXVALUE) ENGINE = InnoDB);
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `by_range`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `by_range` (
  `id` int(11) DEFAULT NULL,
  `n` int(11) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
 PARTITION BY RANGE (`n`)
(PARTITION `low` VALUES LESS THAN (-5) ENGINE = InnoDB,
 PARTITION `high` VALUES LESS THAN (10) ENGINE = InnoDB);
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `by_region`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `by_region` (
  `id` int(11) DEFAULT NULL,
  `region` varchar(5) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
 PARTITION BY LIST  COLUMNS(`region`)
(PARTITION `north` VALUES IN ('no','se') ENGINE = InnoDB,
 PARTITION `south` VALUES IN ('it','o''x') ENGINE = InnoDB);
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `by_year`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `by_year` (
  `id` int(11) DEFAULT NULL,
  `d` date DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
 PARTITION BY RANGE (year(`d`))
(PARTITION `old` VALUES LESS THAN (2020) ENGINE = InnoDB,
 PARTITION `p2020` VALUES LESS THAN (2021) ENGINE = InnoDB,
 PARTITION `rest` VALUES LESS THAN MAXVALUE ENGINE = InnoDB);
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `empty`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `empty` (
  `id` int(11) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `numbers`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `numbers` (
  `id` int(11) NOT NULL,
  `t` tinyint(4) DEFAULT NULL,
  `tu` tinyint(3) unsigned DEFAULT NULL,
  `flag` tinyint(1) DEFAULT NULL,
  `s` smallint(6) DEFAULT NULL,
  `su` smallint(5) unsigned DEFAULT NULL,
  `m` mediumint(9) DEFAULT NULL,
  `mu` mediumint(8) unsigned DEFAULT NULL,
  `i` int(11) DEFAULT NULL,
  `iu` int(10) unsigned DEFAULT NULL,
  `b` bigint(20) DEFAULT NULL,
  `bu` bigint(20) unsigned DEFAULT NULL,
  `z` int(6) unsigned zerofill DEFAULT NULL,
  `d` decimal(10,2) DEFAULT NULL,
  `wide` decimal(65,30) DEFAULT NULL,
  `f` float DEFAULT NULL,
  `fd` float(7,2) DEFAULT NULL,
  `dbl` double DEFAULT NULL,
  `one` bit(1) DEFAULT NULL,
  `bits` bit(12) DEFAULT NULL,
  `all_bits` bit(64) DEFAULT NULL,
  `y` year(4) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `odd ``"name"; --`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `odd ``"name"; --` (
  `id` int(11) DEFAULT NULL,
  `a'b` int(11) DEFAULT NULL,
  `Größe` int(11) DEFAULT NULL
) ENGINE=Aria DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci PAGE_CHECKSUM=1;
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `strings`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `strings` (
  `id` int(11) NOT NULL,
  `c` char(5) DEFAULT NULL,
  `v` varchar(60) DEFAULT NULL,
  `t` text DEFAULT NULL,
  `western` varchar(20) CHARACTER SET latin1 COLLATE latin1_swedish_ci DEFAULT NULL,
  `russian` varchar(20) CHARACTER SET cp1251 COLLATE cp1251_general_ci DEFAULT NULL,
  `bin` binary(4) DEFAULT NULL,
  `vb` varbinary(300) DEFAULT NULL,
  `bl` blob DEFAULT NULL,
  `size` enum('small','it''s','a\\b','Größe','') DEFAULT NULL,
  `tags` set('a','b','c d') DEFAULT NULL,
  `doc` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL CHECK (json_valid(`doc`)),
  `u` uuid DEFAULT NULL,
  `ip` inet6 DEFAULT NULL,
  `ip4` inet4 DEFAULT NULL,
  `place` point DEFAULT NULL,
  `packed` text /*M!100301 COMPRESSED*/ DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `times`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `times` (
  `id` int(11) NOT NULL,
  `d` date DEFAULT NULL,
  `t` time DEFAULT NULL,
  `tf` time(6) DEFAULT NULL,
  `dt` datetime DEFAULT NULL,
  `dtf` datetime(3) DEFAULT NULL,
  `ts` timestamp NULL DEFAULT NULL,
  `tsf` timestamp(6) NULL DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
DROP TABLE IF EXISTS `zero_dates`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `zero_dates` (
  `id` int(11) NOT NULL,
  `d` date NOT NULL DEFAULT '0000-00-00',
  `dt` datetime DEFAULT NULL,
  `ts` timestamp NOT NULL DEFAULT '0000-00-00 00:00:00',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!50001 DROP VIEW IF EXISTS `big_orders`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `big_orders` AS select `a_orders`.`id` AS `id` from `a_orders` where `a_orders`.`total` > 100 */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

