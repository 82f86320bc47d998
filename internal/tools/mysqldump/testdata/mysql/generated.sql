
/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!50503 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;
DROP TABLE IF EXISTS `accents`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `accents` (
  `id` int NOT NULL,
  `s` varchar(20) COLLATE utf8mb4_0900_as_ci DEFAULT NULL,
  `e` enum('Open','shut') COLLATE utf8mb4_0900_as_ci DEFAULT NULL,
  `j` json DEFAULT NULL,
  `g0` varchar(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS (nullif(`s`,_utf8mb4'N/A')) STORED,
  `g1` varchar(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS ((`s` = _utf8mb4'cafe')) STORED,
  `g2` varchar(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS ((`s` in (_utf8mb4'Open',_utf8mb4'été'))) STORED,
  `g3` varchar(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS ((case `s` when _utf8mb4'open' then _utf8mb4'o' when _utf8mb4'n/a' then _utf8mb4'n' end)) STORED,
  `g4` varchar(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS ((`s` like _utf8mb4'caf_')) STORED,
  `g5` varchar(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS ((not((`s` like _utf8mb4'N%')))) STORED,
  `g6` varchar(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS ((`s` <=> _utf8mb4'OPEN ')) STORED,
  `g7` varchar(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS ((upper(`s`) = `s`)) STORED,
  `g8` varchar(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS (lower(`s`)) STORED,
  `g9` varchar(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS ((concat(`e`) = _utf8mb4'OPEN')) STORED,
  `g10` varchar(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS ((`e` = _utf8mb4'open')) STORED,
  `g11` varchar(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS ((`s` = `e`)) STORED,
  `g12` varchar(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS ((json_unquote(json_extract(`j`,_utf8mb4'$.a')) = _utf8mb4'x')) STORED,
  `stripped` char(20) COLLATE utf8mb4_0900_as_ci GENERATED ALWAYS AS (`s`) STORED,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_as_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `accents` WRITE;
/*!40000 ALTER TABLE `accents` DISABLE KEYS */;
INSERT INTO `accents` (`id`, `s`, `e`, `j`) VALUES (1,'N/A','Open','{\"a\": \"x\"}'),(2,'n/a','shut','{\"a\": \"X\"}'),(3,'n/a  ',NULL,'{\"a\": \"x \"}'),(4,'Café','Open',NULL),(5,'OPEN','Open',NULL),(6,'ETE','shut',NULL),(7,'Straße','shut',NULL),(8,'Привет','shut',NULL),(9,NULL,NULL,NULL),(10,'ñ/á','Open',NULL);
/*!40000 ALTER TABLE `accents` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `exact`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `exact` (
  `id` int NOT NULL,
  `s` varchar(20) COLLATE utf8mb4_bin DEFAULT NULL,
  `e` enum('Open','shut') COLLATE utf8mb4_bin DEFAULT NULL,
  `j` json DEFAULT NULL,
  `g0` varchar(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS (nullif(`s`,_utf8mb4'N/A')) STORED,
  `g1` varchar(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS ((`s` = _utf8mb4'cafe')) STORED,
  `g2` varchar(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS ((`s` in (_utf8mb4'Open',_utf8mb4'été'))) STORED,
  `g3` varchar(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS ((case `s` when _utf8mb4'open' then _utf8mb4'o' when _utf8mb4'n/a' then _utf8mb4'n' end)) STORED,
  `g4` varchar(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS ((`s` like _utf8mb4'caf_')) STORED,
  `g5` varchar(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS ((not((`s` like _utf8mb4'N%')))) STORED,
  `g6` varchar(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS ((`s` <=> _utf8mb4'OPEN ')) STORED,
  `g7` varchar(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS ((upper(`s`) = `s`)) STORED,
  `g8` varchar(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS (lower(`s`)) STORED,
  `g9` varchar(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS ((concat(`e`) = _utf8mb4'OPEN')) STORED,
  `g10` varchar(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS ((`e` = _utf8mb4'open')) STORED,
  `g11` varchar(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS ((`s` = `e`)) STORED,
  `g12` varchar(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS ((json_unquote(json_extract(`j`,_utf8mb4'$.a')) = _utf8mb4'x')) STORED,
  `stripped` char(20) COLLATE utf8mb4_bin GENERATED ALWAYS AS (`s`) STORED,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `exact` WRITE;
/*!40000 ALTER TABLE `exact` DISABLE KEYS */;
INSERT INTO `exact` (`id`, `s`, `e`, `j`) VALUES (1,'N/A','Open','{\"a\": \"x\"}'),(2,'n/a','shut','{\"a\": \"X\"}'),(3,'n/a  ',NULL,'{\"a\": \"x \"}'),(4,'Café','Open',NULL),(5,'OPEN','Open',NULL),(6,'ETE','shut',NULL),(7,'Straße','shut',NULL),(8,'Привет','shut',NULL),(9,NULL,NULL,NULL),(10,'ñ/á','Open',NULL);
/*!40000 ALTER TABLE `exact` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `general`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `general` (
  `id` int NOT NULL,
  `s` varchar(20) COLLATE utf8mb4_general_ci DEFAULT NULL,
  `e` enum('Open','shut') COLLATE utf8mb4_general_ci DEFAULT NULL,
  `j` json DEFAULT NULL,
  `g0` varchar(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS (nullif(`s`,_utf8mb4'N/A')) STORED,
  `g1` varchar(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS ((`s` = _utf8mb4'cafe')) STORED,
  `g2` varchar(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS ((`s` in (_utf8mb4'Open',_utf8mb4'été'))) STORED,
  `g3` varchar(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS ((case `s` when _utf8mb4'open' then _utf8mb4'o' when _utf8mb4'n/a' then _utf8mb4'n' end)) STORED,
  `g4` varchar(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS ((`s` like _utf8mb4'caf_')) STORED,
  `g5` varchar(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS ((not((`s` like _utf8mb4'N%')))) STORED,
  `g6` varchar(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS ((`s` <=> _utf8mb4'OPEN ')) STORED,
  `g7` varchar(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS ((upper(`s`) = `s`)) STORED,
  `g8` varchar(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS (lower(`s`)) STORED,
  `g9` varchar(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS ((concat(`e`) = _utf8mb4'OPEN')) STORED,
  `g10` varchar(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS ((`e` = _utf8mb4'open')) STORED,
  `g11` varchar(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS ((`s` = `e`)) STORED,
  `g12` varchar(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS ((json_unquote(json_extract(`j`,_utf8mb4'$.a')) = _utf8mb4'x')) STORED,
  `stripped` char(20) COLLATE utf8mb4_general_ci GENERATED ALWAYS AS (`s`) STORED,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `general` WRITE;
/*!40000 ALTER TABLE `general` DISABLE KEYS */;
INSERT INTO `general` (`id`, `s`, `e`, `j`) VALUES (1,'N/A','Open','{\"a\": \"x\"}'),(2,'n/a','shut','{\"a\": \"X\"}'),(3,'n/a  ',NULL,'{\"a\": \"x \"}'),(4,'Café','Open',NULL),(5,'OPEN','Open',NULL),(6,'ETE','shut',NULL),(7,'Straße','shut',NULL),(8,'Привет','shut',NULL),(9,NULL,NULL,NULL),(10,'ñ/á','Open',NULL);
/*!40000 ALTER TABLE `general` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `modern`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `modern` (
  `id` int NOT NULL,
  `s` varchar(20) DEFAULT NULL,
  `e` enum('Open','shut') DEFAULT NULL,
  `j` json DEFAULT NULL,
  `g0` varchar(20) GENERATED ALWAYS AS (nullif(`s`,_utf8mb4'N/A')) STORED,
  `g1` varchar(20) GENERATED ALWAYS AS ((`s` = _utf8mb4'cafe')) STORED,
  `g2` varchar(20) GENERATED ALWAYS AS ((`s` in (_utf8mb4'Open',_utf8mb4'été'))) STORED,
  `g3` varchar(20) GENERATED ALWAYS AS ((case `s` when _utf8mb4'open' then _utf8mb4'o' when _utf8mb4'n/a' then _utf8mb4'n' end)) STORED,
  `g4` varchar(20) GENERATED ALWAYS AS ((`s` like _utf8mb4'caf_')) STORED,
  `g5` varchar(20) GENERATED ALWAYS AS ((not((`s` like _utf8mb4'N%')))) STORED,
  `g6` varchar(20) GENERATED ALWAYS AS ((`s` <=> _utf8mb4'OPEN ')) STORED,
  `g7` varchar(20) GENERATED ALWAYS AS ((upper(`s`) = `s`)) STORED,
  `g8` varchar(20) GENERATED ALWAYS AS (lower(`s`)) STORED,
  `g9` varchar(20) GENERATED ALWAYS AS ((concat(`e`) = _utf8mb4'OPEN')) STORED,
  `g10` varchar(20) GENERATED ALWAYS AS ((`e` = _utf8mb4'open')) STORED,
  `g11` varchar(20) GENERATED ALWAYS AS ((`s` = `e`)) STORED,
  `g12` varchar(20) GENERATED ALWAYS AS ((json_unquote(json_extract(`j`,_utf8mb4'$.a')) = _utf8mb4'x')) STORED,
  `stripped` char(20) GENERATED ALWAYS AS (`s`) STORED,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `modern` WRITE;
/*!40000 ALTER TABLE `modern` DISABLE KEYS */;
INSERT INTO `modern` (`id`, `s`, `e`, `j`) VALUES (1,'N/A','Open','{\"a\": \"x\"}'),(2,'n/a','shut','{\"a\": \"X\"}'),(3,'n/a  ',NULL,'{\"a\": \"x \"}'),(4,'Café','Open',NULL),(5,'OPEN','Open',NULL),(6,'ETE','shut',NULL),(7,'Straße','shut',NULL),(8,'Привет','shut',NULL),(9,NULL,NULL,NULL),(10,'ñ/á','Open',NULL);
/*!40000 ALTER TABLE `modern` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `numbers`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `numbers` (
  `id` int NOT NULL,
  `n` int DEFAULT NULL,
  `p` decimal(8,2) DEFAULT NULL,
  `q` decimal(12,5) DEFAULT NULL,
  `r` decimal(40,28) DEFAULT NULL,
  `big` bigint DEFAULT NULL,
  `g0` decimal(65,30) GENERATED ALWAYS AS (((`n` / 3) * 3)) STORED,
  `g1` decimal(65,30) GENERATED ALWAYS AS ((((`n` / 3) / 3) / 3)) STORED,
  `g2` decimal(65,30) GENERATED ALWAYS AS ((`p` / 3)) STORED,
  `g3` decimal(65,30) GENERATED ALWAYS AS ((`p` / 0.7)) STORED,
  `g4` decimal(65,30) GENERATED ALWAYS AS (((`q` / 3) * 3)) STORED,
  `g5` decimal(65,30) GENERATED ALWAYS AS ((`q` / `p`)) STORED,
  `g6` decimal(65,30) GENERATED ALWAYS AS ((`q` / 7)) STORED,
  `g7` decimal(65,30) GENERATED ALWAYS AS ((`r` / 3)) STORED,
  `g8` decimal(65,30) GENERATED ALWAYS AS ((`n` / `p`)) STORED,
  `g9` decimal(65,30) GENERATED ALWAYS AS ((`big` / 7)) STORED,
  `g10` decimal(65,30) GENERATED ALWAYS AS (((if((`n` > 0),`n`,`p`) / 3) * 3)) STORED,
  `g11` decimal(65,30) GENERATED ALWAYS AS ((coalesce(`n`,`p`) / 7)) STORED,
  `g12` decimal(65,30) GENERATED ALWAYS AS ((round(`p`,1) / 7)) STORED,
  `g13` decimal(65,30) GENERATED ALWAYS AS (round((`n` / 3),7)) STORED,
  `g14` decimal(65,30) GENERATED ALWAYS AS (truncate(((`n` / 3) * 3),2)) STORED,
  `g15` decimal(65,30) GENERATED ALWAYS AS (floor(((`n` / 3) * 3))) STORED,
  `g16` decimal(65,30) GENERATED ALWAYS AS (((`n` / 3) % 1)) STORED,
  `g17` decimal(65,30) GENERATED ALWAYS AS ((abs((-(`n`) / 3)) / 7)) STORED,
  `g18` decimal(65,30) GENERATED ALWAYS AS (((`p` * `q`) / 9)) STORED,
  `g19` decimal(65,30) GENERATED ALWAYS AS ((`n` DIV 3)) STORED,
  `g20` decimal(65,30) GENERATED ALWAYS AS ((((`n` / 3) * 3) = `n`)) STORED,
  `g21` decimal(65,30) GENERATED ALWAYS AS (((`p` % 3) / 7)) STORED,
  `g22` decimal(65,30) GENERATED ALWAYS AS ((-(`n`) / 7)) STORED,
  `g23` decimal(65,30) GENERATED ALWAYS AS (greatest((`n` / 3),`p`)) STORED,
  `g24` decimal(65,30) GENERATED ALWAYS AS ((nullif(`n`,7) / 3)) STORED,
  `g25` decimal(65,30) GENERATED ALWAYS AS ((`n` / 20000)) STORED,
  `whole` int GENERATED ALWAYS AS ((`n` / 2)) STORED,
  `inexact` double GENERATED ALWAYS AS ((`n` / 3)) STORED,
  `printed` varchar(99) COLLATE utf8mb4_unicode_ci GENERATED ALWAYS AS (concat((`n` / 3),_utf8mb4' ',(`p` * `q`),_utf8mb4' ',(`p` + `q`))) VIRTUAL,
  `twice` decimal(20,6) GENERATED ALWAYS AS ((`whole` / 3)) VIRTUAL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `numbers` WRITE;
/*!40000 ALTER TABLE `numbers` DISABLE KEYS */;
INSERT INTO `numbers` (`id`, `n`, `p`, `q`, `r`, `big`) VALUES (1,7,2.00,2.00000,2.0000000000000000000000000000,9223372036854775807),(2,-5,0.07,-1.00001,0.5000000000000000000000000000,-1),(3,1,0.00,99999.99999,1.0000000000000000000000000000,0),(4,NULL,3.33,NULL,NULL,NULL);
/*!40000 ALTER TABLE `numbers` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `older`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `older` (
  `id` int NOT NULL,
  `s` varchar(20) COLLATE utf8mb3_unicode_ci DEFAULT NULL,
  `e` enum('Open','shut') COLLATE utf8mb3_unicode_ci DEFAULT NULL,
  `j` json DEFAULT NULL,
  `g0` varchar(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS (nullif(`s`,_utf8mb3'N/A')) STORED,
  `g1` varchar(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS ((`s` = _utf8mb3'cafe')) STORED,
  `g2` varchar(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS ((`s` in (_utf8mb3'Open',_utf8mb3'été'))) STORED,
  `g3` varchar(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS ((case `s` when _utf8mb3'open' then _utf8mb4'o' when _utf8mb3'n/a' then _utf8mb4'n' end)) STORED,
  `g4` varchar(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS ((`s` like _utf8mb3'caf_')) STORED,
  `g5` varchar(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS ((not((`s` like _utf8mb3'N%')))) STORED,
  `g6` varchar(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS ((`s` <=> _utf8mb3'OPEN ')) STORED,
  `g7` varchar(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS ((upper(`s`) = `s`)) STORED,
  `g8` varchar(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS (lower(`s`)) STORED,
  `g9` varchar(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS ((concat(`e`) = _utf8mb3'OPEN')) STORED,
  `g10` varchar(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS ((`e` = _utf8mb3'open')) STORED,
  `g11` varchar(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS ((`s` = `e`)) STORED,
  `g12` varchar(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS ((json_unquote(json_extract(`j`,_utf8mb4'$.a')) = _utf8mb4'x')) STORED,
  `stripped` char(20) COLLATE utf8mb3_unicode_ci GENERATED ALWAYS AS (`s`) STORED,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `older` WRITE;
/*!40000 ALTER TABLE `older` DISABLE KEYS */;
INSERT INTO `older` (`id`, `s`, `e`, `j`) VALUES (1,'N/A','Open','{\"a\": \"x\"}'),(2,'n/a','shut','{\"a\": \"X\"}'),(3,'n/a  ',NULL,'{\"a\": \"x \"}'),(4,'Café','Open',NULL),(5,'OPEN','Open',NULL),(6,'ETE','shut',NULL),(7,'Straße','shut',NULL),(8,'Привет','shut',NULL),(9,NULL,NULL,NULL),(10,'ñ/á','Open',NULL);
/*!40000 ALTER TABLE `older` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `times`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `times` (
  `id` int NOT NULL,
  `d` date DEFAULT NULL,
  `at` datetime DEFAULT NULL,
  `g0` int GENERATED ALWAYS AS ((`d` = _utf8mb4'2024-01-01 10:00')) STORED,
  `g1` int GENERATED ALWAYS AS ((`d` < _utf8mb4'2024-01-01 10:00')) STORED,
  `g2` date GENERATED ALWAYS AS ((`at` + interval 1 month)) STORED,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `times` WRITE;
/*!40000 ALTER TABLE `times` DISABLE KEYS */;
INSERT INTO `times` (`id`, `d`, `at`) VALUES (1,'2024-01-01','2024-01-31 23:59:59');
/*!40000 ALTER TABLE `times` ENABLE KEYS */;
UNLOCK TABLES;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

