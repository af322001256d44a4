/** Checks that an installation can collect, store and send, and says how to mend what cannot. */
@NullMarked
package dev.querytab.app.doctor;

import org.jspecify.annotations.NullMarked;
