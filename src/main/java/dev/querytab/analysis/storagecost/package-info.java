/** What stored data costs under each billing model, and which datasets should switch. */
@NullMarked
package dev.querytab.analysis.storagecost;

import org.jspecify.annotations.NullMarked;
