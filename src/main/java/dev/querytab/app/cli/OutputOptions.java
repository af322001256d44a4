package dev.querytab.app.cli;

import dev.querytab.app.output.Answer;
import dev.querytab.app.output.Csv;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Json;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The --format option, and the printing that it chooses. */
final class OutputOptions {
  private enum Format {
    TABLE,
    JSON,
    CSV
  }

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), json or csv.")
  private Format format = Format.TABLE;

  boolean isTable() {
    return format == Format.TABLE;
  }

  void print(Answer answer, Formats formats) {
    Invocation invocation = QuerytabCommand.of(command).invocation();
    switch (format) {
      case JSON -> invocation.out().println(Json.write(answer.json()));
      case CSV -> printCsv(answer, invocation);
      case TABLE -> {
        invocation.println(answer.headline());
        if (!answer.table().rows().isEmpty()) {
          invocation.out().println("\n" + TextTable.write(answer.table(), formats));
        }
        if (!answer.notes().isEmpty()) {
          invocation.out().println();
          answer.notes().forEach(note -> invocation.println("* " + note));
        }
      }
    }
  }

  static void printCsv(Answer answer, Invocation invocation) {
    invocation.out().print(Csv.write(answer.table()));
    answer.notes().forEach(invocation::say);
  }
}
