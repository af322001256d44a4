package dev.querytab.cli;

import dev.querytab.usage.Reading;
import picocli.CommandLine.Mixin;

/** A command about whole months, which takes no filter. */
abstract class MonthlyCommand extends Subcommand {
  @Mixin private OutputOptions output;

  abstract void print(Reading reading, OutputOptions format);

  @Override
  public Integer call() {
    return querytab()
        .reading(
            books ->
                books.read(
                    reading -> {
                      print(reading, output);
                      return 0;
                    }));
  }
}
