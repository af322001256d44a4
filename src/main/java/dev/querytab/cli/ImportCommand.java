package dev.querytab.cli;

import dev.querytab.importer.ImportOptions;
import dev.querytab.importer.ImportReport;
import dev.querytab.importer.Importer;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.Location;
import dev.querytab.ledger.ProjectId;
import dev.querytab.store.Intake;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description =
        "Import exports of JOBS, TABLE_STORAGE and other views, or REST Job resources, as JSON, NDJSON, CSV or Parquet.")
final class ImportCommand extends Subcommand {

  @Option(
      names = "--location",
      paramLabel = "LOCATION",
      description = "For rows that name none (default: US).")
  private @Nullable String location;

  @Option(names = "--project", paramLabel = "PROJECT", description = "For rows that name none.")
  private @Nullable String project;

  @Parameters(paramLabel = "FILE", arity = "1..*")
  private List<Path> files;

  @Override
  public Integer call() {
    Invocation invocation = querytab().invocation();
    // One time for all the files, so that the parts of one storage export make one snapshot.
    long savedAt =
        files.stream()
            .mapToLong(file -> invocation.directory().resolve(file).toFile().lastModified())
            .max()
            .orElseThrow();
    ImportOptions options =
        new ImportOptions(
            project == null ? null : ProjectId.parse(project),
            location == null ? null : Location.parse(location),
            Instant.ofEpochMilli(savedAt));
    return querytab()
        .writing(
            querytab().settings(),
            books -> {
              Importer importer = new Importer(books.store(), new Intake(books.settings()));
              int status = 0;
              for (Path file : files) {
                try {
                  ImportReport report =
                      importer.importFile(
                          invocation.directory().resolve(file), file.toString(), options);
                  invocation.out().println(TextTable.printable(report.summary(), ""));
                  report.notes().forEach(note -> invocation.say("  " + note));
                } catch (InputException e) {
                  invocation.say(e.getMessage() + "\nNothing from " + file + " was imported.");
                  status = Querytab.BAD_INPUT;
                }
              }
              return status;
            });
  }
}
