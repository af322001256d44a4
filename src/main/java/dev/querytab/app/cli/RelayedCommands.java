package dev.querytab.app.cli;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.web.CommandRelay;
import jakarta.inject.Singleton;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;

/** Runs, inside the server, the commands of processes that found its store in use. */
@Singleton
final class RelayedCommands implements CommandRelay.Handler {
  private final CostData costData;

  RelayedCommands(CostData costData) {
    this.costData = costData;
  }

  @Override
  public CommandRelay.Outcome run(CommandRelay.Command command) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Invocation invocation =
        new Invocation(
            command.arguments(),
            Path.of(command.directory()),
            command.environment(),
            new PrintWriter(out, true),
            new PrintWriter(err, true),
            costData.clock());
    int status = QuerytabCommand.run(invocation, costData);
    return new CommandRelay.Outcome(status, out.toString(), err.toString());
  }
}
