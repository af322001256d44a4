/** Reads exported files into the store, each whole or not at all. */
@NullMarked
package dev.querytab.ingest.importer;

import org.jspecify.annotations.NullMarked;
