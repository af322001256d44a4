package dev.querytab.ingest.importer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Copies a text file with one kind of line end, and without bq's progress lines. */
final class TidyCopy {
  /** A byte order mark, with which any joined part may begin; or bq's progress and warnings. */
  private static final Pattern NOISE =
      Pattern.compile(
          "(?m)^(\\xEF\\xBB\\xBF)?(Waiting on \\S+ \\.\\.\\. \\(\\d+s\\) Current status: [A-Z]+ *| +$|WARNING: .*)?");

  /** A line is taken in pieces of this length, since one may be the whole file. */
  private static final int PIECE = 1 << 16;

  private final Writer out;
  private final boolean csv;
  private final StringBuilder line = new StringBuilder();
  private boolean lineBegun;
  private boolean lastLineKept;
  private boolean quoted;

  private TidyCopy(Writer out, boolean csv) {
    this.out = out;
    this.csv = csv;
  }

  /** What stands between quotes in CSV is a value, and stays as it is. */
  static void write(Path source, Path target, FileFormat format) throws IOException {
    // This character set gives back every byte as it was.
    try (Reader in = Files.newBufferedReader(source, ISO_8859_1);
        Writer out = Files.newBufferedWriter(target, ISO_8859_1)) {
      new TidyCopy(out, format == FileFormat.CSV).copy(in);
    }
  }

  static String withoutNoise(String text) {
    return NOISE.matcher(text).replaceAll("");
  }

  private void copy(Reader in) throws IOException {
    char[] buffer = new char[PIECE];
    char previous = 0;
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      int start = 0;
      for (int index = 0; index < count; index++) {
        char next = buffer[index];
        quoted ^= csv && next == '"';
        if (!quoted && (next == '\n' || next == '\r')) {
          line.append(buffer, start, index - start);
          start = index + 1;
          endLine(next == '\n' && (previous != '\r' || !lastLineKept));
        }
        previous = next;
      }
      line.append(buffer, start, count - start);
      if (line.length() >= PIECE) {
        flush();
      }
    }
    flush();
  }

  /** An empty line stays only if an editor would count it, so that errors name the right line. */
  private void endLine(boolean evenIfEmpty) throws IOException {
    flush();
    if (lineBegun || evenIfEmpty) {
      out.write('\n');
    }
    lastLineKept = lineBegun;
    lineBegun = false;
  }

  private void flush() throws IOException {
    Matcher noise = NOISE.matcher(line);
    int start = !lineBegun && noise.lookingAt() ? noise.end() : 0;
    out.append(line, start, line.length());
    lineBegun |= start < line.length();
    line.setLength(0);
  }
}
