package dev.querytab.importer;

import java.nio.file.Path;

/**
 * A file to import, which may be a zip of several.
 *
 * @param name what the user calls it; its ending says the format
 */
public record GivenFile(Path path, String name) {}
