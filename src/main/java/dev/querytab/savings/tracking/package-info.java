/** The to-do list that the rules' findings make, and the record of what following it saved. */
@NullMarked
package dev.querytab.savings.tracking;

import org.jspecify.annotations.NullMarked;
