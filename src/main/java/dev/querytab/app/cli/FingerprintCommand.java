package dev.querytab.app.cli;

import dev.querytab.app.output.Answer;
import dev.querytab.app.output.DataTable;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.googlesql.text.QueryShape;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Json;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Shows how queries are grouped. */
@Command(
    name = "fingerprint",
    description = "Show the fingerprint and normal form of the query in each file.")
final class FingerprintCommand extends Subcommand {
  private record Line(Path file, QueryShape shape) {}

  @Mixin private OutputOptions output;

  @Parameters(paramLabel = "FILE", arity = "1..*")
  private List<Path> files;

  @Override
  public Integer call() {
    Formats formats = settings().formats();
    List<Line> lines =
        files.stream()
            .map(file -> new Line(file, QueryShape.of(SqlFile.read(invocation(), file))))
            .toList();
    DataTable table =
        new DataTable.Columns<Line>()
            .add("file", "File", Display.TEXT, Line::file)
            .add("fingerprint", "Fingerprint", Display.TEXT, line -> line.shape().fingerprint())
            .add("normalized", "Normalized", Display.TEXT, line -> line.shape().normalized())
            .from(lines);
    long distinct = lines.stream().map(line -> line.shape().fingerprint()).distinct().count();
    String headline =
        Formats.count(distinct, "query") + " in " + Formats.count(files.size(), "file");
    output.print(
        new Answer(headline, Json.object().set("rows", table.json()), table, List.of()), formats);
    return OK;
  }
}
