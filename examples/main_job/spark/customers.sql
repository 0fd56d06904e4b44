CREATE NAMESPACE shop;

CREATE TABLE shop.signups (id BIGINT, name STRING, visits INT) USING iceberg;

INSERT INTO shop.signups VALUES (1, 'Ada', 1), (2, 'Grace', 1), (3, 'Edsger', 1);

MERGE INTO shop.signups AS known
USING (SELECT * FROM VALUES (2, 'Grace', 4), (4, 'Barbara', 1) AS t (id, name, visits)) AS seen
ON known.id = seen.id
WHEN MATCHED THEN UPDATE SET visits = known.visits + seen.visits
WHEN NOT MATCHED THEN INSERT *;

-- The schema and the partitioning change; the files already written stay as they are.
ALTER TABLE shop.signups ADD COLUMN country STRING;
ALTER TABLE shop.signups RENAME COLUMN name TO first_name;
ALTER TABLE shop.signups ALTER COLUMN visits TYPE BIGINT;
ALTER TABLE shop.signups ADD PARTITION FIELD country;

INSERT INTO shop.signups VALUES (5, 'Niklaus', 2, 'CH');

ALTER TABLE shop.signups RENAME TO shop.customers;
