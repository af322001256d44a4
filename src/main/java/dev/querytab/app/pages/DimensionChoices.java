package dev.querytab.app.pages;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.filter.Dimension.Topic;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The dimensions of one topic, as the menus that group and filter offer them. */
public record DimensionChoices(String title, List<Dimension> dimensions) {
  private static final int MAX_LABELS = 40;

  /** Labels with a value for each run are not offered, though any address may name one. */
  static List<DimensionChoices> of(ReadSession session, Collection<Dimension> inUse) {
    List<Dimension> labels =
        Stream.concat(
                session.storedValues().labelKeysToRank().stream()
                    .limit(MAX_LABELS)
                    .map(Dimension::label),
                inUse.stream().filter(dimension -> dimension.kind() == Kind.LABEL))
            .distinct()
            .toList();
    return Stream.of(
            of("Who", Topic.WHO),
            of("What", Topic.WHAT),
            of("Tables", Topic.TABLES),
            new DimensionChoices("Labels", labels))
        .filter(choices -> !choices.dimensions().isEmpty())
        .toList();
  }

  private static DimensionChoices of(String title, Topic topic) {
    return new DimensionChoices(title, topic.kinds().stream().map(Kind::dimension).toList());
  }
}
