package dev.querytab.app.pages;

import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.format.Urls;
import dev.querytab.model.input.InputException;
import dev.querytab.store.SavedViewDao;
import dev.querytab.store.SavedViewDao.SavedView;
import dev.querytab.store.Store;
import java.util.List;

/** Lists, saves and deletes the views that everyone shares. */
final class SavedViews {
  private static final int MAX_VIEWS = 100;
  private static final int MAX_NAME = 60;
  private static final int MAX_ADDRESS = 3000;
  private static final Memo<List<SavedView>> ALL = new Memo<>(Memo.Lifetime.UNTIL_ANY_WRITE);

  private SavedViews() {}

  /** A restored backup may hold anything, so only this site's addresses are listed. */
  static List<SavedView> all(ReadSession session) {
    return ALL.get(
        session,
        () ->
            session.handle().attach(SavedViewDao.class).all().stream()
                .filter(view -> Urls.isOwnPath(view.address()))
                .toList());
  }

  static void save(Store store, SavedView view) {
    if (view.name().isEmpty() || view.name().length() > MAX_NAME) {
      throw new InputException("Give the view a name of 1 to " + MAX_NAME + " characters.");
    }
    if (!Urls.isOwnPath(view.address()) || view.address().length() > MAX_ADDRESS) {
      throw new InputException(
          "Only a page of Querytab, with an address of at most "
              + MAX_ADDRESS
              + " characters, can be saved.");
    }
    store.writeRecords(
        handle -> {
          SavedViewDao views = handle.attach(SavedViewDao.class);
          List<SavedView> saved = views.all();
          if (saved.contains(view)) {
            return;
          }
          if (saved.stream().anyMatch(other -> other.name().equalsIgnoreCase(view.name()))) {
            throw new InputException(
                "Another view has this name. Choose a new one, or delete that view first.");
          }
          if (saved.size() >= MAX_VIEWS) {
            throw new InputException(
                "There are " + MAX_VIEWS + " views already. Delete one first.");
          }
          views.add(view.name(), view.address());
        });
  }

  static void delete(Store store, String name) {
    store.writeRecords(handle -> handle.attach(SavedViewDao.class).remove(name));
  }
}
