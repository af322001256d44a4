package dev.querytab.app.pages;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.cli.Cli;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.store.Store;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Builds pages from a test's store, without a server. */
public final class TestPages {
  private TestPages() {}

  public static <P> P open(Cli cli, String config, Function<PageRequest, P> page, String query) {
    return open(cli, config, Clock.systemUTC(), page, query);
  }

  /** The query string is written as in a URL, but not escaped. */
  public static <P> P open(
      Cli cli, String config, Clock clock, Function<PageRequest, P> page, String query) {
    Settings settings = Settings.parse(cli.data(), "config", config, Map.of());
    Map<String, String> options =
        Splitter.on('&')
            .omitEmptyStrings()
            .withKeyValueSeparator(Splitter.on('=').limit(2))
            .split(query);
    PageUrl url = PageUrl.parse("/", Maps.transformValues(options, List::of), settings.zone());
    try (Store store = Store.open(cli.data())) {
      return CostData.of(store, new SettingsHolder(settings), clock)
          .read(session -> page.apply(PageRequest.of(url, session)));
    }
  }

  public static List<String> column(Page page, String panel, String name) {
    return page.table(panel).orElseThrow().json().findValuesAsText(name);
  }

  /** One on each line. */
  public static String notices(Page status) {
    return ((StatusPage.StatusView) status)
        .notices().stream()
            .map(notice -> notice.heading() + ": " + notice.text() + " " + notice.code())
            .collect(Collectors.joining("\n"));
  }

  public static String textStatus(Page status) {
    return ((StatusPage.StatusView) status).texts().summary();
  }

  public static String reasons(Page whatIf) {
    return ((WhatIfPage.WhatIfView) whatIf).reasons();
  }

  public static List<Advice> switches(Page storage) {
    return ((StoragePage.StorageView) storage).switches();
  }
}
