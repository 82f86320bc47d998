-- Guards against this fault:
-- A filter on an aggregate runs before empty buckets are added, so it misses or invents gap rows (plain SQL equivalent).
CREATE TABLE rain (seen timestamp, mm int);
--= CREATE TABLE
INSERT INTO rain VALUES ('2031-04-02 08:10', 2), ('2031-04-02 08:40', 5), ('2031-04-02 10:05', 1);
--= INSERT 0 3
SELECT slot, sum(mm) FROM generate_series(timestamp '2031-04-02 07:00', timestamp '2031-04-02 11:00', interval '1 hour') AS g (slot) LEFT JOIN rain ON date_trunc('hour', seen) = slot GROUP BY slot HAVING sum(mm) > 3 ORDER BY 1;
--: slot timestamp|sum int8
--> 2031-04-02 08:00:00|7
SELECT slot FROM (SELECT slot, sum(mm) AS wet FROM generate_series(timestamp '2031-04-02 07:00', timestamp '2031-04-02 11:00', interval '1 hour') AS g (slot) LEFT JOIN rain ON date_trunc('hour', seen) = slot GROUP BY slot) s WHERE wet IS NULL ORDER BY 1;
--: slot timestamp
--> 2031-04-02 07:00:00
--> 2031-04-02 09:00:00
--> 2031-04-02 11:00:00
