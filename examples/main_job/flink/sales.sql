-- Checkpoints commit to the table. After a failure the job goes back to the last one.
SET 'execution.checkpointing.interval' = '2s';
SET 'execution.checkpointing.dir' = '$checkpoints';
SET 'restart-strategy.type' = 'fixed-delay';
SET 'restart-strategy.fixed-delay.attempts' = '100';
SET 'parallelism.default' = '1';
SET 'table.dml-sync' = 'true';

CREATE CATALOG lake WITH (
  'type' = 'iceberg',
  'catalog-type' = 'rest',
  'uri' = '$uri',
  'token' = '$token'
);
USE CATALOG lake;
CREATE DATABASE IF NOT EXISTS shop;

CREATE TABLE shop.sales (
  order_number BIGINT,
  price DECIMAL(32, 2),
  buyer ROW<first_name STRING, last_name STRING>,
  order_time TIMESTAMP(3)
);

CREATE TEMPORARY TABLE shop.new_orders WITH (
  'connector' = 'datagen',
  'rows-per-second' = '10',
  'fields.order_number.kind' = 'sequence',
  'fields.order_number.start' = '1',
  'fields.order_number.end' = '1000000',
  'fields.price.min' = '0',
  'fields.price.max' = '10000',
  'fields.buyer.first_name.length' = '10',
  'fields.buyer.last_name.length' = '10'
) LIKE shop.sales (EXCLUDING ALL);

INSERT INTO shop.sales SELECT * FROM shop.new_orders;
