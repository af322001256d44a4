package dev.querytab.app.cli;

import dev.querytab.config.Settings;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.ProjectId;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that say what to collect. */
final class SourceOptions {
  @Option(
      names = "--project",
      paramLabel = "PROJECT",
      split = ",",
      description = "A project to collect, in place of the config's. Can be repeated.")
  private List<String> projects = new ArrayList<>();

  @Option(
      names = "--location",
      paramLabel = "LOCATION",
      split = ",",
      description = "Where its jobs run (default: US). Can be repeated.")
  private List<String> locations = new ArrayList<>();

  @Option(
      names = "--only-my-jobs",
      description = "Collect just your own jobs, which needs no right to list everyone's.")
  private boolean onlyMyJobs;

  Settings applyTo(Settings settings) {
    return settings.withCollect(
        settings
            .collect()
            .withOptions(
                projects.stream().map(ProjectId::parse).toList(),
                locations.stream().map(Location::parse).toList(),
                onlyMyJobs));
  }
}
