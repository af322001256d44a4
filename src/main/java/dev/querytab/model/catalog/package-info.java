/** What BigQuery says of tables beyond their size, and of the stages of costly jobs. */
@NullMarked
package dev.querytab.model.catalog;

import org.jspecify.annotations.NullMarked;
