/**
 * Each team's monthly statement.
 *
 * <p>{@link Showback} builds a {@link MonthlyStatement}. Compute goes to the team of each job, and
 * {@link StorageOwners} picks a team for each dataset.
 */
@NullMarked
package dev.querytab.analysis.showback;

import org.jspecify.annotations.NullMarked;
