package dev.querytab.jobs;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.querytab.cli.Cli;
import dev.querytab.config.Settings;
import dev.querytab.pages.Page;
import dev.querytab.pages.Place;
import dev.querytab.pages.Visit;
import dev.querytab.store.Store;
import dev.querytab.usage.Books;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Makes pages from a shell's store, without a server. */
public final class Pages {
  private Pages() {}

  /** The query is as in an address, unescaped. */
  public static Page open(Cli cli, String config, Function<Visit, Page> page, String query) {
    Settings settings = Settings.parse(cli.data(), "config", config, Map.of());
    Map<String, String> options =
        Splitter.on('&')
            .omitEmptyStrings()
            .withKeyValueSeparator(Splitter.on('=').limit(2))
            .split(query);
    Place place = Place.parse("/", Maps.transformValues(options, List::of), settings.zone());
    try (Store store = Store.open(cli.data())) {
      return Books.inMemory(store, settings).read(reading -> page.apply(Visit.of(place, reading)));
    }
  }

  public static List<String> column(Page page, String panel, String name) {
    return page.table(panel).orElseThrow().json().findValuesAsText(name);
  }
}
