package dev.querytab.ingest.importer;

import java.nio.file.Path;

/** A file to import, or a zip of several. The name is the user's; its ending says the format. */
public record InputFile(Path path, String name) {}
