package dev.querytab.usage;

import dev.querytab.config.Settings;
import dev.querytab.store.Store;
import java.util.function.Function;

/** The store with the settings that turn its facts into money and owners. */
public record Books(Store store, Settings settings) {
  /** All that the reader works out comes from one state of the store. */
  public <T> T read(Function<Reading, T> reader) {
    return store.read(handle -> reader.apply(new Reading(handle, settings)));
  }
}
