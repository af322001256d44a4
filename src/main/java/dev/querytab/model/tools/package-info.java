/**
 * Tells which tool ran a job, and for which model, dashboard or DAG, from the marks that tools
 * leave.
 */
@NullMarked
package dev.querytab.model.tools;

import org.jspecify.annotations.NullMarked;
