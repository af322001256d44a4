package dev.querytab.config;

import static dev.querytab.Fixtures.TIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.querytab.CliTestBase;
import dev.querytab.app.cli.Cli;
import dev.querytab.ingest.collect.CollectionSource;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest extends CliTestBase {
  private static Settings parse(String yaml, Map<String, String> environment) {
    return Settings.parse(Path.of("data"), "config.yaml", yaml, environment);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          pricing: {discount: 10}                          | unknown setting pricing.discount
          colect: {}                                       | unknown setting colect
          collect: {projects: [{id: a, location: eu}]}     | unknown setting collect.projects[1].location
          pricing: {discount-percent: 120}                 | pricing.discount-percent: "120"
          pricing: {discount-percent: "7,5"}               | written with a point
          pricing: {currency: EUR}                         | also set pricing.currency-per-usd
          pricing: {currency-per-usd: 0.9}                 | also set pricing.currency,
          pricing: {locations: {paris: {}}}                | pricing.locations.paris
          pricing: 5                                       | pricing must hold settings
          zone: Pacific                                    | zone: "Pacific"
          collect: {projects: ["a`.b"]}                    | not a project id
          collect: {organization: 12}                      | also set collect.run-in
          collect: {endpoint: "http://proxy.example"}      | collect.endpoint
          server: {port: [1, 2]}                           | server.port: must be a single value
          teams: [{user: a}]                               | teams[1].team: is missing
          tools: [{tool: X}]                               | needs a mark
          {zone: UTC, zone: UTC}                           | Duplicate field 'zone'
          zone: [                                          | line 1: not valid YAML
          """)
  void aBadSettingStopsStartUpByName(String yaml, String message) {
    Cli.Result result = cli.config(yaml).run("spend");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("config.yaml", message);
  }

  @Test
  void theEnvironmentWinsOverTheFile() {
    Settings settings =
        parse(
            "zone: UTC\ncollect: {projects: [old]}",
            Map.of(
                "QUERYTAB_ZONE",
                "Europe/Paris",
                "QUERYTAB_COLLECT_PROJECTS",
                "a, b",
                "QUERYTAB_PRICING_LOCATIONS_US_WEST4_ON_DEMAND_PER_TIB",
                "7.5"));
    assertThat(settings.zone()).isEqualTo(ZoneId.of("Europe/Paris"));
    assertThat(settings.collect().projects())
        .map(CollectSettings.Project::id)
        .containsExactly("a", "b");
    assertThat(settings.pricing().onDemand("us-west4", 2 * TIB)).isEqualByComparingTo("15");
  }

  @Test
  void aBadVariableIsNamed() {
    assertThatThrownBy(() -> parse("", Map.of("QUERYTAB_ZOEN", "UTC")))
        .hasMessageContaining("Unknown setting QUERYTAB_ZOEN");
    assertThatThrownBy(() -> parse("", Map.of("QUERYTAB_SERVER_PORT", "http")))
        .hasMessageStartingWith("QUERYTAB_SERVER_PORT: \"http\"");
  }

  @Test
  void projectsTakeTheirOwnLocationsOrTheCommonOnes() {
    Settings settings =
        parse(
            "collect: {locations: [US, region-EU], projects: [a, {id: b, locations: europe-west2}, a]}",
            Map.of());
    assertThat(CollectionSource.all(settings.collect()))
        .map(CollectionSource::name)
        .containsExactly("a in US", "a in EU", "b in europe-west2");
  }
}
