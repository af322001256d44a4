/** How often BigQuery's result cache answered, what that saved, and why it did not. */
@NullMarked
package dev.querytab.analysis.resultcache;

import org.jspecify.annotations.NullMarked;
