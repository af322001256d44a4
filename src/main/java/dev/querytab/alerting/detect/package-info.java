/** Budgets, and the rules that find what is worth a message. It sends nothing. */
@NullMarked
package dev.querytab.alerting.detect;

import org.jspecify.annotations.NullMarked;
