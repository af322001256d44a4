package dev.querytab.app.pages;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.workloads.Lineage;
import dev.querytab.analysis.workloads.Lineage.Arc;
import dev.querytab.analysis.workloads.Lineage.Member;
import dev.querytab.analysis.workloads.Lineage.Priced;
import dev.querytab.app.pages.LineagePicture.Box;
import dev.querytab.app.pages.LineagePicture.Line;
import dev.querytab.model.facts.Accounts;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.model.workloads.WorkloadKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the boxes of a lineage's picture say. */
final class LineageBoxes {
  private final PageRequest request;

  LineageBoxes(PageRequest request) {
    this.request = request;
  }

  /** A workload and the one table that it alone writes share a box, which halves the width. */
  LineagePicture picture(Box subject, Lineage.Drawing drawing) {
    Map<Long, Box> boxes = new LinkedHashMap<>(Map.of(Lineage.SUBJECT, subject));
    drawing.members().forEach(priced -> boxes.put(priced.member().id(), box(priced)));
    Map<Long, Long> writers = new HashMap<>();
    for (Priced priced : drawing.members()) {
      Member table = priced.member();
      List<Arc> writes = arcs(drawing, arc -> arc.head() == table.id());
      if (table.workload() == null
          && writes.size() == 1
          && arcs(drawing, arc -> arc.tail() == writes.get(0).tail()).size() == 1) {
        long writer = writes.get(0).tail();
        writers.put(table.id(), writer);
        boxes.remove(table.id());
        Box box = requireNonNull(boxes.get(writer));
        List<Line> lines = new ArrayList<>(box.lines());
        lines.add(tableLine(requireNonNull(table.tableName()), table.example()));
        boxes.put(writer, new Box(box.style(), lines));
      }
    }
    Set<Arc> arcs = new LinkedHashSet<>();
    for (Arc arc : drawing.arcs()) {
      long tail = writers.getOrDefault(arc.tail(), arc.tail());
      if (!writers.containsKey(arc.head()) && tail != arc.head()) {
        arcs.add(new Arc(tail, arc.head()));
      }
    }
    return LineagePicture.of(boxes, arcs);
  }

  private static List<Arc> arcs(Lineage.Drawing drawing, Predicate<Arc> test) {
    return drawing.arcs().stream().filter(test).toList();
  }

  private Box box(Priced priced) {
    Member member = priced.member();
    String workload = member.workload();
    return workload == null
        ? table("table", requireNonNull(member.tableName()), member.example())
        : workload(member.exclusive() ? "exclusive" : "", workload, priced.totals());
  }

  Box workload(String style, String key, Totals totals) {
    WorkloadKey parsed = WorkloadKey.parse(key);
    String name = request.session().names().of(Kind.WORKLOAD.dimension(), key);
    String shown = parsed.kind() == WorkloadKind.ONE_OFF ? Accounts.shorten(parsed.id()) : name;
    String cost = request.cost(totals) + " · " + parsed.kindTitle();
    return new Box(
        style,
        List.of(
            new Line(shown, "name", name, href(Kind.WORKLOAD, key)),
            new Line(cost, "cost", cost, null)));
  }

  Box table(String style, String name, @Nullable String example) {
    return new Box(style, List.of(tableLine(name, example)));
  }

  private Line tableLine(String name, @Nullable String example) {
    return new Line(withoutProject(name), "table-name", name, href(Kind.TABLE, example));
  }

  static String withoutProject(String table) {
    return table.substring(table.lastIndexOf('.', table.lastIndexOf('.') - 1) + 1);
  }

  private @Nullable String href(Kind kind, @Nullable String key) {
    PageUrl url = request.detail(kind.dimension(), key);
    return url == null ? null : url.href() + "#lineage";
  }
}
