package dev.querytab.pricing;

import java.math.BigDecimal;
import java.time.Instant;

/**
 * A list price from Google's Cloud Billing Catalog, in the unit that its {@link Sku} names.
 *
 * @param effective when it was first seen, give or take the 12 hours by which Google dates it
 * @param skuId Google's, such as 1DF5-1F98-1DD1
 */
public record CatalogPrice(
    String location, Sku sku, BigDecimal usd, Instant effective, String skuId) {}
