package dev.querytab.ingest.importer;

import com.google.common.io.ByteStreams;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Limits the total bytes unpacked from one input file, against zip bombs. */
final class Unpacker {
  private static final long MAX_BYTES = 64L << 30;
  private static final long MIN_LIMIT = 256L << 20;

  /** Exports shrink 10 to 50 times, and a run of one byte about 1,000. */
  private static final long MAX_RATIO = 200;

  private final String name;
  private final long limit;
  private long left;

  Unpacker(InputFile file) {
    name = file.name();
    limit = Math.min(MAX_BYTES, Math.max(MIN_LIMIT, MAX_RATIO * file.path().toFile().length()));
    left = limit;
  }

  void unpack(InputStream packed, Path target) throws IOException {
    try (OutputStream out = Files.newOutputStream(target)) {
      long bytes = ByteStreams.limit(packed, left + 1).transferTo(out);
      long over = bytes - left;
      left = Math.max(0, -over);
      if (over > 0) {
        throw tooLarge();
      }
    }
  }

  void refuseIfOver(double bytes) {
    if (bytes > left) {
      throw tooLarge();
    }
  }

  private InputException tooLarge() {
    return new InputException(
        name
            + ": unpacks to over "
            + Formats.bytes(limit)
            + ", the limit for a file of its size. If it is a real export, unpack it yourself");
  }
}
