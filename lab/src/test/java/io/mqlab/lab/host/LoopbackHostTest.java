package io.mqlab.lab.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoopbackHostTest {
  @TempDir Path folder;

  @Test
  void runsThatKnowNothingOfEachOtherShareNoPort() {
    // Chosen freely, 400 of the 12,000 ports would nearly always hold a pair.
    List<LoopbackHost> runs =
        IntStream.range(0, 40)
            .mapToObj(run -> new LoopbackHost("n" + run, folder, port -> port))
            .toList();

    assertThat(runs.stream().flatMap(host -> IntStream.range(0, 10).mapToObj(host::port)))
        .doesNotHaveDuplicates();
  }
}
