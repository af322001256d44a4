package dev.querytab.ingest.importer;

import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.storage;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.app.cli.Cli;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Instant;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

/** Each job costs $6.25. */
class ZipImportTest extends ImportTestBase {
  private ZipOutputStream open(String name) throws IOException {
    return new ZipOutputStream(Files.newOutputStream(home.resolve(name)));
  }

  private String exports() {
    return zip(
        "Exports.ZIP",
        "july/",
        "",
        "july/jobs.json",
        job("a").toString(),
        "../more.csv",
        "job_id,end_time,total_bytes_billed\r\nb,2026-07-10 18:00:00,1099511627776\n",
        "sizes.jsonl",
        storage("sales", "LOGICAL", 100, 10).toString(),
        "__MACOSX/july/._jobs.json",
        "\0\5",
        "july/.DS_Store",
        "\0",
        "README.md",
        "Our exports");
  }

  @Test
  void everyExportInItIsImportedAndTheLitterIsNot() {
    assertThat(imported(exports()).out().lines())
        .containsExactly(
            "Exports.ZIP/../more.csv: 1 job (1 new)",
            "Exports.ZIP/july/jobs.json: 1 job (1 new)",
            "Exports.ZIP/sizes.jsonl: 1 table");
    assertThat(cost(cli.total())).isEqualTo("12.5");
  }

  @Test
  void anAuditTakesOne() throws IOException {
    Cli.Result result = cli.run("audit", "--out", "report.html", exports());

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(Files.readString(home.resolve("report.html"))).contains("$12.50");
  }

  @Test
  void oneBadFileInItDoesNotStopTheOthers() {
    Cli.Result result =
        importing(zip("a.zip", "a.xlsx", "?", "b.zip", "?", "c.json", job("a").toString()));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err())
        .contains("a.zip/a.xlsx: is a spreadsheet", "a.zip/b.zip: is an archive");
    assertThat(cost(cli.total())).isEqualTo("6.25");
  }

  @Test
  void aGzippedFileInItIsDatedByItsOwnTime() throws IOException {
    try (ZipOutputStream zip = open("a.zip")) {
      ZipEntry entry = new ZipEntry("sizes.json.gz");
      entry.setTime(Instant.parse("2024-03-05T12:00:00Z").toEpochMilli());
      zip.putNextEntry(entry);
      try (OutputStream gzip = new GZIPOutputStream(zip)) {
        gzip.write(storage("d", "LOGICAL", 1, 1).without("exported_at").toString().getBytes(UTF_8));
      }
    }
    assertThat(imported("a.zip").err()).contains("dated 2024-03-05");
  }

  @Test
  void aChangedByteIsNoticed() throws IOException {
    try (ZipOutputStream zip = open("a.zip")) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      zip.putNextEntry(new ZipEntry("jobs.json"));
      zip.write(job("a").toString().getBytes(UTF_8));
    }
    String bytes = Files.readString(home.resolve("a.zip"), ISO_8859_1);
    Files.writeString(home.resolve("a.zip"), bytes.replace("1099511", "9099511"), ISO_8859_1);
    Files.writeString(home.resolve("b.zip"), bytes.substring(0, 200), ISO_8859_1);

    assertThat(assertRefused("b.zip", "a.zip", zip("c.zip", ".DS_Store", "")))
        .contains(
            "a.zip/jobs.json: cannot be unpacked",
            "b.zip: cannot be unpacked",
            "c.zip: holds no exports");
  }

  @Test
  void theLimitIsOnAllItsFilesTogether() throws IOException {
    try (ZipOutputStream zip = open("huge.zip")) {
      for (int mib = 0; mib <= 256; mib++) {
        zip.putNextEntry(new ZipEntry(mib + ".csv"));
        zip.write(new byte[1 << 20]);
      }
    }
    assertThat(assertRefused("huge.zip")).contains("unpacks to over 256 MiB");
  }
}
