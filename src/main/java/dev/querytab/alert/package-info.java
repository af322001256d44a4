/** Budgets, and the rules that find what is worth a message. It sends nothing. */
@NullMarked
package dev.querytab.alert;

import org.jspecify.annotations.NullMarked;
