/** Writes the Cloud Billing export and list prices. */
@NullMarked
package dev.querytab.store.billing;

import org.jspecify.annotations.NullMarked;
