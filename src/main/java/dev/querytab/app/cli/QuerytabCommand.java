package dev.querytab.app.cli;

import com.google.common.collect.Maps;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.auth.ServerStartException;
import dev.querytab.app.demo.Demo;
import dev.querytab.app.web.CommandRelay;
import dev.querytab.config.AttributionRules;
import dev.querytab.config.Settings;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Months;
import dev.querytab.model.time.Period;
import dev.querytab.store.Store;
import dev.querytab.store.StoreException;
import dev.querytab.store.StoreFailures;
import dev.querytab.store.StoreInUseException;
import dev.querytab.store.jobs.JobEnricher;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The top command, and the exit codes: 0 for success, 2 for bad usage or input, 1 for the rest. */
@Command(
    name = "querytab",
    description = "Who ran up the BigQuery bill, with which query, why, and what to change.",
    synopsisSubcommandLabel = "COMMAND",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    version = "Querytab 0.3.0",
    sortOptions = false,
    usageHelpAutoWidth = true,
    subcommands = {
      DemoCommand.class,
      ServeCommand.class,
      CollectCommand.class,
      DoctorCommand.class,
      ImportCommand.class,
      SpendCommand.class,
      ExplainCommand.class,
      CacheCommand.class,
      StorageCommand.class,
      InvoiceCommand.class,
      ShowbackCommand.class,
      FindingsCommand.class,
      CheckCommand.class,
      AuditCommand.class,
      CapacityCommand.class,
      FingerprintCommand.class,
      AlertsCommand.class,
      ReportCommand.class,
      BackupCommand.class,
      RestoreCommand.class,
      ForgetCommand.class
    })
final class QuerytabCommand {
  static final int BAD_INPUT = 2;
  static final int FAILED = 1;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "Where the store is kept (default: ~/.querytab).")
  private @Nullable Path data;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "YAML settings (default: config.yaml in the data directory).")
  private @Nullable Path config;

  private final Invocation invocation;

  /**
   * The server's store, when the server runs a command for a process that found the store in use.
   */
  private final @Nullable CostData served;

  private QuerytabCommand(Invocation invocation, @Nullable CostData served) {
    this.invocation = invocation;
    this.served = served;
  }

  static int run(Invocation invocation, @Nullable CostData served) {
    int status =
        new CommandLine(new QuerytabCommand(invocation, served))
            .setOut(invocation.out())
            .setErr(invocation.err())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .registerConverter(LocalDate.class, converter(Period::parseDay))
            .registerConverter(YearMonth.class, converter(Months::parse))
            .registerConverter(ZoneId.class, converter(Period::parseZone))
            .registerConverter(Dimension.class, converter(Dimension::parse))
            .registerConverter(Condition.class, converter(Condition::parse))
            .setParameterExceptionHandler(
                (e, arguments) -> {
                  invocation.say(
                      e.getMessage()
                          + "\nSee: "
                          + e.getCommandLine().getCommandSpec().qualifiedName()
                          + " --help");
                  return BAD_INPUT;
                })
            .setExecutionExceptionHandler(
                (e, command, parsed) -> {
                  Optional<String> disk = StoreFailures.explain(e);
                  if (disk.isPresent()) {
                    invocation.say(disk.get());
                    return FAILED;
                  }
                  if (!(e instanceof InputException
                      || e instanceof StoreException
                      || e instanceof ServerStartException)) {
                    throw e;
                  }
                  invocation.say(String.valueOf(e.getMessage()));
                  return e instanceof InputException ? BAD_INPUT : FAILED;
                })
            .execute(invocation.arguments().toArray(String[]::new));
    invocation.out().flush();
    invocation.err().flush();
    return status;
  }

  private static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (InputException e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }

  Invocation invocation() {
    return invocation;
  }

  Settings settings() {
    return Settings.load(invocation.directory(), data, config, invocation.environment());
  }

  AttributionRules owners() {
    return lastingSettings().attribution();
  }

  JobEnricher intake() {
    return new JobEnricher(lastingSettings());
  }

  /** For what is written into history for good, the server's rules count, not the caller's. */
  private Settings lastingSettings() {
    return served == null ? settings() : served.settings();
  }

  /** Runs a command that only reads. Where there is no store yet, it makes none. */
  int reading(ToIntFunction<CostData> command) {
    Settings settings = settings();
    if (!Store.existsIn(settings.data())) {
      Path demo = Demo.directory(settings);
      invocation.say(
          "There is no data in "
              + settings.data()
              + " yet. Get some with: querytab collect --project PROJECT, or querytab import FILE."
              + (Store.existsIn(demo) ? " For the demo's data, add --data " + demo : ""));
    }
    return readingIfAny(command);
  }

  /** As above, for a command that is of use without any data. */
  int readingIfAny(ToIntFunction<CostData> command) {
    Settings settings = settings();
    if (Store.existsIn(settings.data())) {
      return withStore(settings, command);
    }
    try (Store empty = Store.inMemory()) {
      return command.applyAsInt(CostData.onDemand(empty, settings, invocation.clock()));
    }
  }

  /** Runs a command that brings in the user's own data. */
  int writing(Settings settings, ToIntFunction<CostData> command) {
    return withStore(
        settings,
        costData -> {
          Demo.refuseIfDemo(costData.store(), settings.data());
          return command.applyAsInt(costData);
        });
  }

  private int withStore(Settings settings, ToIntFunction<CostData> command) {
    if (served != null) {
      return command.applyAsInt(CostData.onDemand(served.store(), settings, invocation.clock()));
    }
    try (Store store = Store.open(settings, invocation::say)) {
      return command.applyAsInt(CostData.onDemand(store, settings, invocation.clock()));
    } catch (StoreInUseException inUse) {
      Map<String, String> environment =
          Maps.filterKeys(
              invocation.environment(),
              name -> name.startsWith("QUERYTAB_") || name.equals("HOME"));
      CommandRelay.Outcome outcome =
          CommandRelay.send(
                  settings.data(),
                  new CommandRelay.Command(
                      invocation.arguments(),
                      invocation.directory().toAbsolutePath().toString(),
                      environment))
              .orElseThrow(() -> inUse);
      invocation.out().print(outcome.out());
      invocation.err().print(outcome.err());
      return outcome.status();
    }
  }

  /** Whether this command is being run by a server, on behalf of another process. */
  boolean isServed() {
    return served != null;
  }
}
