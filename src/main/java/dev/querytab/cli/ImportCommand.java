package dev.querytab.cli;

import dev.querytab.importer.ImportOptions;
import dev.querytab.importer.ImportReport;
import dev.querytab.importer.Importer;
import dev.querytab.ledger.InputException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description =
        "Import exports of JOBS, TABLE_STORAGE and other views, or REST Job resources, as JSON, NDJSON, CSV or Parquet.")
final class ImportCommand extends Subcommand {

  @Mixin private ImportPlace place;

  @Parameters(paramLabel = "FILE", arity = "1..*")
  private List<Path> files;

  @Override
  public Integer call() {
    Invocation invocation = querytab().invocation();
    ImportOptions options = place.options(invocation, files);
    return querytab()
        .writing(
            querytab().settings(),
            books -> {
              Importer importer = new Importer(books.store(), querytab().intake());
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
