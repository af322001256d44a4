/** Turns alerts and the weekly report into messages, and sees them delivered once. */
@NullMarked
package dev.querytab.alerting.delivery;

import org.jspecify.annotations.NullMarked;
