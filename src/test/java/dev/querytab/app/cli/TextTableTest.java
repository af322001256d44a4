package dev.querytab.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.app.output.DataTable;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.format.Formats;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextTableTest {
  @Test
  void aLongTableIsReadOnceAndHidesNoLateValue() {
    IntStream once = IntStream.rangeClosed(1, 10_001);
    DataTable table =
        new DataTable.Columns<Integer>()
            .add("name", "Name", Display.TEXT, row -> "q")
            .add("jobs", "Jobs", Display.COUNT, row -> 1)
            .add("hits", "Hits", Display.COUNT, row -> 0)
            .add("unpriced", "Unpriced", Display.COUNT, row -> row == 10_001 ? 7 : 0)
            .from(once::iterator);
    StringWriter text = new StringWriter();

    TextTable.write(table, new Formats("USD", ZoneOffset.UTC), new PrintWriter(text));

    assertThat(text.toString())
        .hasLineCount(10_003)
        .startsWith("\nName  Jobs  Hits  Unpriced\nq        1     0         0\n")
        .endsWith("\nq        1     0         7\n");
  }
}
