package dev.querytab.ingest.importer;

import dev.querytab.ingest.rows.ExportMetadata;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The files of one export, most often a single file. Another file is a part if it is numbered
 * alike, or if it has the same exported_ columns and the export has fewer rows than those state.
 */
final class ExportParts implements AutoCloseable {
  /** BigQuery numbers the files of a large export from 000000000000. */
  private static final Pattern NUMBERED =
      Pattern.compile("(?s)(|.*\\D)0{8}(\\d{4})((?:\\.\\w+){1,3})");

  private final List<SourceFile> files = new ArrayList<>();
  private final List<SourceFile> waiting;

  /** Takes the first of the waiting files out of the list, and later any that belong with it. */
  ExportParts(List<SourceFile> waiting) {
    this.waiting = waiting;
    files.add(waiting.remove(0));
    Matcher first = NUMBERED.matcher(files.get(0).name());
    if (first.matches()) {
      waiting.stream().filter(other -> isNumberedAlike(first, other)).forEach(files::add);
      waiting.removeAll(files);
      files.sort(Comparator.comparing(SourceFile::name));
    }
  }

  private static boolean isNumberedAlike(Matcher first, SourceFile file) {
    Matcher other = NUMBERED.matcher(file.name());
    return other.matches()
        && other.group(1).equals(first.group(1))
        && other.group(3).equals(first.group(3));
  }

  SourceFile first() {
    return files.get(0);
  }

  int size() {
    return files.size();
  }

  SourceFile get(int index) {
    return files.get(index);
  }

  String name() {
    return first().name() + (size() == 1 ? "" : " and " + Formats.count(size() - 1L, "more part"));
  }

  /** Whether the names show that a part is missing, or that one file may be the first of many. */
  boolean lacksNumbers() {
    return NUMBERED.matcher(first().name()).matches()
        && (size() == 1 || IntStream.range(0, size()).anyMatch(index -> number(index) != index));
  }

  private int number(int index) {
    Matcher name = NUMBERED.matcher(get(index).name());
    return name.matches() ? Integer.parseInt(name.group(2)) : -1;
  }

  /** Adds the waiting files that have these exported_ values, except copies of a known part. */
  void gather(ExportMetadata.Stamp stamp, Instant now) {
    List<ExportFile.Row> firstRows = new ArrayList<>();
    files.forEach(file -> firstRow(file, stamp, now).ifPresent(firstRows::add));
    for (SourceFile other : waiting) {
      Optional<ExportFile.Row> firstRow =
          firstRow(other, stamp, now).filter(row -> !firstRows.contains(row));
      if (firstRow.isPresent()) {
        firstRows.add(firstRow.get());
        files.add(other);
      }
    }
    waiting.removeAll(files);
  }

  /** The file's first row, if that has the stamp. */
  private static Optional<ExportFile.Row> firstRow(
      SourceFile file, ExportMetadata.Stamp stamp, Instant now) {
    try (ExportFile rows = new ExportFile(file, false)) {
      return Optional.ofNullable(rows.next(now))
          .flatMap(chunk -> chunk.rows().stream().findFirst())
          .filter(row -> ExportMetadata.Stamp.of(row.parse()).equals(stamp));
    } catch (InputException | UnreadableFileException e) {
      // It is refused, or tidied, when its own turn comes.
      return Optional.empty();
    }
  }

  /** Gives the files up, unclosed, to be read later. */
  void moveTo(List<SourceFile> later) {
    later.addAll(files);
    files.clear();
  }

  @Override
  public void close() {
    files.forEach(SourceFile::close);
  }
}
