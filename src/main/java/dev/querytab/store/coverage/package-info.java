/** Records for which projects and times the store has all the jobs. */
@NullMarked
package dev.querytab.store.coverage;

import org.jspecify.annotations.NullMarked;
