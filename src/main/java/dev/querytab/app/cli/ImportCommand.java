package dev.querytab.app.cli;

import dev.querytab.ingest.importer.ImportOptions;
import dev.querytab.ingest.importer.Importer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description =
        "Import exports of JOBS, TABLE_STORAGE and other views, REST Job resources or audit logs, as JSON, NDJSON, CSV or Parquet, or a zip of them.")
final class ImportCommand extends Subcommand {

  @Mixin private ImportSourceOptions place;

  @Parameters(paramLabel = "FILE", arity = "1..*")
  private List<Path> files;

  @Override
  public Integer call() {
    Invocation invocation = querytab().invocation();
    ImportOptions options = place.options(invocation, files);
    return querytab()
        .writing(
            querytab().settings(),
            costData -> {
              List<String> refused = new ArrayList<>();
              new Importer(costData.store(), querytab().intake())
                  .importAll(
                      ImportSourceOptions.given(invocation, files),
                      options,
                      report -> {
                        invocation.out().println(TextTable.printable(report.summary(), ""));
                        report.notes().forEach(note -> invocation.say("  " + note));
                      },
                      (name, why) -> {
                        invocation.say(
                            why.getMessage() + "\nNothing from " + name + " was imported.");
                        refused.add(name);
                      });
              return refused.isEmpty() ? 0 : QuerytabCommand.BAD_INPUT;
            });
  }
}
