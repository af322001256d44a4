package dev.querytab.app.cli;

import dev.querytab.app.output.Answer;
import dev.querytab.app.output.Csv;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Json;
import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** The --format option, and the printing that it chooses. */
final class OutputOptions {
  private enum Format {
    TABLE,
    JSON,
    CSV
  }

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), json or csv.")
  private Format format = Format.TABLE;

  boolean forPeople() {
    return format == Format.TABLE;
  }

  void print(Answer answer, Formats formats, Invocation invocation) {
    PrintWriter out = invocation.out();
    switch (format) {
      case JSON -> out.println(Json.write(answer.json()));
      case CSV -> {
        out.print(Csv.write(answer.table()));
        answer.notes().forEach(invocation::say);
      }
      case TABLE -> {
        out.println(TextTable.printable(answer.headline(), ""));
        if (!answer.table().rows().isEmpty()) {
          out.println("\n" + TextTable.write(answer.table(), formats));
        }
        if (!answer.notes().isEmpty()) {
          out.println();
          answer.notes().forEach(note -> out.println("* " + TextTable.printable(note, "")));
        }
      }
    }
  }
}
