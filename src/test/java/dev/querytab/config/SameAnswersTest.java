package dev.querytab.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.pricing.PriceList;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.Sku;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SameAnswersTest {
  private static final String CONFIG =
      "{tools: [{tool: Cron, comment: 'cron:'}], budgets: [{name: All, amount: 10}], %s}";

  private static boolean same(String one, String other) {
    return settings(one).givesSameAnswersAs(settings(other));
  }

  private static Settings settings(String more) {
    return Settings.parse(Path.of("data"), "config.yaml", CONFIG.formatted(more), Map.of());
  }

  @Test
  void aServersPortAndSourcesChangeNoAnswer() {
    assertThat(same("", "server: {port: 9}, collect: {projects: [shop]}")).isTrue();
  }

  @Test
  void pricesZonesAndTeamsDo() {
    assertThat(same("", "pricing: {discount-percent: 50}")).isFalse();
    assertThat(same("", "zone: UTC")).isFalse();
    assertThat(same("", "teams: [{label: squad}]")).isFalse();
    Settings listed = settings("");
    PriceList own = listed.pricing().prices().with("us", Sku.ON_DEMAND_PER_TIB, BigDecimal.ONE);
    assertThat(
            listed.givesSameAnswersAs(
                listed.withPricing(new Pricing(own, listed.pricing().terms()))))
        .isFalse();
  }
}
