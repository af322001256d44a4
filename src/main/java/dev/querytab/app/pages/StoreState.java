package dev.querytab.app.pages;

import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.ingest.collect.ViewStatus;
import dev.querytab.store.DemoMarker;
import java.util.List;

/** What the layout needs from the store on every page, cached until the next write. */
record StoreState(boolean demo, List<ViewStatus> statuses) {
  private static final Memo<StoreState> MEMO = new Memo<>(Memo.Lifetime.UNTIL_ANY_WRITE);

  static StoreState of(ReadSession session) {
    return MEMO.get(
        session,
        () -> new StoreState(DemoMarker.isOn(session.handle()), ViewStatus.all(session.handle())));
  }
}
