/** Packs, reads and searches SQL text. */
@NullMarked
package dev.querytab.store.texts;

import org.jspecify.annotations.NullMarked;
