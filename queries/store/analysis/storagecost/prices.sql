-- For a byte and a month. Columns are in the order in which StoragePrices appends them.
CREATE OR REPLACE TEMP TABLE storage_prices (
  location VARCHAR, active_logical_price DOUBLE, long_term_logical_price DOUBLE, active_physical_price DOUBLE, long_term_physical_price DOUBLE
);

-- As in Pricing, no bytes cost nothing even where there is no price.
CREATE OR REPLACE TEMP MACRO rough_cost(bytes, price) AS if(bytes = 0, 0, bytes * price);
