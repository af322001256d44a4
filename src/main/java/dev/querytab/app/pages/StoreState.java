package dev.querytab.app.pages;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.ingest.collect.ViewStatus;
import dev.querytab.store.DemoMarker;
import java.util.List;

/** What every page's frame asks of the store. */
record StoreState(boolean demo, List<ViewStatus> statuses) {
  static StoreState of(ReadSession session) {
    return session.derive(
        StoreState.class,
        source ->
            new StoreState(DemoMarker.isOn(source.handle()), ViewStatus.all(source.handle())));
  }
}
