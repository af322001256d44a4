package dev.querytab.pages;

import dev.querytab.collect.ViewStatus;
import dev.querytab.store.DemoMark;
import dev.querytab.usage.Reading;
import java.util.List;

/** What every page's frame asks of the store. */
record StoreState(boolean demo, List<ViewStatus> statuses) {
  static StoreState of(Reading reading) {
    return reading.derive(
        StoreState.class,
        source -> new StoreState(DemoMark.isOn(source.handle()), ViewStatus.all(source.handle())));
  }
}
