CREATE TABLE IF NOT EXISTS shop_order (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  state text NOT NULL DEFAULT 'UNPAID',
  invoice_date date
);
