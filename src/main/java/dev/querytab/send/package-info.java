/** Turns alerts and the weekly report into messages, and sees them delivered once. */
@NullMarked
package dev.querytab.send;

import org.jspecify.annotations.NullMarked;
