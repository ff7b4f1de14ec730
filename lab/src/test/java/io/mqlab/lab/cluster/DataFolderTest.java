package io.mqlab.lab.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
  private static final int WRITTEN = 5000;

  @TempDir Path folder;
  private final byte[] preallocated = new byte[3 << 20];
  private Path data;
  private Path log;
  private Path outside;

  @BeforeEach
  void fill() throws IOException {
    Arrays.fill(preallocated, 0, WRITTEN, (byte) 7);
    data = Files.createDirectory(folder.resolve("data"));
    log = Files.write(data.resolve("0.log"), preallocated);
    Files.write(data.resolve("empty.log"), new byte[4096]);
    Files.write(data.resolve("0.index"), preallocated);
    outside =
        Files.write(Files.createDirectory(folder.resolve("other")).resolve("1.log"), preallocated);
    Files.createSymbolicLink(data.resolve("link.log"), outside);
    Files.createSymbolicLink(data.resolve("folder"), outside.getParent());
  }

  private DataFolder logs() {
    return new DataFolder(data, ".*\\.log");
  }

  @Test
  void damageLandsInWhatWasWrittenToAFileOfMessages() throws IOException {
    for (int seed = 0; seed < 20; seed++) {
      Files.write(log, preallocated);
      assertThat(logs().suffer(Damage.CORRUPT, new Random(seed)).orElseThrow()).endsWith("0.log");
      byte[] after = Files.readAllBytes(log);
      assertThat(IntStream.range(0, after.length).filter(at -> after[at] != preallocated[at]))
          .hasSize(8)
          .allMatch(at -> at < WRITTEN);

      logs().suffer(Damage.TRUNCATE, new Random(seed));
      assertThat(Files.size(log)).isLessThan(WRITTEN);
    }
    assertThat(data.resolve("0.index")).hasBinaryContent(preallocated);
    assertThat(outside).hasBinaryContent(preallocated);
  }

  @Test
  void aWipeFollowsNoLink() {
    assertThat(logs().suffer(Damage.WIPE, new Random(1))).isPresent();

    assertThat(data).doesNotExist();
    assertThat(outside).hasBinaryContent(preallocated);
  }

  @Test
  void withNoMessagesNothingIsClaimed() {
    assertThat(new DataFolder(data, "empty.log").suffer(Damage.TRUNCATE, new Random(1))).isEmpty();
    assertThat(new DataFolder(folder.resolve("none"), ".*").suffer(Damage.WIPE, new Random(1)))
        .isEmpty();
  }
}
