package dev.querytab.store.texts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdDictDecompress;
import com.google.common.hash.Hashing;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What a store's texts have in common, with which each is packed on its own. Tools build their SQL
 * from the same lines over and over, so each line that the dictionary knows is replaced by its
 * number. Zstandard compresses the result, primed with examples. This is part of the store's
 * format.
 */
final class TextDictionary {
  static final TextDictionary EMPTY = new TextDictionary(List.of(), new byte[0]);

  /** No UTF-8 has this byte. The two after it are a line's number. */
  private static final byte KNOWN_LINE = (byte) 0xFF;

  private static final int MAX_LINES = 1 << 16;
  private static final int MAX_CHARS_OF_LINES = 3 << 20;
  private static final int SHORTEST_LINE = 24;
  private static final int LONGEST_LINE = 4000;
  private static final int MAX_BYTES_OF_EXAMPLES = 1 << 19;
  private static final int LEVEL = 5;

  private final List<String> lines;
  private final byte[] examples;
  private final ZstdDictDecompress primed;

  private TextDictionary(List<String> lines, byte[] examples) {
    this.lines = lines;
    this.examples = examples;
    this.primed = new ZstdDictDecompress(examples);
  }

  /** Leaves out each line that may hold an address, so erasing a person never changes it. */
  static TextDictionary learn(List<String> texts) {
    Map<String, Integer> textsWithLine = new LinkedHashMap<>();
    for (String text : texts) {
      safeLines(text).stream()
          .filter(TextDictionary::isWorthANumber)
          .distinct()
          .forEach(line -> textsWithLine.merge(line, 1, Integer::sum));
    }
    List<String> lines = new ArrayList<>();
    int chars = 0;
    for (String line :
        textsWithLine.entrySet().stream()
            .filter(counted -> counted.getValue() > 1)
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .limit(MAX_LINES)
            .map(Map.Entry::getKey)
            .toList()) {
      chars += line.length();
      if (chars <= MAX_CHARS_OF_LINES) {
        lines.add(line);
      }
    }
    Map<String, Integer> numbers = numbers(lines);
    ByteArrayOutputStream examples = new ByteArrayOutputStream();
    for (String text : texts) {
      int room = MAX_BYTES_OF_EXAMPLES - examples.size();
      if (room > 0) {
        byte[] example = withNumbers(String.join("", safeLines(text)), numbers);
        examples.write(example, 0, Math.min(example.length, room));
      }
    }
    return new TextDictionary(lines, examples.toByteArray());
  }

  /** Whether it has an @, also as a URL or HTML would write it. */
  static boolean mayHoldAddress(String text) {
    return text.indexOf('@') >= 0 || text.contains("%40") || text.contains("&#64;");
  }

  private static boolean isWorthANumber(String line) {
    return line.length() >= SHORTEST_LINE && line.length() <= LONGEST_LINE && line.endsWith("\n");
  }

  private static List<String> safeLines(String text) {
    List<String> safe = lines(text);
    safe.removeIf(TextDictionary::mayHoldAddress);
    return safe;
  }

  /** Each with its line feed. */
  private static List<String> lines(String text) {
    List<String> lines = new ArrayList<>();
    for (int start = 0, end; start < text.length(); start = end) {
      int feed = text.indexOf('\n', start);
      end = feed < 0 ? text.length() : feed + 1;
      lines.add(text.substring(start, end));
    }
    return lines;
  }

  private static Map<String, Integer> numbers(List<String> lines) {
    Map<String, Integer> numbers = new HashMap<>();
    for (int number = 0; number < lines.size(); number++) {
      numbers.put(lines.get(number), number);
    }
    return numbers;
  }

  private static byte[] withNumbers(String text, Map<String, Integer> numbers) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length() / 4);
    for (String line : lines(text)) {
      Integer number = numbers.get(line);
      bytes.writeBytes(
          number == null
              ? line.getBytes(UTF_8)
              : new byte[] {KNOWN_LINE, (byte) (number >> 8), number.byteValue()});
    }
    return bytes.toByteArray();
  }

  static TextDictionary read(byte[] content) {
    ByteBuffer parts = ByteBuffer.wrap(Zstd.decompress(content, unpackedSize(content)));
    byte[] examples = new byte[parts.getInt()];
    parts.get(examples);
    return new TextDictionary(lines(UTF_8.decode(parts).toString()), examples);
  }

  byte[] content() {
    byte[] text = String.join("", lines).getBytes(UTF_8);
    ByteBuffer parts = ByteBuffer.allocate(Integer.BYTES + examples.length + text.length);
    return Zstd.compress(parts.putInt(examples.length).put(examples).put(text).array(), LEVEL);
  }

  /** A hash, so that an id means the same in every store and backup. */
  static long idOf(byte[] content) {
    return Hashing.sha256().hashBytes(content).asLong();
  }

  private static int unpackedSize(byte[] packed) {
    return Math.toIntExact(Zstd.getFrameContentSize(packed));
  }

  /** Packs texts on one thread. */
  final class Packer implements AutoCloseable {
    private final Map<String, Integer> numbers = numbers(lines);
    private final ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(LEVEL).loadDict(examples);

    byte[] pack(String text) {
      return zstd.compress(withNumbers(text, numbers));
    }

    @Override
    public void close() {
      zstd.close();
    }
  }

  /** Gives the text's pieces in order: the dictionary's own lines, and what lies between them. */
  void unpack(
      ZstdDecompressCtx zstd, byte[] packed, Consumer<String> knownLine, Consumer<String> other) {
    byte[] bytes = zstd.loadDict(primed).decompress(packed, unpackedSize(packed));
    int at = 0;
    while (at < bytes.length) {
      int start = at;
      if (bytes[at] == KNOWN_LINE) {
        knownLine.accept(lines.get((bytes[at + 1] & 0xFF) << 8 | (bytes[at + 2] & 0xFF)));
        at += 3;
      } else {
        while (at < bytes.length && bytes[at] != KNOWN_LINE) {
          at++;
        }
        other.accept(new String(bytes, start, at - start, UTF_8));
      }
    }
  }
}
