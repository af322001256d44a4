/** Recognises which tool ran a job, and for which model, dashboard or DAG. */
@NullMarked
package dev.querytab.model.tools;

import org.jspecify.annotations.NullMarked;
