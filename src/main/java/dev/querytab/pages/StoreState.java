package dev.querytab.pages;

import dev.querytab.collect.ViewStatus;
import dev.querytab.demo.Demo;
import dev.querytab.usage.Reading;
import java.util.List;

/** What every page's frame asks of the store. */
record StoreState(boolean demo, List<ViewStatus> statuses) {
  static StoreState of(Reading reading) {
    return reading.derive(
        StoreState.class,
        source -> new StoreState(Demo.isDemo(source.handle()), ViewStatus.all(source.handle())));
  }
}
