package dev.querytab.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.usage.WorkloadInfo;
import dev.querytab.analysis.workloads.WorkloadNaming;
import dev.querytab.model.input.InputException;
import dev.querytab.store.names.TypedNames;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The subcommands of workloads that type a name or an owner, or take one back. */
abstract class WorkloadNamingCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "KEY",
      description = "Its key, or a name that no other workload has.")
  private String key = "";

  @Parameters(index = "1", arity = "0..1", paramLabel = "NAME")
  private String text = "";

  @Option(names = "--reset", description = "Take back what was typed, in place of NAME.")
  private boolean reset;

  /** The text is empty to take back what was typed. */
  abstract TypedNames change(TypedNames typed, String text);

  abstract String outcome(WorkloadInfo workload);

  @Override
  public Integer call() {
    if (reset != text.isBlank()) {
      throw new InputException("Give either NAME or --reset");
    }
    return reading(
        costData -> {
          String meant = costData.read(session -> session.workloads().keyOf(key));
          WorkloadInfo workload =
              new WorkloadNaming(costData).change(meant, typed -> change(typed, text));
          invocation().println(meant + " " + outcome(workload) + ".");
          return OK;
        });
  }

  @Command(name = "rename", description = "Give a workload a name, for all its history.")
  static final class Rename extends WorkloadNamingCommand {
    @Override
    TypedNames change(TypedNames typed, String text) {
      return new TypedNames(text, typed.owner());
    }

    @Override
    String outcome(WorkloadInfo workload) {
      return "is shown as " + workload.name();
    }
  }

  @Command(name = "set-owner", description = "Name the person or team that owns a workload.")
  static final class SetOwner extends WorkloadNamingCommand {
    @Override
    TypedNames change(TypedNames typed, String text) {
      return new TypedNames(typed.name(), text);
    }

    @Override
    String outcome(WorkloadInfo workload) {
      return "is owned by " + requireNonNullElse(workload.owner(), "whoever runs most of it");
    }
  }
}
