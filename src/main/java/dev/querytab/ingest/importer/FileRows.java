package dev.querytab.ingest.importer;

import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportMetadata;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of one export, through all its parts, and whether they are all that its query found. */
final class FileRows implements AutoCloseable {

  private final ExportParts parts;
  private final boolean tidied;
  private final Instant now;
  private final ImportProgress progress;
  private final List<ExportRow> sample = new ArrayList<>();
  private final Set<ExportColumn> columns = EnumSet.noneOf(ExportColumn.class);
  private List<String> header = List.of();
  private ExportMetadata.Stamp stamp = ExportMetadata.Stamp.NONE;
  private ExportFile.@Nullable Chunk sampled;
  private @Nullable ExportFile open;
  private int partsOpened;
  private long rowsRead;
  private boolean gathered;

  FileRows(ExportParts parts, boolean tidied, Instant now, ImportProgress progress) {
    this.parts = parts;
    this.tidied = tidied;
    this.now = now;
    this.progress = progress;
  }

  /** Reads as far as the first rows, which tell what the export holds. */
  void begin() {
    while (sample.isEmpty()) {
      ExportFile.Chunk chunk = read();
      if (chunk == null) {
        throw unreadable("holds no rows");
      }
      chunk.forEach(
          row -> {
            stamp = sample.isEmpty() ? ExportMetadata.Stamp.of(row) : stamp;
            sample.add(row);
          });
      header = ExportRow.names(chunk.rows().get(0).json());
      sampled = chunk;
    }
  }

  String name() {
    return parts.name();
  }

  FileFormat format() {
    return parts.first().format();
  }

  /** The first row's column names, as the file spells and orders them. */
  List<String> header() {
    return header;
  }

  /** The first rows, which will be read again. */
  List<ExportRow> sample() {
    return sample;
  }

  /** JSON may leave NULL keys out, so one row does not show every column. */
  Set<ExportColumn> sampledColumns() {
    Set<ExportColumn> shown = EnumSet.noneOf(ExportColumn.class);
    sample.forEach(row -> shown.addAll(row.columns()));
    return shown;
  }

  /** The next rows; null after the last. */
  ExportFile.@Nullable Chunk next() {
    ExportFile.Chunk chunk = sampled != null ? sampled : read();
    sampled = null;
    return chunk;
  }

  private ExportFile.@Nullable Chunk read() {
    while (open != null || hasAnotherPart()) {
      if (open == null) {
        open = new ExportFile(parts.get(partsOpened++), tidied);
      }
      ExportFile.Chunk chunk = open.next(now);
      if (chunk != null) {
        rowsRead += chunk.rows().size();
        progress.reading(name(), rowsRead, (partsOpened - 1 + open.share()) / parts.size());
        return chunk;
      }
      close();
    }
    progress.storing();
    return null;
  }

  private boolean hasAnotherPart() {
    Long stated = stamp.rows();
    if (partsOpened == parts.size() && stated != null && rowsRead < stated && !gathered) {
      parts.gather(stamp, now);
      gathered = true;
    }
    return partsOpened < parts.size();
  }

  /** Reads every row, and refuses a file that may be incomplete or that joins several exports. */
  ExportMetadata readAll(Consumer<ExportRow> reader) {
    ExportMetadata metadata = readJoined(reader);
    if (metadata.isJoined()) {
      throw refused(
          "its exported_ columns differ from row to row. Import each export as a file of its own");
    }
    return metadata;
  }

  /** Reads every row, and refuses a file that may be incomplete. */
  ExportMetadata readJoined(Consumer<ExportRow> reader) {
    ExportMetadata metadata = new ExportMetadata();
    readUnchecked(metadata.andThen(reader));
    Optional<String> incomplete = whyIncomplete(metadata);
    if (incomplete.isPresent()) {
      throw refused(incomplete.get());
    }
    return metadata;
  }

  /** Reads every row, without asking whether the file is complete. */
  void readUnchecked(Consumer<ExportRow> reader) {
    for (ExportFile.Chunk chunk = next(); chunk != null; chunk = next()) {
      chunk.forEach(reader.andThen(row -> columns.addAll(row.columns())));
    }
  }

  /** Why the rows that were read may be incomplete. Throws if they are known to be. */
  Optional<String> whyIncomplete(ExportMetadata metadata) {
    try {
      metadata.refuseIfMiscounted();
    } catch (InputException e) {
      throw refused(String.valueOf(e.getMessage()));
    }
    if (!metadata.isCounted() && parts.lacksNumbers()) {
      return Optional.of(
          "is named like a part of an export, and a part would pass for the whole. Join the parts, or import them all together; if it is the only one, rename it");
    }
    return metadata.usualLimitReached().stream()
        .mapToObj(
            rows ->
                "has exactly %s rows, so it may have been cut off. Export it without a LIMIT, giving bq --max_rows; if there are no more, add COUNT(*) OVER () AS exported_rows to the query"
                    .formatted(Formats.count(rows)))
        .findFirst();
  }

  /** The columns that any row read so far had. */
  Set<ExportColumn> columns() {
    return columns;
  }

  boolean has(ExportColumn column) {
    return columns.contains(column);
  }

  InputException refused(String problem) {
    return new InputException(name() + ": " + problem);
  }

  UnreadableFileException unreadable(String problem) {
    return new UnreadableFileException(parts.first(), ": " + problem, null);
  }

  @Override
  public void close() {
    if (open != null) {
      open.close();
      open = null;
    }
  }
}
