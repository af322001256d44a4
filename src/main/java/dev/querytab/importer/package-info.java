/** Reads exported files into the store, each whole or not at all. */
@NullMarked
package dev.querytab.importer;

import org.jspecify.annotations.NullMarked;
