/** Writes jobs. Every source stores them through {@link JobBatch}. */
@NullMarked
package dev.querytab.store.jobs;

import org.jspecify.annotations.NullMarked;
