package dev.querytab.app.cli;

import dev.querytab.analysis.usage.ReadSession;
import picocli.CommandLine.Mixin;

/** A command about whole months, which takes no filter. */
abstract class MonthlyCommand extends Subcommand {
  @Mixin private OutputOptions output;

  abstract void print(ReadSession session, OutputOptions format);

  @Override
  public Integer call() {
    return querytab()
        .reading(
            costData ->
                costData.read(
                    session -> {
                      print(session, output);
                      return 0;
                    }));
  }
}
