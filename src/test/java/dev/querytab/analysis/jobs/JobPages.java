package dev.querytab.analysis.jobs;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.cli.Cli;
import dev.querytab.app.pages.Page;
import dev.querytab.app.pages.PageRequest;
import dev.querytab.app.pages.PageUrl;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.store.Store;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Makes pages from a shell's store, without a server. */
public final class JobPages {
  private JobPages() {}

  /** The query is as in an address, unescaped. */
  public static Page open(Cli cli, String config, Function<PageRequest, Page> page, String query) {
    Settings settings = Settings.parse(cli.data(), "config", config, Map.of());
    Map<String, String> options =
        Splitter.on('&')
            .omitEmptyStrings()
            .withKeyValueSeparator(Splitter.on('=').limit(2))
            .split(query);
    PageUrl url = PageUrl.parse("/", Maps.transformValues(options, List::of), settings.zone());
    try (Store store = Store.open(cli.data())) {
      return CostData.inMemory(store, new SettingsHolder(settings), Clock.systemUTC())
          .read(session -> page.apply(PageRequest.of(url, session)));
    }
  }

  public static List<String> column(Page page, String panel, String name) {
    return page.table(panel).orElseThrow().json().findValuesAsText(name);
  }
}
