/** Writes what files and admins say of workloads: names, owners and Looker's history. */
@NullMarked
package dev.querytab.store.names;

import org.jspecify.annotations.NullMarked;
