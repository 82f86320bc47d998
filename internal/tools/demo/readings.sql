-- One day of readings, a minute apart. Some values are NULL, and some minutes have no row.
CREATE TABLE IF NOT EXISTS readings AS
SELECT timestamp '2024-05-01 00:00' + tick * interval '1 minute' AS ts,
       device,
       CASE WHEN (tick + 2 * id) % 7 NOT IN (3, 4)
            THEN (warmest - abs(tick - 840) / 10 + tick * (id + 2) % 11)::float8 / 10 END AS temp,
       CASE WHEN (tick + 3 * id) % 11 <> 5
            THEN (dampest - abs(tick - 300) / 8 + tick * (id + 4) % 13)::float8 / 10 END AS humidity
FROM generate_series(0, 1439) AS ticks (tick),
     (VALUES (1, 'attic', 290, 520), (2, 'cellar', 170, 810), (3, 'kitchen', 250, 600)) AS devices (id, device, warmest, dampest)
WHERE (tick + 4 * id) % 17 NOT IN (11, 12)
ORDER BY ts, device
