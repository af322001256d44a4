package dev.querytab.app.pages;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import dev.querytab.model.format.Formats;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The lines in which two texts differ, with a few around them, and the changed words marked. */
public record SqlDiff(List<Line> lines) {
  /** The kind is its CSS class: "removed", "added", "same" or "skipped". */
  public record Line(String kind, List<Word> words) {
    static Line whole(String kind, String text) {
      return new Line(kind, List.of(new Word(text, false)));
    }
  }

  public record Word(String text, boolean changed) {}

  private static final int CONTEXT = 3;

  /** Of lines, and of words. The time that a comparison takes grows with the square. */
  private static final int MAX_COMPARED = 3000;

  private static final int MAX_SHOWN_LINES = 300;
  private static final int MAX_SHOWN_CHARACTERS = 30_000;
  private static final Pattern WORD = Pattern.compile("[ \t]?(?:\\w+|\\S)|\\s");

  /** A change of indentation alone is not shown. */
  static SqlDiff of(String before, String after) {
    List<String> old = before.lines().toList();
    List<String> edited = after.lines().toList();
    if (Math.max(old.size(), edited.size()) > MAX_COMPARED) {
      return new SqlDiff(List.of(Line.whole("skipped", "The SQL is too long to compare here.")));
    }
    List<Line> lines = new ArrayList<>();
    int shownUntil = 0;
    for (AbstractDelta<String> delta :
        DiffUtils.diff(
                old.stream().map(String::strip).toList(),
                edited.stream().map(String::strip).toList())
            .getDeltas()) {
      int from = delta.getSource().getPosition();
      int to = delta.getTarget().getPosition();
      addUnchanged(edited.subList(shownUntil, to), lines.isEmpty() ? 0 : CONTEXT, CONTEXT, lines);
      shownUntil = to + delta.getTarget().size();
      addChanged(
          old.subList(from, from + delta.getSource().size()),
          edited.subList(to, shownUntil),
          lines);
    }
    if (lines.isEmpty()) {
      return new SqlDiff(
          List.of(
              Line.whole(
                  "skipped",
                  "The change is in a literal that is masked, such as the SQL of an EXECUTE IMMEDIATE.")));
    }
    addUnchanged(edited.subList(shownUntil, edited.size()), CONTEXT, 0, lines);
    return new SqlDiff(shortened(lines));
  }

  private static void addUnchanged(List<String> same, int first, int last, List<Line> lines) {
    int skipped = same.size() - first - last;
    for (int index = 0; index < same.size(); index++) {
      if (skipped < 2 || index < first || index >= first + skipped) {
        lines.add(Line.whole("same", same.get(index)));
      } else if (index == first) {
        lines.add(Line.whole("skipped", Formats.count(skipped, "unchanged line")));
      }
    }
  }

  private static void addChanged(List<String> removed, List<String> added, List<Line> lines) {
    List<String> old = words(removed);
    List<String> edited = words(added);
    BitSet gone = new BitSet();
    BitSet come = new BitSet();
    if (!old.isEmpty()
        && !edited.isEmpty()
        && Math.max(old.size(), edited.size()) <= MAX_COMPARED) {
      for (AbstractDelta<String> delta : DiffUtils.diff(old, edited).getDeltas()) {
        gone.set(delta.getSource().getPosition(), delta.getSource().last() + 1);
        come.set(delta.getTarget().getPosition(), delta.getTarget().last() + 1);
      }
    }
    addLines("removed", old, gone, lines);
    addLines("added", edited, come, lines);
  }

  private static List<String> words(List<String> lines) {
    return lines.stream()
        .flatMap(line -> WORD.matcher(line + "\n").results())
        .map(MatchResult::group)
        .toList();
  }

  /** Neighbouring words that are marked alike become one. */
  private static void addLines(String kind, List<String> words, BitSet changed, List<Line> lines) {
    List<Word> line = new ArrayList<>();
    int start = 0;
    for (int index = 0; index < words.size(); index++) {
      boolean ends = words.get(index).equals("\n");
      if (index > start && (ends || changed.get(index) != changed.get(start))) {
        line.add(new Word(String.join("", words.subList(start, index)), changed.get(start)));
        start = index;
      }
      if (ends) {
        lines.add(new Line(kind, List.copyOf(line)));
        line.clear();
        start = index + 1;
      }
    }
  }

  private static List<Line> shortened(List<Line> lines) {
    List<Line> shown = new ArrayList<>();
    int characters = 0;
    for (Line line : lines) {
      characters += line.words().stream().mapToInt(word -> word.text().length()).sum();
      if (shown.size() == MAX_SHOWN_LINES || characters > MAX_SHOWN_CHARACTERS) {
        shown.add(Line.whole("skipped", "The rest is too long to show here."));
        break;
      }
      shown.add(line);
    }
    return shown;
  }
}
