package io.mqlab.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryWriterTest {
  private static final List<Op> OPS =
      List.of(
          new Op(Op.Type.INFO, Op.NEMESIS, "expect-drain", null, 0, Map.of()),
          new Op(Op.Type.INVOKE, 0L, "enqueue", 7L, 10, Map.of()),
          new Op(Op.Type.INFO, Op.NEMESIS, "start", Map.of("nodes", List.of("n1")), 15, Map.of()),
          new Op(Op.Type.OK, 0L, "enqueue", 7L, 20, Map.of("node", "n\"1\né", "offset", -5L)),
          new Op(Op.Type.INVOKE, 1L, "drain", null, 30, Map.of()),
          new Op(Op.Type.OK, 1L, "drain", List.of(7L), 40, Map.of()));

  @TempDir Path folder;

  private Path write() throws IOException {
    Path file = folder.resolve("history.edn");
    try (HistoryWriter writer = HistoryWriter.create(file)) {
      OPS.forEach(writer::append);
    }
    return file;
  }

  @Test
  void writesJepsensLayoutAndReadsItBack() throws IOException {
    assertThat(Files.readAllLines(write()))
        .hasSize(OPS.size())
        .contains("{:index 1, :time 10, :type :invoke, :process 0, :f :enqueue, :value 7}");
    assertThat(History.read(folder)).containsExactlyElementsOf(OPS);
    assertThat(Checkers.totalQueue(Guarantee.EXACTLY_ONCE).check(History.read(folder)).verdict())
        .isEqualTo(Verdict.PASS);
  }

  @Test
  void aRunKilledAtAnyByteIsUnknown() throws IOException {
    Path file = write();
    byte[] whole = Files.readAllBytes(file);
    for (int length = 0; length < whole.length - 1; length++) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertThat(Checkers.totalQueue().check(History.read(file)).verdict())
          .as("cut at byte %d", length)
          .isEqualTo(Verdict.UNKNOWN);
    }
  }

  @Test
  void aFullDiskIsNamedAndNothingIsWrittenAfterIt() throws IOException {
    try (HistoryWriter writer = HistoryWriter.create(Path.of("/dev/full"))) {
      writer.append(Op.invoke(0, "read", null));

      assertThatThrownBy(writer::flush)
          .hasMessage("cannot write /dev/full: No space left on device.");
      assertThatThrownBy(writer::flush).isInstanceOf(UncheckedIOException.class);
    }
  }
}
