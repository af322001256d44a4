package dev.querytab.alerting.detect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.BudgetSettings;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.model.filter.Budget;
import dev.querytab.store.Store;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BudgetsTest {
  private static Budget named(String name) {
    return BudgetSettings.parse("{name: " + name + ", amount: 5}");
  }

  @Test
  void aNameIsTakenInAnyCaseButItsOwnBudgetMayChangeTheCase(@TempDir Path data) {
    Settings settings =
        Settings.parse(data, "config", "budgets: [{name: Ads, amount: 5}]", Map.of());
    try (Store store = Store.open(data)) {
      CostData costData = CostData.of(store, new SettingsHolder(settings), Clock.systemUTC());
      Budgets.save(costData, named("Shop"), null);
      assertThatThrownBy(() -> Budgets.save(costData, named("shop"), null))
          .hasMessageContaining("already a budget called Shop");
      assertThatThrownBy(() -> Budgets.save(costData, named("ADS"), "Shop"))
          .hasMessageContaining("config has a budget called Ads");
      Budgets.save(costData, named("SHOP"), "Shop");
      assertThat(costData.read(Budgets::all))
          .extracting(Budget::name)
          .containsExactly("Ads", "SHOP");
    }
  }
}
