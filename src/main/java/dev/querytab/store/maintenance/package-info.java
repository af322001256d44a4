/** Backup and restore, retention, and erasing a person. */
@NullMarked
package dev.querytab.store.maintenance;

import org.jspecify.annotations.NullMarked;
