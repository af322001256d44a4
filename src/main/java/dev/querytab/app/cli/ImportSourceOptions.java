package dev.querytab.app.cli;

import dev.querytab.ingest.importer.ImportOptions;
import dev.querytab.ingest.importer.InputFile;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.ProjectId;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where exported rows are from. */
final class ImportSourceOptions {
  @Option(
      names = "--location",
      paramLabel = "LOCATION",
      description = "For rows that name none (default: US).")
  private @Nullable String location;

  @Option(names = "--project", paramLabel = "PROJECT", description = "For rows that name none.")
  private @Nullable String project;

  static List<InputFile> inputFiles(Invocation invocation, List<Path> files) {
    return files.stream()
        .map(file -> new InputFile(invocation.resolve(file), file.toString()))
        .toList();
  }

  ImportOptions options(Invocation invocation, List<Path> files) {
    // One time for all the files, so that the parts of one storage export make one snapshot.
    long savedAt =
        files.stream()
            .mapToLong(file -> invocation.resolve(file).toFile().lastModified())
            .max()
            .orElseThrow();
    return new ImportOptions(
        project == null ? null : ProjectId.parse(project),
        location == null ? null : Location.parse(location),
        Instant.ofEpochMilli(savedAt));
  }
}
