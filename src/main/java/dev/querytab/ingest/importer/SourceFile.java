package dev.querytab.ingest.importer;

import com.google.common.io.Closer;
import dev.querytab.model.input.InputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** One file of rows, on disk or in a zip. Any unpacked copy lasts until it is closed. */
final class SourceFile implements AutoCloseable {
  /** Gives the file's path, after extracting it to a temporary file if need be. */
  interface Origin {
    Path fetch(SourceFile file) throws IOException;
  }

  private final String name;
  private final Instant savedAt;
  private final Unpacker unpacker;
  private final Origin origin;
  private final Closer temporaries = Closer.create();
  private @Nullable Path plain;

  SourceFile(String name, Instant savedAt, Unpacker unpacker, Origin origin) {
    this.name = name;
    this.savedAt = savedAt;
    this.unpacker = unpacker;
    this.origin = origin;
  }

  String name() {
    return name;
  }

  Instant savedAt() {
    return savedAt;
  }

  FileFormat format() {
    return FileFormat.of(name).orElseThrow(() -> refused(UnsupportedFiles.withUnknownEnding(this)));
  }

  Path plain() {
    if (plain == null) {
      try {
        Path fetched = origin.fetch(this);
        plain = FileFormat.isGzipped(name) ? gunzipped(fetched) : fetched;
      } catch (IOException e) {
        throw new InputException(name + ": cannot be read: " + e, e);
      }
    }
    return plain;
  }

  /**
   * DuckDB's own gunzip takes a cut-off file for a short one and skips the checksum, and cannot
   * seek, which Parquet needs.
   */
  private Path gunzipped(Path packed) throws IOException {
    if (!UnsupportedFiles.isGzip(packed)) {
      // BigQuery's GZIP option for Parquet compresses inside the file, whatever the file is called.
      if (FileFormat.of(name).orElse(null) == FileFormat.PARQUET) {
        return packed;
      }
      throw refused(
          "is not gzipped, whatever its name says; a browser may have unpacked it on the way. Take the .gz off its name");
    }
    try (InputStream file = Files.newInputStream(packed);
        InputStream in = new GZIPInputStream(file, 1 << 16)) {
      return unpacked(in);
    } catch (ZipException | EOFException e) {
      throw refused(
          "cannot be read: it is a gzip file that is damaged or cut off. Download it again");
    }
  }

  Path unpacked(InputStream packed) throws IOException {
    Path file = temporary();
    unpacker.unpack(packed, file);
    return file;
  }

  Path temporary() throws IOException {
    Path file = Files.createTempFile("querytab-", ".tmp");
    temporaries.register(() -> Files.delete(file));
    return file;
  }

  InputException refused(String problem) {
    return new InputException(name + ": " + problem);
  }

  @Override
  public void close() {
    try {
      temporaries.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
