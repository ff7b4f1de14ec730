package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FaultsTest {
  @Test
  void eachFaultHasANameOfItsOwn() {
    assertThat(Faults.names()).doesNotHaveDuplicates().allMatch(it -> it.matches("[a-z][a-z-]*"));
  }

  @Test
  void theManualHasARowForEachFaultAndForNoOther() throws IOException {
    String page = Files.readString(Path.of("../docs/fault-testing.md"));
    String table =
        page.substring(page.indexOf("\n## Faults\n"), page.indexOf("\n### The schedule"));

    assertThat(
            table
                .lines()
                .filter(line -> line.startsWith("| `"))
                .map(row -> row.split("\\|", -1)[1])
                .flatMap(names -> Stream.of(names.replaceAll("[` ]", "").split(","))))
        .containsExactlyInAnyOrderElementsOf(Faults.names());
  }
}
