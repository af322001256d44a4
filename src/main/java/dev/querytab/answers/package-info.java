/**
 * The answers of the reading commands, in the shapes that the command line, the API and CSV share.
 */
@NullMarked
package dev.querytab.answers;

import org.jspecify.annotations.NullMarked;
