package dev.querytab.ingest.importer;

import java.nio.file.Path;

/**
 * A file to import, which may be a zip of several.
 *
 * @param name what the user calls it; its ending says the format
 */
public record InputFile(Path path, String name) {}
