package dev.querytab.ingest.importer;

import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** The files in a zip. An entry's name is only ever shown, and never used as a path. */
final class ZipArchive implements Closeable {
  private static final int MAX_FILES = 10_000;

  /** What macOS, Windows, Excel and Spark leave in a folder, and the notes that go with exports. */
  private static final Pattern IGNORED =
      Pattern.compile(
          "(?is)(.*[/\\\\])?((__MACOSX[/\\\\]|\\.[^./\\\\]|~\\$).*|Thumbs\\.db|desktop\\.ini|_SUCCESS|README(\\.txt)?|.*\\.(md|sql))");

  /** Tools that keep no times write 1980. */
  private static final Instant EARLIEST_REAL_TIME = Instant.parse("2010-01-01T00:00:00Z");

  private final InputFile given;
  private final ZipFile zip;

  ZipArchive(InputFile given) {
    this.given = given;
    try {
      // The format's own character set, for names that are not marked as UTF-8.
      zip = new ZipFile(given.path().toFile(), Charset.forName("IBM437"));
    } catch (IOException e) {
      throw cannotUnpack(given.name(), e);
    }
  }

  static boolean isZip(InputFile file) {
    return file.name().matches("(?is).*\\.zip");
  }

  /** The exports in order of name, dated no later than the zip itself. */
  List<SourceFile> files(Instant zipSavedAt) {
    if (zip.getEntry("[Content_Types].xml") != null) {
      throw refused(UnsupportedFiles.WORKBOOK);
    }
    List<? extends ZipEntry> entries =
        zip.stream()
            .filter(entry -> !entry.isDirectory() && !IGNORED.matcher(entry.getName()).matches())
            .sorted(Comparator.comparing(ZipEntry::getName))
            .toList();
    if (entries.isEmpty()) {
      throw refused("holds no exports");
    }
    if (entries.size() > MAX_FILES) {
      throw refused("holds over " + Formats.count(MAX_FILES, "file") + ". Unpack it yourself");
    }
    Unpacker unpacker = new Unpacker(given);
    unpacker.refuseIfOver(entries.stream().mapToDouble(ZipEntry::getSize).sum());
    // One time for all, so that the parts of one storage export make one snapshot.
    Instant savedAt =
        entries.stream()
            .map(entry -> Instant.ofEpochMilli(entry.getTime()))
            .max(Comparator.naturalOrder())
            .filter(time -> time.isAfter(EARLIEST_REAL_TIME) && time.isBefore(zipSavedAt))
            .orElse(zipSavedAt);
    return entries.stream()
        .map(
            entry ->
                new SourceFile(
                    given.name() + "/" + entry.getName(),
                    savedAt,
                    unpacker,
                    file -> extract(entry, file)))
        .toList();
  }

  private Path extract(ZipEntry entry, SourceFile file) throws IOException {
    // ZipFile does not check the checksum itself.
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      Path plain = file.unpacked(in);
      if (in.getChecksum().getValue() != entry.getCrc()) {
        throw new ZipException("Wrong checksum");
      }
      return plain;
    } catch (ZipException | EOFException e) {
      throw cannotUnpack(file.name(), e);
    }
  }

  private static InputException cannotUnpack(String name, IOException e) {
    String cause = String.valueOf(e.getMessage());
    return new InputException(
        name
            + (cause.contains("encrypted")
                ? ": is a zip with a password. Unpack it yourself"
                : cause.contains("compression method")
                    ? ": is a zip that is packed in an unusual way. Unpack it yourself"
                    : ": cannot be unpacked: the zip is damaged, cut off, or no zip at all. Download it again"),
        e);
  }

  private InputException refused(String problem) {
    return new InputException(given.name() + ": " + problem);
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
