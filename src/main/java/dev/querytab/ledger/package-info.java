/** The facts that every source produces, and the words every reader asks in. */
@NullMarked
package dev.querytab.ledger;

import org.jspecify.annotations.NullMarked;
