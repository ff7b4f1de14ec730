package io.mqlab.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Merges the shards of two real runs, as the first release stored them. */
class MergeTest {
  private static final Path SHARDS = Path.of("src/test/resources/format-1/shards").toAbsolutePath();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          whole/0 whole/1 | 0 | 200 acknowledged, 200 received, 0 lost
          whole/1 whole/0 | 0 | All 200 acknowledged messages were delivered
          lossy/0 lossy/1 | 1 | was lost: never delivered, and no longer in the log
          whole/0         | 3 | Missing: shard 1
          lossy/0         | 3 | Loss can be neither shown nor ruled out
          lossy/1         | 3 | Missing: shard 0
          whole/0 lossy/1 | 2 | are shards of different runs
          whole/0 whole/0 | 2 | are both shard 0/2
          ../verify       | 2 | has no shard.json
          """)
  void merges(String shards, int exitCode, String says) {
    List<Object> words = new ArrayList<>(List.of("merge", "--out", folder));
    List.of(shards.split(" ")).forEach(shard -> words.add(SHARDS.resolve(shard)));

    Mqlab.Ended ended = InProcess.run(words.toArray()).exits(exitCode);

    assertThat(ended.out() + ended.err()).contains(says);
    if (exitCode != ExitCode.BAD_INPUT) {
      InProcess.run("check", folder).exits(exitCode);
    }
  }
}
