-- Guards against this fault:
-- Bounds on a partition expression are compared with the raw column, so the right partition is pruned.
CREATE TABLE bill (id int, issued timestamp) PARTITION BY RANGE (date_trunc('month', issued));
--= CREATE TABLE
CREATE TABLE bill_a PARTITION OF bill FOR VALUES FROM ('2030-01-01') TO ('2030-06-10');
--= CREATE TABLE
CREATE TABLE bill_b PARTITION OF bill FOR VALUES FROM ('2030-06-10') TO ('2031-01-01');
--= CREATE TABLE
INSERT INTO bill VALUES (251, '2030-06-02'), (252, '2030-06-25'), (253, '2030-07-04');
--= INSERT 0 3
SELECT id FROM bill WHERE issued > '2030-06-20' ORDER BY 1;
--: id int4
--> 252
--> 253
SELECT id FROM bill_a ORDER BY 1;
--: id int4
--> 251
--> 252
